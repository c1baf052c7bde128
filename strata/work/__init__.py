"""Where each project stands by the journals: its open work, its news, and its beginning and end."""

"""What the user's model proposes. It is checked when it is handed in, and again whenever it is offered."""

"""Search, and the budgeted context."""

"""Search: the index of a vault's entries, and their ranking for a query."""

"""Strata for agents: thin fronts of MCP and host set-up over `app/`."""

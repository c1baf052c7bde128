"""Strata for agents: a thin front of MCP tools over `commands/`."""

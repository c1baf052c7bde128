"""The agent hosts: their table, their config files, and the blocks that Strata keeps in them."""

"""How a plan gets written: lock, recover, plan, write, retry."""

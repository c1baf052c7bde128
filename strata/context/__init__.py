"""The context: what an agent should know on waking."""

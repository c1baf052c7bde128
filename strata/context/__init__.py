"""The context: what an agent should know at the start of a session."""

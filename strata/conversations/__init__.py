"""Reads what the owner typed from the conversations that agent hosts store. It writes nothing."""

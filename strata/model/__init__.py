"""Frozen types, settings, limits and errors."""

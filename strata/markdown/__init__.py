"""Bytes to notes, and text back to Markdown. Knows no file system."""

"""The vault on disk, read into a snapshot. Nothing here writes to it."""

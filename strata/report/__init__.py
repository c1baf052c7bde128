"""Strata's own notes: the report, the index and the review note."""

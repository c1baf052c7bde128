"""What should move between strata, or into the archive."""

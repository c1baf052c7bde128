"""Strata unattended: a thin front of a clock, a watcher and systemd over `app/`."""

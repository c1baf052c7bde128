"""Strata unattended: a thin front of a schedule, a watcher and systemd over `commands/`."""

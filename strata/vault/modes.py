"""Who may read a note. Text must not go from a note that is closed to others into one that is open to them."""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from datetime import date

from strata.vault.disk import Disk
from strata.vault.layout import LIVE, Role
from strata.vault.snapshot import Snapshot, remembered

_CLASSES = {stat.S_IRGRP: stat.S_IRWXG, stat.S_IROTH: stat.S_IRWXO}


def closed_in(vault: Snapshot, paths: Iterable[str]) -> int:
    """All permission bits of the group, and of others, if any of these notes is closed to them."""
    closed = 0
    for path in paths:
        with suppress(OSError):
            mode = os.stat(os.path.join(vault.root, path)).st_mode
            # Where others may read, the group's own bits keep nobody out.
            if not mode & stat.S_IROTH:
                closed |= sum(bits for reading, bits in _CLASSES.items() if not mode & reading)
    return closed


def closed_in_the_memory(vault: Snapshot) -> int:
    """Those for a file that may quote any memory note or journal."""
    return _closed_on(vault.disk)


def is_open_to(vault: Snapshot, path: str, closed: int) -> bool:
    """True if the note is on disk, and can be read by one of these."""
    return bool(closed) and path in vault.disk.listing.stamps and bool(closed & ~closed_in(vault, [path]))


@remembered
def _closed_on(disk: Disk) -> int:
    vault = Snapshot(disk, date.min)
    return closed_in(vault, vault.paths_of(*LIVE, Role.JOURNAL))

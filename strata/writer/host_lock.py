"""Hermes rereads and replaces a memory file under a lock of its own. Without that, it could save over an edit."""

import errno
import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from strata.markdown.lines import DIVIDER_LINE
from strata.model.change import Change
from strata.writer import files

_LOCKED_BY_HERMES = ("MEMORY.md", "USER.md")
_PATIENCE_SECONDS = 10


@contextmanager
def hosts_lock(root: Path, change: Change) -> Iterator[None]:
    """Held if the note is one of Hermes's, by its dividers or by a lock beside it. The lock's file always stays."""
    note = (root / change.path).resolve()
    locks = (note.with_name(f"{name}.lock") for name in _LOCKED_BY_HERMES)
    if note.name not in _LOCKED_BY_HERMES or not (any(map(Path.exists, locks)) or DIVIDER_LINE.search(change.base)):
        yield
        return
    lock = note.with_name(f"{note.name}.lock")
    with open(os.open(lock, os.O_RDWR | os.O_CREAT, 0o600), "rb") as held:
        files.adopt(lock)
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not _is_taken(held.fileno()):
            if time.monotonic() > deadline:
                raise OSError(errno.EBUSY, f"Another program holds {lock.name}")
            time.sleep(0.02)
        yield


def _is_taken(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True

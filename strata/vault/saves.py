"""Many programs save by emptying a file and then writing it. Nothing may take it for empty in between."""

import errno
import fcntl
import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

_LONGEST_SAVE_SECONDS = 0.1
_LONGEST_STALL_SECONDS = 5
"""On a busy machine, of a program that is seen to have the file open still."""
_PAUSE_SECONDS = 0.002


_File = TypeVar("_File", bound=str | Path)


def read_between_saves(file: _File, read: Callable[[_File], bytes]) -> bytes:
    deadline = time.monotonic() + _LONGEST_STALL_SECONDS
    while not (data := read(file)) and time.monotonic() < deadline and not _is_truly_empty(file):
        time.sleep(_PAUSE_SECONDS)
    return data


def outwait_a_save(file: Path, appended: int = 0) -> None:
    """One that is under way. If it had emptied the file when so many bytes were appended, it will write over them."""
    time.sleep(_LONGEST_SAVE_SECONDS)
    deadline = time.monotonic() + _LONGEST_STALL_SECONDS
    with suppress(FileNotFoundError):
        while file.stat().st_size <= appended and is_open_for_writing(file) and time.monotonic() < deadline:
            time.sleep(_PAUSE_SECONDS)


def is_open_for_writing(file: str | Path) -> bool | None:
    """By any program of any user. None where the system does not tell."""
    if sys.platform != "linux":
        return None
    with open(file, "rb") as stream:
        try:
            # Linux grants this lease only on a file with no writer. One that comes meanwhile sends a harmless signal.
            fcntl.fcntl(stream, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(stream, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except OSError as error:
            return True if error.errno == errno.EAGAIN else None
    return False


def _is_truly_empty(file: str | Path) -> bool:
    # Asked first: a save that ends or begins after this shows in the size or the time.
    patience = _LONGEST_STALL_SECONDS if is_open_for_writing(file) else _LONGEST_SAVE_SECONDS
    status = os.stat(file)
    return not status.st_size and abs(time.time() - status.st_mtime) > patience

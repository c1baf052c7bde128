"""`.strata/local/`: the lock, and what only matters on this machine and in the middle of a run."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from strata.model.errors import LockedError
from strata.records.history import FOLDER
from strata.writer import files
from strata.writer.machine import host_name, machine

LOCAL = f"{FOLDER}/local"


def local_folder(root: Path) -> Path:
    """Each machine has its own, so that a sync tool never hands one machine another's unfinished work."""
    return root / LOCAL / "machines" / machine()


def _take_over_the_folder_of_its_host_name(root: Path) -> None:
    """Format 1 named a Mac's folder so, and it may hold unfinished work."""
    folder = local_folder(root)
    if not folder.exists() and folder.with_name(host_name()).exists():
        folder.with_name(host_name()).rename(folder)


def intent_file(root: Path) -> Path:
    return local_folder(root) / "intent.json"


def pending_erasure(root: Path) -> Path:
    return local_folder(root) / "erasure.json"


def store(file: Path, record: msgspec.Struct, staging: Path | None = None) -> None:
    files.replace(file, msgspec.json.encode(record) + b"\n", staging)


def store_privately(file: Path, record: msgspec.Struct) -> None:
    """In a folder that, if it is new, only its user can open."""
    files.make_folder(file.parent, 0o700)
    store(file, record)


def set_aside(file: Path) -> None:
    """Keeps a damaged record, out of the way."""
    with suppress(FileNotFoundError):
        file.rename(file.with_suffix(".damaged"))


@contextmanager
def locked(root: Path, command: str, patience: float) -> Iterator[None]:
    """Two Strata processes never write at once. The system frees the lock of one that dies."""
    from filelock import FileLock, Timeout

    # History holds the words of notes, which may be readable by their owner alone.
    files.make_folder(root / FOLDER, 0o700)
    files.make_folder(root / LOCAL)
    holder, ignore = root / LOCAL / "holder", root / LOCAL / ".gitignore"
    lock = FileLock(root / LOCAL / "lock")
    try:
        lock.acquire(timeout=patience, poll_interval=0.02)
    except Timeout:
        who = "another Strata process"
        with suppress(OSError):
            who = holder.read_text() or who
        raise LockedError(f"The vault's lock is held by {who}. Try again when it has finished.") from None
    try:
        files.adopt(Path(lock.lock_file))
        _take_over_the_folder_of_its_host_name(root)
        files.make_folder(local_folder(root))
        if not ignore.exists():
            files.write_new(ignore, b"*\n")
        with suppress(OSError):
            holder.write_text(f"`strata {command}` (process {os.getpid()} on {machine()})")
        yield
    finally:
        with suppress(OSError):
            files.remove(holder)
        lock.release()

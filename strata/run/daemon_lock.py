"""The lock by which a vault has one daemon. The system frees it however the daemon ends."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from strata.model.errors import StrataError
from strata.records.daemon_status import Status, status_file
from strata.records.formats import read_record
from strata.vault.locate import daemon_folder
from strata.writer import files


def is_running(root: Path) -> bool:
    if not daemon_folder(root).is_dir():
        return False
    try:
        with FileLock(daemon_folder(root) / "lock", timeout=0.05):
            return False
    except Timeout:
        return True


@contextmanager
def the_only_daemon(root: Path) -> Iterator[None]:
    files.make_folder(daemon_folder(root), 0o700)
    lock = FileLock(daemon_folder(root) / "lock", timeout=1)
    try:
        lock.acquire()
    except Timeout:
        other = read_record(status_file(root), Status)
        process = f" (process {other.pid})" if other else ""
        raise StrataError(f"A daemon is already running on this vault{process}.") from None
    try:
        files.remove(status_file(root))
        yield
    finally:
        files.remove(status_file(root))
        lock.release()

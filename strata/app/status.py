"""`status`: whether a daemon is running, the last and the next run, and the vault's health."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec import Struct

from strata.app import schedule
from strata.app.session import Session, plain_errors
from strata.model.errors import StrataError
from strata.model.finding import Finding
from strata.model.limits import FORMAT
from strata.vault.history import History, read_record
from strata.vault.locate import daemon_folder
from strata.writer import files
from strata.writer.local import store


class Status(Struct, frozen=True, kw_only=True):
    version: int = FORMAT
    running: bool = False
    pid: int | None = None
    watching: str | None = None
    last_run: datetime | None = None
    next_run: datetime | None = None
    ok: bool = False
    errors: tuple[str, ...] = ()
    """A failed run, bad settings, or a vault that is not there."""
    health: dict[str, str] = {}
    findings: tuple[Finding, ...] = ()


def status(root: Path) -> Status:
    """What the daemon last saw, if one is running; else a fresh check."""
    with plain_errors():
        running = is_running(root)
        if running and (published := read_record(status_file(root), Status)):
            return published
        from strata.app.inspect import check

        session = Session.open(root)
        inspection = check(session)
        last_run, next_run = run_times(session)
        last = schedule.last_maintenance(History(root))
    errors = (f"Run {last.id} did not finish. `strata maintain` completes it.",) if last and not last.finished else ()
    return Status(
        running=running,
        last_run=last_run,
        next_run=next_run,
        ok=inspection.ok and not errors,
        errors=errors,
        health=inspection.health,
        findings=inspection.findings,
    )


def run_times(session: Session) -> tuple[datetime | None, datetime | None]:
    """When the last finished run began, and when the next is due, which may be in the past."""
    history, settings = History(session.root), session.settings
    last = next((run.started for run in reversed(history.runs) if run.finished and run.counts), None)
    day = schedule.last_due_day(session.now(), settings)
    return last, schedule.due_time(day + timedelta(bool(schedule.run_for(day, history, settings))), settings)


def status_file(root: Path) -> Path:
    return daemon_folder(root) / "status.json"


def publish(root: Path, current: Status) -> None:
    store(status_file(root), current)


def is_running(root: Path) -> bool:
    """By the daemon's lock, which the system frees however the daemon ends."""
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
        raise StrataError(
            f"A daemon is already running on this vault{f' (process {other.pid})' if other else ''}."
        ) from None
    try:
        files.remove(status_file(root))
        yield
    finally:
        files.remove(status_file(root))
        lock.release()

"""`status`: whether a daemon is running, the last and the next run, and the vault's health."""

from pathlib import Path

from strata.records.daemon_status import Status, status_file
from strata.records.formats import read_record
from strata.records.history import History
from strata.run import due
from strata.run.daemon_lock import is_running
from strata.run.session import Session, plain_errors


def status(root: Path) -> Status:
    """What the daemon last saw, if one is running; else a fresh check."""
    with plain_errors():
        running = is_running(root)
        published = read_record(status_file(root), Status) if running else None
        return published or _checked_now(Session.open(root), running)


def _checked_now(session: Session, running: bool) -> Status:
    # A daemon's answer is ready, and should not wait for the checks to load.
    from strata.commands.check import check
    from strata.run.synced_copy import why_to_hold_off

    inspection = check(session)
    last_run, next_run = due.run_times(session)
    last = due.last_maintenance(History(session.root))
    errors: tuple[str, ...] = (
        (f"Run {last.id} did not finish. `strata maintain` completes it.",) if last and not last.finished else ()
    )
    if holding_off := why_to_hold_off(session.snapshot(), unattended=True):
        errors = (holding_off,)
    return Status(
        running=running,
        last_run=last_run,
        next_run=None if holding_off else next_run,
        ok=inspection.ok and not errors,
        errors=errors,
        health=inspection.health,
        findings=inspection.findings,
    )

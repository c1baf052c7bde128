from collections.abc import Iterator

from strata.memory.freshness import last_updated, resting_status
from strata.model.finding import Code, Finding
from strata.vault.snapshot import Snapshot


def stale_statuses(vault: Snapshot) -> Iterator[Finding]:
    """A status note left for over a week no longer says where the project stands."""
    for project in vault.projects:
        if project.status and not resting_status(vault, project):
            yield from _staleness(vault, project.status, Code.STATUS_STALE, vault.settings.status_fresh_days)


def stale_cores(vault: Snapshot) -> Iterator[Finding]:
    """A core note left for over a month has probably missed a decision."""
    for project in vault.projects:
        if project.core and not resting_status(vault, project):
            yield from _staleness(vault, project.core, Code.CORE_STALE, vault.settings.core_fresh_days)


def _staleness(vault: Snapshot, path: str, code: Code, fresh_days: int) -> Iterator[Finding]:
    if not vault.note(path).readable:
        return
    updated = last_updated(vault, path)
    if updated.fault:
        message = f"The date of the last update {updated.fault}. Write it as {vault.today}."
        yield Finding(Code.DATE_INVALID, path, message, updated.line, "updated")
    age = (vault.today - updated.day).days
    if age > fresh_days:
        yield Finding(code, path, f"Last updated {age} days ago. Update it, or set `status: paused`.", updated.line)

"""What a running daemon last saw. `strata status` prints it."""

from datetime import datetime
from pathlib import Path

from strata.model.finding import Finding
from strata.records.formats import Record
from strata.vault.locate import daemon_folder


class Status(Record, frozen=True, kw_only=True):
    version: int = 1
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


def status_file(root: Path) -> Path:
    return daemon_folder(root) / "status.json"

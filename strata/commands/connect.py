"""`connect`: sets a host up, or takes that back."""

from pathlib import Path
from typing import NamedTuple

from strata.hosts.connect import Setup
from strata.hosts.table import Host
from strata.run.session import Session


class Connected(NamedTuple):
    diff: str
    remarks: list[str]


def connect(
    session: Session, host: Host, folder: Path | None, project: str, *, block: bool, recall: bool, dry_run: bool
) -> Connected:
    vault = session.snapshot()
    setup = Setup(host, folder)
    setup.connect(vault, vault.project(project).name if project else "", block=block, recall=recall)
    return _carried_out(setup, dry_run=dry_run)


def disconnect(host: Host, folder: Path | None, *, dry_run: bool) -> Connected:
    return _carried_out(Setup(host, folder), dry_run=dry_run)


def _carried_out(setup: Setup, *, dry_run: bool) -> Connected:
    if not dry_run:
        setup.write()
    return Connected(setup.draft.diff(), setup.remarks)

"""`connect`: sets a host up, or takes that back. Both return the diff."""

from pathlib import Path

from strata.hosts.connect import Setup
from strata.hosts.table import Host
from strata.run.session import Session


def connect(
    session: Session, host: Host, folder: Path | None, project: str, *, block: bool, recall: bool, dry_run: bool
) -> str:
    vault = session.snapshot()
    setup = Setup(host, folder)
    setup.connect(vault, vault.project(project).name if project else "", block=block, recall=recall)
    if not dry_run:
        setup.write()
    return setup.diff()


def disconnect(host: Host, folder: Path | None, *, dry_run: bool) -> str:
    setup = Setup(host, folder)
    if not dry_run:
        setup.write()
    return setup.diff()

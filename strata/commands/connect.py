"""`connect`: sets a host up, or takes that back."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from strata.hosts.connect import Setup
from strata.hosts.table import Host
from strata.model.errors import StrataError
from strata.records.connections import read_connections
from strata.run.session import Session
from strata.vault.snapshot import Snapshot


class Connected(NamedTuple):
    diff: str
    remarks: list[str]


def connect(
    session: Session,
    host: Host,
    folder: Path | None,
    project: str,
    *,
    block: bool,
    recall: bool,
    server: bool,
    dry_run: bool,
) -> Connected:
    vault = session.snapshot()
    setup = Setup(host, folder, vault)
    setup.connect(vault, vault.project(project).name if project else "", block=block, recall=recall, server=server)
    return _carried_out(setup, dry_run=dry_run)


def disconnect(host: Host, folder: Path | None, *, dry_run: bool) -> Connected:
    return _carried_out(Setup(host, folder, _vault_of(host, folder)), dry_run=dry_run)


def _vault_of(host: Host, folder: Path | None) -> Snapshot | None:
    """That of the stored connection, if it is still there."""
    for connection in read_connections():
        if (connection.host, connection.folder) == (host.name, str(folder or "")):
            with suppress(StrataError):
                return Session.open(connection.vault).snapshot()
    return None


def _carried_out(setup: Setup, *, dry_run: bool) -> Connected:
    if not dry_run:
        setup.write()
    return Connected(setup.draft.diff(), setup.remarks)

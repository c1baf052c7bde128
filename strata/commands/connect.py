"""`connect`: sets a host up, or takes that back."""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from strata.hosts.connect import Setup
from strata.hosts.draft import Draft
from strata.hosts.model_line import with_the_model_command, without_the_model_command
from strata.hosts.table import Host
from strata.model.errors import StrataError
from strata.records.connections import read_connections
from strata.records.settings_file import load_user_settings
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
    """For all of the user's folders, it also stops the host being the model."""
    diff, remarks = _carried_out(Setup(host, folder, _vault_of(host, folder)), dry_run=dry_run)
    # A config that cannot be read runs no model.
    with suppress(StrataError):
        diff += "" if folder else stop_curating(host, however_written=False, dry_run=dry_run)
    return Connected(diff, remarks)


def stop_curating(host: Host, *, however_written: bool, dry_run: bool) -> str:
    """Returns the diff."""
    draft = without_the_model_command(host, however_written=however_written)
    if not dry_run:
        draft.write()
    return draft.diff()


def as_the_model(session: Session, host: Host) -> tuple[Draft, list[str]]:
    """The change that makes the host the model command, not yet written, and what its user should know first."""
    draft, settings = with_the_model_command(host), load_user_settings()
    remarks = [
        f"Each daily run that has news will send {host.name} MEMORY.md, the pages that the news bears on and the new "
        f"lines of the journals, for every vault of yours: at most about {settings.model_daily_tokens:,} tokens a day "
        "for each. What is private, withdrawn or looks like a credential is left out. The model gets no tools.",
        "The autopilot applies what passes the checks, and `strata undo` takes a round back."
        if session.settings.autopilot
        else "Its edits will wait for your yes. To have them applied, put `autopilot: true` in strata.yaml.",
    ]
    remarks += filter(None, [host.caution])
    if not shutil.which(host.name):
        remarks.append(f"{host.name} is not on the PATH, so it cannot be run yet.")
    return draft, remarks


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

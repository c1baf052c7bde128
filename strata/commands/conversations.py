"""`import --sessions` and `connect --sessions`: reads what the owner typed to a host, now or each day."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from strata.conversations.choice import Choice, chosen_turns
from strata.conversations.stores import STORES
from strata.hosts.table import HOSTS
from strata.model import limits
from strata.model.clock import zone_named
from strata.model.errors import StrataError
from strata.model.finding import Code, Finding, Severity
from strata.model.results import Outcome
from strata.model.wording import counted, listed
from strata.plans.conversations import add_turns, imports_of
from strata.plans.plan import Plan
from strata.records.bookmarks import Bookmarks, bookmarks_file
from strata.records.conversations import FOLDER, RUN, TURNS_READ
from strata.records.formats import read_record
from strata.records.listening import Listening, listening_files, listening_of
from strata.records.settings_file import load_user_settings
from strata.run.change import change
from strata.run.session import Session, plain_errors
from strata.vault.locate import config_folder
from strata.vault.snapshot import Snapshot
from strata.writer.local import store_privately

_BYTES_THAT_MUST_HOLD_A_PROMPT = 50 * limits.KB
"""A host writes a few lines for a conversation in which nothing is ever typed."""


class Imported(NamedTuple):
    outcome: Outcome
    files_read: int
    findings: list[Finding]
    is_the_first: bool


def folder_of(host: str) -> Path:
    """Where the host keeps its conversations."""
    if not (folder := HOSTS[host].conversations_folder()):
        raise StrataError(f"The conversations of {host} cannot be read. Those of {listed(list(STORES), 9)} can.")
    return folder


def where_they_go(session: Session) -> str:
    """What the owner must know before the first are read."""
    folder = session.root / session.snapshot().layout.paths.journal / FOLDER
    return (
        f"What you typed goes to {folder}, and so will be wherever the vault is synced or backed up, and open to the "
        "agents and the model that read it. What looks like a credential is masked. To leave a folder's conversations "
        f"out, name it under `sessions_ignore_folders` in {config_folder() / 'config.yaml'}."
    )


def import_conversations(session: Session, host: str, folder: Path, *, dry_run: bool = False) -> Imported:
    """A store is slow, so it is read before the lock is taken."""
    if not folder.is_dir():
        raise StrataError(f"No conversations of {host} were found: there is no folder {folder}.")
    vault = session.checked_snapshot()
    with plain_errors():
        earlier = _bookmarks(vault, host)
        choice = chosen_turns(STORES[host], folder, load_user_settings(), earlier, zone_named(vault.settings.timezone))
    imports = imports_of(vault, host)

    def planner(plan: Plan) -> None:
        add_turns(plan, host, choice.turns, listening_of(session.root))
        imports[:] = imports_of(plan.vault, host)

    outcome = change(session, RUN, planner, dry_run=dry_run) if choice.turns else Outcome(None, ())
    if choice.bookmarks.files != earlier.files and not dry_run:
        later = replace(choice.bookmarks, imports=tuple(event.id for event in imports))
        # It is only a cache.
        with suppress(OSError):
            store_privately(bookmarks_file(session.root, host), later)
    is_the_first = bool(outcome.changes) and not TURNS_READ.events(vault)
    return Imported(outcome, choice.reading.files_read, list(_findings(host, folder, choice)), is_the_first)


def import_the_connected(session: Session) -> list[Finding]:
    """For the daily run, which no host's failure stops. A host that has not been used yet has no folder."""
    findings = []
    for host, folder in listening_of(session.root).hosts.items():
        try:
            findings += import_conversations(session, host, Path(folder)).findings if os.path.isdir(folder) else []
        except StrataError as error:
            findings.append(Finding(Code.SESSIONS_UNREAD, "", str(error), subject=host))
    return findings


def listen(file: Path, host: str, folder: Path | None, *, dry_run: bool) -> bool:
    """Has a vault's daily run read that folder, or with None stop. Returns whether that is a change."""
    before = read_record(file, Listening) or Listening()
    hosts = {name: place for name, place in before.hosts.items() if name != host}
    hosts |= {host: str(folder.absolute())} if folder else {}
    if hosts != before.hosts and not dry_run:
        with plain_errors():
            store_privately(file, replace(before, hosts=hosts))
    return hosts != before.hosts


def stop_listening_everywhere(host: str, *, dry_run: bool) -> bool:
    """For every vault. Returns whether any read it."""
    changed = [listen(file, host, None, dry_run=dry_run) for file in listening_files()]
    return any(changed)


def _bookmarks(vault: Snapshot, host: str) -> Bookmarks:
    """None, if an import has been undone."""
    known = read_record(bookmarks_file(vault.root, host), Bookmarks)
    return known if known and {*known.imports} <= {event.id for event in imports_of(vault, host)} else Bookmarks()


def _findings(host: str, folder: Path, choice: Choice) -> Iterator[Finding]:
    reading = choice.reading
    if choice.guessed:
        message = (
            f"Of those who write to {host}, {listed(choice.guessed)} was taken for you, and no other is read. "
            "If that is wrong, undo the import and give your ids as `sessions_senders` in your config.yaml."
        )
        yield Finding(Code.SESSIONS_UNREAD, "", message, subject=f"{host} senders", severity=Severity.INFO)
    if reading.failures:
        more = f" Nor could {len(reading.failures) - 1:,} more." if reading.failures[1:] else ""
        yield Finding(Code.SESSIONS_UNREAD, "", reading.failures[0] + more, subject=f"{host} files")
    if reading.lines_refused:
        message = (
            f"{counted(reading.lines_refused, 'record')} of {host} had over "
            f"{limits.TRANSCRIPT_LINE_BYTES // limits.MB} MB, and went unread."
        )
        yield Finding(Code.SESSIONS_UNREAD, "", message, subject=f"{host} records", severity=Severity.INFO)
    if reading.has_grown and not reading.is_understood:
        message = (
            f"{folder} has grown, and nothing in what is new reads as a prompt. "
            f"If you have typed any, {host} may have a new format."
        )
        severity = Severity.WARNING if reading.bytes_of_new_files >= _BYTES_THAT_MUST_HOLD_A_PROMPT else Severity.INFO
        yield Finding(Code.SESSIONS_UNREAD, "", message, subject=host, severity=severity)

"""`import --sessions` and `connect --sessions`: reads what the owner typed to a host, now or each day."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from strata.conversations.owners import counted_senders, only_the_owners, owners_among
from strata.conversations.stores import STORES, Reading, read_store
from strata.conversations.turn import Turn
from strata.hosts.table import HOSTS
from strata.memory.working_folders import checkout_of
from strata.model import limits
from strata.model.change import digest_of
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
    turns: int
    files_read: int
    findings: list[Finding]
    is_the_first: bool


def folder_of(host: str) -> Path:
    """Where the host keeps its conversations."""
    if host not in STORES:
        raise StrataError(f"The conversations of {host} cannot be read. Those of {listed(list(STORES), 9)} can.")
    base, places = HOSTS[host].users_places()
    return base / places.conversations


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
    settings, vault = load_user_settings(), session.checked_snapshot()
    ignored = [Path(name).expanduser() for name in settings.sessions_ignore_folders]
    with plain_errors():
        named = STORES[host].named_owners(folder)
        terms = digest_of(repr([folder, ignored, settings.sessions_since, sorted(named)]).encode())
        earlier = _bookmarks(vault, host, terms)
        reading = read_store(STORES[host], folder, earlier.files, settings.sessions_since)
    direct = Counter(earlier.direct_senders) + counted_senders(reading.turns, in_groups=False)
    in_groups = Counter(earlier.group_senders) + counted_senders(reading.turns, in_groups=True)
    turns = list(only_the_owners(reading.turns, owners_among(named, direct, in_groups)))
    since, left_out = settings.sessions_since or date.min, _folders_among(turns, ignored)
    turns = [turn for turn in turns if turn.time.astimezone().date() >= since and left_out.isdisjoint(turn.folders)]
    added, imports = 0, list(earlier.imports)

    def planner(plan: Plan) -> None:
        nonlocal added
        added = add_turns(plan, host, turns, listening_of(session.root))
        imports[:] = (event.id for event in imports_of(plan.vault, host))

    outcome = change(session, RUN, planner, dry_run=dry_run) if turns else Outcome(None, ())
    if reading.bookmarks != earlier.files and not dry_run:
        later = Bookmarks(
            terms=terms, imports=tuple(imports), files=reading.bookmarks, direct_senders=direct, group_senders=in_groups
        )
        # It is only a cache.
        with suppress(OSError):
            store_privately(bookmarks_file(session.root, host), later)
    is_the_first = bool(added) and not TURNS_READ.events(vault)
    return Imported(outcome, added, reading.files_read, list(_findings(host, folder, reading)), is_the_first)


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


def _bookmarks(vault: Snapshot, host: str, terms: str) -> Bookmarks:
    """None, if the settings have changed, or if an import has been undone."""
    known = read_record(bookmarks_file(vault.root, host), Bookmarks)
    imports = tuple(event.id for event in imports_of(vault, host))
    return known if known and known.terms == terms and {*known.imports} <= {*imports} else Bookmarks(imports=imports)


def _folders_among(turns: list[Turn], ignored: list[Path]) -> set[str]:
    """The working folders in an ignored one, by any of their names. A relative path is ignored wherever it stands."""

    def is_ignored(folder: Path) -> bool:
        names = {folder, checkout_of(folder), Path(os.path.realpath(folder))}
        patterns = {*ignored, *(Path(os.path.realpath(path)) for path in ignored if path.is_absolute())}
        return any(
            top.match(str(path)) or top == path for name in names for top in (name, *name.parents) for path in patterns
        )

    folders = {folder for turn in turns for folder in turn.folders} if ignored else set()
    return {folder for folder in folders if is_ignored(Path(folder))}


def _findings(host: str, folder: Path, reading: Reading) -> Iterator[Finding]:
    if reading.failures:
        more = f" Nor could {len(reading.failures) - 1:,} more." if reading.failures[1:] else ""
        yield Finding(Code.SESSIONS_UNREAD, "", reading.failures[0] + more, subject=f"{host} files")
    if reading.lines_refused:
        message = (
            f"{counted(reading.lines_refused, 'record')} of {host} had over "
            f"{limits.TRANSCRIPT_LINE_BYTES // limits.MB} MB, and went unread."
        )
        yield Finding(Code.SESSIONS_UNREAD, "", message, subject=f"{host} records", severity=Severity.INFO)
    if reading.bytes_grown and not reading.prompts:
        message = (
            f"{folder} has grown, and nothing in what is new reads as a prompt. "
            f"If you have typed any, {host} may have a new format."
        )
        severity = Severity.WARNING if reading.bytes_of_new_files >= _BYTES_THAT_MUST_HOLD_A_PROMPT else Severity.INFO
        yield Finding(Code.SESSIONS_UNREAD, "", message, subject=host, severity=severity)

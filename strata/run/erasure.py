"""Carries an erasure out. Every step can be done again, so the next run finishes one that was cut short."""

import os
import secrets
import shutil
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from strata.hosts.blocks import connections_with_a_block, without_block
from strata.hosts.table import HOSTS
from strata.model.change import Care
from strata.model.errors import StrataError
from strata.plans import own_notes
from strata.plans.erase import erasures
from strata.plans.plan import Plan
from strata.plans.supersede import mark_superseded
from strata.plans.unmerging import mend_what_was_hidden
from strata.records.daemon_status import status_file
from strata.records.erasure import ErasedWords, PendingErasure
from strata.records.formats import read_record
from strata.records.ledgers import ERASURES, Event
from strata.records.listening import erased_phrases, listening_file, listening_of
from strata.run.attempts import plan_and_write
from strata.run.blocks import refresh_blocks
from strata.run.session import Session
from strata.vault.layout import Role
from strata.vault.locate import cache_folder
from strata.vault.snapshot import Snapshot
from strata.writer import files
from strata.writer.local import pending_erasure, set_aside, store, store_privately
from strata.writer.scrub import Scrubbing, displaced_scrubbings, history_scrubbings
from strata.writer.writer import Writer

Result = Literal["completed", "partially completed", "unevaluated"]

_BEYOND_REACH = ("git history", "sync copies", "backups", "earlier exports", "attachments and hidden folders")
_NOTE_HOLDERS = ("notes", "journals", "archive", "inbox snapshots", "summaries", "reports")


class Receipt(Struct, frozen=True):
    id: str
    holders: dict[str, Result]
    remaining: tuple[str, ...]
    """Files that could not be cleared. They are told to the caller, and not written down."""


def begin_erasure(session: Session, words: ErasedWords) -> Receipt:
    """Call it under the lock."""
    pending = PendingErasure(id=f"e{secrets.token_hex(4)}", words=words)
    store(pending_erasure(session.root), pending)
    return _carry_out(session, pending)


def resume_erasure(session: Session) -> None:
    """Call it under the lock."""
    if pending := read_record(pending_erasure(session.root), PendingErasure):
        _carry_out(session, pending)
    else:
        set_aside(pending_erasure(session.root))


def _carry_out(session: Session, pending: PendingErasure) -> Receipt:
    root, words = session.root, pending.words
    writer = Writer.begin(root, "erase", session.now())
    _keep_out_of_imports(session, words)
    _clear_notes(session, writer, words)

    vault = session.snapshot()
    changes, stuck = erasures(vault, words)
    notes_left = [*stuck, *(change.path for change in changes)]
    holders_left = {_holder(vault, path) for path in notes_left}
    holders = {name: _result(name not in holders_left) for name in _NOTE_HOLDERS}
    holders["history"] = _scrub(history_scrubbings(root, words))
    holders["displaced files"] = _scrub(displaced_scrubbings(root, words))
    blocks_left = _clear_blocks(session, words)
    holders["managed blocks"] = _result(not blocks_left)
    holders["caches"] = _clear_caches(root)
    holders |= dict.fromkeys(_BEYOND_REACH, "unevaluated")

    receipt = Receipt(pending.id, holders, (*notes_left, *blocks_left))
    _write_receipt(session, writer, receipt)
    # The record of what to look for goes last.
    files.remove(pending_erasure(root))
    return receipt


def _keep_out_of_imports(session: Session, words: ErasedWords) -> None:
    """A host's store still has the words, perhaps in turns that have not been read yet."""
    listening = listening_of(session.root)
    folders = (host.conversations_folder() for host in HOSTS.values())
    if listening.hosts or any(folder and os.path.isdir(folder) for folder in folders):
        erased = (*listening.erased, *erased_phrases(words.phrases, time.time()))
        store_privately(listening_file(session.root), replace(listening, erased=erased))


def _clear_notes(session: Session, writer: Writer, words: ErasedWords) -> None:
    def planner(plan: Plan) -> None:
        for change in erasures(plan.vault, words)[0]:
            plan.add([change])

    # Until a plan finds nothing: a line that was appended meanwhile can hold the words too.
    attempt = plan_and_write(
        session, writer, planner, again_if=lambda attempt: attempt.plan.steps and not attempt.errors
    )
    if attempt.errors:
        writer.abandon()
        raise StrataError(f"{attempt.errors[0]} The erasure is not complete; the next run goes on with it.")


def _scrub(scrubbings: Iterable[Scrubbing]) -> Result:
    for _, scrub in list(scrubbings):
        scrub()
    return "completed"


def _clear_blocks(session: Session, words: ErasedWords) -> list[str]:
    """Returns the hosts' files that may still hold the words. A block that is refreshed has only what the notes do."""
    failed = refresh_blocks(session, lambda line: words.are_named_in(line) or bool(words.lines_in([line])))

    def has_them_elsewhere(file: str) -> bool:
        return words.are_in(without_block(Path(file).read_bytes(), b"", []).decode(errors="ignore"))

    files_with_a_block = (connection.block for connection in connections_with_a_block(session.root))
    return [file for file in files_with_a_block if file in failed or has_them_elsewhere(file)]


def _clear_caches(root: Path) -> Result:
    # Deleting the files takes SQLite's free pages and its log along.
    shutil.rmtree(cache_folder(root), ignore_errors=True)
    files.remove(status_file(root))
    return _result(not cache_folder(root).exists())


def _write_receipt(session: Session, writer: Writer, receipt: Receipt) -> None:
    plan = Plan(session.snapshot())
    mend_what_was_hidden(plan)
    mark_superseded(plan)
    if all(event.id != receipt.id for event in ERASURES.events(plan.vault)):
        fields = {name.replace(" ", "_"): str(result) for name, result in receipt.holders.items()}
        event = Event(plan.vault.today, "erased", receipt.id, fields)
        plan.add([own_notes.enter(plan.vault, ERASURES, event, care=Care.OUTPUT)])
    writer.apply(plan.steps, {})
    writer.record(edits=(), actions=())
    writer.finish(finished=True)


def _result(complete: bool) -> Result:
    return "completed" if complete else "partially completed"


def _holder(vault: Snapshot, path: str) -> str:
    paths = vault.layout.paths
    folders = {
        paths.inbox_snapshots: "inbox snapshots",
        paths.summaries: "summaries",
        paths.reports: "reports",
        paths.archive: "archive",
    }
    default = "journals" if vault.layout.role(path) is Role.JOURNAL else "notes"
    return next((name for folder, name in folders.items() if path.startswith(folder + "/")), default)

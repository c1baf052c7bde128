"""`erase`: the one thing that cannot be undone."""

import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from msgspec import Struct

from strata.app import blocks, writing
from strata.app.session import Session, plain_errors
from strata.memory.ledgers import ERASURES, Event
from strata.memory.traces import Traces
from strata.model.change import Care
from strata.model.errors import StrataError
from strata.model.limits import FORMAT
from strata.plans import own_notes
from strata.plans.erase import erasures, traces_of
from strata.plans.plan import Plan
from strata.plans.supersede import mark_superseded
from strata.vault.history import read_record
from strata.vault.layout import Role
from strata.vault.locate import cache_folder, daemon_folder
from strata.vault.snapshot import Snapshot
from strata.writer import files
from strata.writer.local import pending_erasure, set_aside, store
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


class _Pending(Struct, frozen=True):
    id: str
    traces: Traces
    version: int = FORMAT


def preview(session: Session, typed: str, *, everywhere: bool = False) -> tuple[Traces, list[str]]:
    """What would be looked for, and each place that would be touched."""
    with plain_errors():
        vault = session.snapshot()
        traces = traces_of(vault, typed, everywhere=everywhere)
        changes, stuck = erasures(vault, traces)
        places = []
        for change in changes:
            lines = [str(entry.line) for entry in vault.note(change.path).entries if entry.id in traces.ids]
            places.append(change.path + (f":{','.join(lines)}" if lines else ""))
        hidden = sum(
            1 for _ in (*history_scrubbings(session.root, traces), *displaced_scrubbings(session.root, traces))
        )
    places += [f"{path} (cannot be cleared)" for path in stuck]
    return traces, [*places, *[f"{hidden} files in .strata"] * bool(hidden), *_blocks(session), "the caches"]


def erase(session: Session, traces: Traces) -> Receipt:
    with writing.exclusive(session, "erase"):
        pending = _Pending(f"e{secrets.token_hex(4)}", traces)
        store(pending_erasure(session.root), pending)
        return _carry_out(session, pending)


def resume(session: Session) -> None:
    """Finishes an erasure that was cut short. Call it under the lock."""
    pending = read_record(pending_erasure(session.root), _Pending)
    _carry_out(session, pending) if pending else set_aside(pending_erasure(session.root))


def _carry_out(session: Session, pending: _Pending) -> Receipt:
    """Every step can be done again, and the record of what to look for goes last."""
    root, traces = session.root, pending.traces
    writer = Writer.begin(root, "erase", session.now())
    for _ in range(writing.ATTEMPTS):
        plan = Plan(session.snapshot())
        for change in erasures(plan.vault, traces)[0]:
            plan.add([change])
        if not plan.steps:
            break
        if errors := [failure for failure in writer.apply(plan.steps, {}) if failure.error]:
            writer.abandon()
            raise StrataError(
                f"{writing.described(errors[0])} The erasure is not complete; the next run goes on with it."
            )
    vault = session.snapshot()
    changes, stuck = erasures(vault, traces)
    remaining = [*stuck, *(change.path for change in changes)]
    holders: dict[str, Result] = {
        name: _result(name not in {_holder(vault, path) for path in remaining}) for name in _NOTE_HOLDERS
    }
    holders["history"] = _scrub(history_scrubbings(root, traces))
    holders["displaced files"] = _scrub(displaced_scrubbings(root, traces))
    failed_blocks = blocks.refresh_blocks(session)
    remaining += [
        file
        for file in _blocks(session)
        if file in failed_blocks or traces.are_in(Path(file).read_text(errors="ignore"))
    ]
    holders["managed blocks"] = _result(not set(remaining) & set(_blocks(session)))
    # Deleting the files takes SQLite's free pages and its log along.
    shutil.rmtree(cache_folder(root), ignore_errors=True)
    files.remove(daemon_folder(root) / "status.json")
    holders["caches"] = _result(not cache_folder(root).exists())
    holders |= dict.fromkeys(_BEYOND_REACH, "unevaluated")

    plan = Plan(session.snapshot())
    mark_superseded(plan)
    if all(event.id != pending.id for event in ERASURES.events(plan.vault)):
        fields = {name.replace(" ", "_"): str(result) for name, result in holders.items()}
        plan.add(
            [own_notes.enter(plan.vault, ERASURES, Event(vault.today, "erased", pending.id, fields), care=Care.OUTPUT)]
        )
    writer.apply(plan.steps, {})
    writer.record(edits=(), actions=())
    writer.finish(finished=True)
    files.remove(pending_erasure(root))
    return Receipt(pending.id, holders, tuple(remaining))


def _scrub(scrubbings: Iterable[Scrubbing]) -> Result:
    for _, scrub in list(scrubbings):
        scrub()
    return "completed"


def _result(complete: bool) -> Result:
    return "completed" if complete else "partially completed"


def _blocks(session: Session) -> list[str]:
    return [
        each.block for each in blocks.connections() if each.vault == str(session.root) and Path(each.block).is_file()
    ]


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

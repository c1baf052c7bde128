"""Takes a run back, as a new run of inverse changes. Each place is found by its content, so later edits stay."""

import re
from itertools import pairwise

from msgspec.structs import replace

from strata.markdown.secrets import redact
from strata.memory.sources import cited_ids
from strata.memory.verdicts import verdicts
from strata.model.change import Action, Care, Change, Splice, digest_of, in_order
from strata.model.errors import StrataError
from strata.plans import own_notes
from strata.plans.plan import Plan
from strata.plans.returning import private_again, spare_what_returns, without_doubles
from strata.plans.undo_places import Piecewise, is_as_it_was, locate
from strata.records.history import History, history_of
from strata.records.receipts import receipts
from strata.records.review_note import review_path, ticks
from strata.records.runs import Edit, Hunk, Run
from strata.vault.snapshot import Snapshot


def take_back(plan: Plan, name: str | None) -> Run:
    run = _run_named(history_of(plan.vault), name)
    vault, changes = plan.vault, []
    # In reverse, an entry returns to its note before it leaves the archive.
    for edit in reversed(run.edits):
        inverse = _inverse(vault, run, replace(edit, path=vault.present_path(edit.path)))
        changes += inverse
        vault = vault.after(inverse)
    paths = dict.fromkeys(change.path for change in changes)
    changes += filter(None, (private_again(plan.vault, vault, path, paths) for path in paths))
    plan.add(changes, [Action("undone", path, f"run {run.id}") for path in paths])
    plan.add([_unticked(plan.vault, {action.id for action in run.actions})])
    plan.undoes = run.id
    plan.held += [
        action.id for action in run.actions if action.kind in ("archived", "accepted", "corrected", "finished")
    ]
    notes = (plan.vault.note(path) for path in paths if plan.vault.exists(path))
    plan.sighted += [entry for note in notes for entry in note.entries if entry.id in plan.held]
    spare_what_returns(plan)
    plan.spared += verdicts(plan.start).said - verdicts(plan.vault).said
    plan.spared += sorted(cited_ids(plan.start) - cited_ids(plan.vault))
    plan.spared += sorted(_copied(plan.start) - _copied(plan.vault))
    return run


def _copied(vault: Snapshot) -> set[str]:
    return {receipt.copies for receipt in receipts(vault)} - {""}


def _unticked(vault: Snapshot, names: set[str]) -> Change | None:
    """A tick left in the review note would be acted on again."""
    splices = tuple(Splice(tick.offset, tick.offset + 1, b" ") for tick in ticks(vault) if tick.id in names)
    if not splices:
        return None
    note = vault.note(review_path(vault))
    return Change(note.path, note.data, splices, Care.OUTPUT)


def _run_named(history: History, name: str | None) -> Run:
    if name is None:
        for run in reversed(history.runs):
            if any(edit.hunks for edit in run.edits) and not run.undoes and run.id not in history.undone:
                return run
        damage = " A history file is damaged; see `strata check`." if history.damaged_files() else ""
        elsewhere = (
            "" if history.runs else " A run can only be undone where it was made, unless .strata/ is synced too."
        )
        raise StrataError(f"There is nothing to undo.{damage or elsewhere}")
    runs = [run for run in history.runs if name in (run.id, str(run.number))]
    if not runs:
        raise StrataError(f"No run is called {name!r}. `strata log` lists them.")
    # A recall does not wait for the lock, and so can share its number with another run.
    runs = [run for run in runs if run.edits] or runs[:1]
    if len(runs) > 1:
        raise StrataError(f"Several runs are called {name!r}. `strata log` lists them.")
    [run] = runs
    if run.id in history.undone:
        raise StrataError(f"Run {run.id} is already undone.")
    if not any(edit.hunks for edit in run.edits):
        raise StrataError(f"Run {run.id} changed no note, so there is nothing to undo.")
    return run


def _inverse(vault: Snapshot, run: Run, edit: Edit) -> list[Change]:
    """The change of its note, and of any note to which a later run has moved its lines."""
    if not edit.hunks or (edit.created and not vault.exists(edit.path)):
        return []
    if edit.deleted and not vault.exists(edit.path):
        return [own_notes.create(edit.path, edit.hunks[0].old.encode())]
    if edit.deleted or not vault.exists(edit.path):
        raise _refusal(run, edit, edit.hunks)
    data = vault.note(edit.path).data
    is_untouched = len(data) == edit.size and digest_of(data) == edit.digest
    if edit.created and is_untouched:
        return [own_notes.delete(vault, edit.path, Care.RECORD)]
    by_note: dict[str, list[Splice]] = {}
    for hunk in edit.hunks:
        for path, splices in _splices(vault, run, edit, hunk).items():
            by_note.setdefault(path, []).extend(splices)
    changes = []
    for path, splices in by_note.items():
        note, ordered = vault.note(path), in_order(splices)
        if any(first.end > second.start for first, second in pairwise(ordered)):
            raise _refusal(run, edit, edit.hunks)
        changes.append(
            Change(path, note.data, ordered if is_untouched else without_doubles(note, ordered), Care.RECORD)
        )
    return changes


def _splices(vault: Snapshot, run: Run, edit: Edit, hunk: Hunk) -> dict[str, list[Splice]]:
    data = vault.note(edit.path).data
    offset = hunk.offset if digest_of(data[: edit.size]) == edit.digest else locate(data, hunk)
    later_runs = [later for later in history_of(vault).runs if later.number > run.number]
    is_whole = offset is not None and not _heads_later_lines(data, hunk, offset)
    if not is_whole and (by_pieces := Piecewise(vault, later_runs).splices(edit.path, hunk)) is not None:
        return by_pieces
    if offset is None and is_as_it_was(data, hunk):
        return {}
    if offset is None:
        raise _refusal(run, edit, (hunk,))
    end, old = offset + len(hunk.new.encode()), hunk.old.encode()
    # What was the last line, without a line end, may not be the last any more.
    lacks_a_line_end = old and not old.endswith((b"\n", b"\r"))
    replaces_whole_lines = not hunk.new or hunk.new.endswith(("\n", "\r"))
    if lacks_a_line_end and replaces_whole_lines and end < len(data):
        old += b"\r\n" if b"\r\n" in data else b"\n"
    return {edit.path: [Splice(offset, end, old)]}


def _heads_later_lines(data: bytes, hunk: Hunk, offset: int) -> bool:
    """True if it added a heading, and lines have since come under that."""
    following = data[offset + len(hunk.new.encode()) :]
    is_new_text = not following.startswith(hunk.below.encode()) or (not hunk.below and bool(following.strip()))
    return is_new_text and bool(re.search(r"(?m)^#{1,6} ", hunk.new)) and not following.lstrip().startswith(b"#")


def _refusal(run: Run, edit: Edit, hunks: tuple[Hunk, ...]) -> StrataError:
    # Where the run only added lines, as to the archive, the text worth showing is what it took from other notes.
    saved = "".join(hunk.old for hunk in hunks) or "".join(hunk.old for other in run.edits for hunk in other.hunks)
    shown = f" The saved text:\n\n{redact(saved).rstrip()}" if saved.strip() else ""
    return StrataError(
        f"Run {run.id} cannot be undone, because {edit.path} has changed where the run edited it. "
        f"Nothing was changed.{shown}"
    )

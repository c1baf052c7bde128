"""Takes a run back, as a new run of inverse changes. Each place is found by its content, so later edits stay."""

import re
from itertools import pairwise, product

from strata.markdown.secrets import redact
from strata.memory.verdicts import verdicts
from strata.model.change import Action, Care, Change, Splice, digest_of, in_order
from strata.model.errors import StrataError
from strata.plans import own_notes
from strata.plans.plan import Plan
from strata.plans.returning import private_again, spare_what_returns, without_doubles
from strata.records.history import History, history_of
from strata.records.review_note import review_path, ticks
from strata.records.runs import Edit, Hunk, Run
from strata.vault.snapshot import Snapshot

_LINE_START = rb"(?:(?<![^\r\n])|(?<=^\xef\xbb\xbf))"


def take_back(plan: Plan, name: str | None) -> Run:
    run = _run_named(history_of(plan.vault), name)
    vault, changes = plan.vault, []
    # In reverse, an entry returns to its note before it leaves the archive.
    for edit in reversed(run.edits):
        if change := _inverse(vault, run, edit):
            changes.append(change)
            vault = vault.after([change])
    paths = dict.fromkeys(change.path for change in changes)
    changes += filter(None, (private_again(plan.vault, vault, path) for path in paths))
    plan.add(changes, [Action("undone", path, f"run {run.id}") for path in paths])
    plan.add([_unticked(plan.vault, {action.id for action in run.actions})])
    plan.undoes = run.id
    plan.held += [action.id for action in run.actions if action.kind in ("archived", "accepted")]
    notes = (plan.vault.note(path) for path in paths if plan.vault.exists(path))
    plan.sighted += [entry for note in notes for entry in note.entries if entry.id in plan.held]
    spare_what_returns(plan)
    plan.spared += verdicts(plan.start).said - verdicts(plan.vault).said
    return run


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


def _inverse(vault: Snapshot, run: Run, edit: Edit) -> Change | None:
    if not edit.hunks:
        return None
    if edit.deleted and not vault.exists(edit.path):
        return own_notes.create(edit.path, edit.hunks[0].old.encode())
    if not vault.exists(edit.path) and edit.created:
        return None
    if edit.deleted or not vault.exists(edit.path):
        raise _refusal(run, edit, edit.hunks)
    data = vault.note(edit.path).data
    in_place = digest_of(data[: edit.size]) == edit.digest
    is_untouched = in_place and len(data) == edit.size
    if edit.created and is_untouched:
        return own_notes.delete(vault, edit.path, Care.RECORD)
    splices = []
    for hunk in edit.hunks:
        offset = hunk.offset if in_place else _locate(data, hunk)
        if offset is None and _is_as_it_was(data, hunk):
            continue
        if offset is None:
            raise _refusal(run, edit, (hunk,))
        end, old = offset + len(hunk.new.encode()), hunk.old.encode()
        # What was the last line, without a line end, may not be the last any more.
        lacks_a_line_end = old and not old.endswith((b"\n", b"\r"))
        replaces_whole_lines = not hunk.new or hunk.new.endswith(("\n", "\r"))
        if lacks_a_line_end and replaces_whole_lines and end < len(data):
            old += b"\r\n" if b"\r\n" in data else b"\n"
        splices.append(Splice(offset, end, old))
    ordered = in_order(splices)
    if any(first.end > second.start for first, second in pairwise(ordered)):
        raise _refusal(run, edit, edit.hunks)
    if not is_untouched:
        ordered = without_doubles(vault.note(edit.path), ordered)
    return Change(edit.path, data, ordered, Care.RECORD)


def _locate(data: bytes, hunk: Hunk) -> int | None:
    """The one place that holds what the run wrote, with as many of its old neighbours as are left."""
    new = hunk.new.encode()
    lines_above, lines_below = (text.encode().splitlines(keepends=True) for text in (hunk.above, hunk.below))
    aboves = [b"".join(lines_above[first:]) for first in range(len(lines_above) + 1)]
    belows = [b"".join(lines_below[:last]) for last in range(len(lines_below), -1, -1)]
    for above, below in sorted(product(aboves, belows), key=lambda pair: -len(pair[0] + pair[1])):
        if (needle := above + new + below).strip():
            places = [found.start() for found in re.finditer(rb"%b(?=%b)" % (_LINE_START, re.escape(needle)), data)]
            if len(places) == 1:
                return places[0] + len(above)
    emptied_the_note = not new and not (hunk.above + hunk.below).strip()
    return 0 if emptied_the_note else None


def _is_as_it_was(data: bytes, hunk: Hunk) -> bool:
    """Someone has taken the change back by hand, or an editor has saved its old copy over it."""
    # The lines around it may be the run's work too, and have been taken back with it.
    old, new = hunk.old.encode(), hunk.new.encode()
    if old.strip() and new not in data and re.search(_LINE_START + re.escape(old), data):
        return True
    as_it_was = (hunk.above + hunk.old + hunk.below).encode()
    if hunk.below.strip():
        return as_it_was in data
    return bool(as_it_was.strip()) and data.rstrip().endswith(as_it_was.rstrip())


def _refusal(run: Run, edit: Edit, hunks: tuple[Hunk, ...]) -> StrataError:
    # Where the run only added lines, as to the archive, the text worth showing is what it took from other notes.
    saved = "".join(hunk.old for hunk in hunks) or "".join(hunk.old for other in run.edits for hunk in other.hunks)
    shown = f" The saved text:\n\n{redact(saved).rstrip()}" if saved.strip() else ""
    return StrataError(
        f"Run {run.id} cannot be undone, because {edit.path} has changed where the run edited it. "
        f"Nothing was changed.{shown}"
    )

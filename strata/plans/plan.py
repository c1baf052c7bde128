"""The steps of a run, each checked as it is added, and the vault as they would leave it."""

import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from strata.markdown.exposure import hidden_lines, published_lines
from strata.markdown.second_opinion import loses_text, objection
from strata.model import limits
from strata.model.change import Action, Care, Change, Splice, Step, in_order
from strata.model.errors import EditRefusedError, GuardedError, NotWritableError
from strata.model.finding import Code, Finding, Severity
from strata.model.note import Entry, Note
from strata.model.suggestion import Suggestion
from strata.vault.modes import is_open_to
from strata.vault.snapshot import Snapshot

IsBusy = Callable[[str], bool]

_Job = TypeVar("_Job")
_MOST_BATCHES = 8


def never_busy(path: str) -> bool:
    return False


class Plan:
    def __init__(self, vault: Snapshot, is_busy: IsBusy = never_busy, *, minds_the_guard: bool = True) -> None:
        """A plan that does not mind OpenClaw's guard shows what would be done, and is not to be written."""
        self._minds_the_guard = minds_the_guard
        self.start = vault
        self.vault = vault
        """As the steps so far would leave it. Each job plans against this, so no two can collide."""
        self.steps: list[Step] = []
        self.findings: list[Finding] = []
        self.deferred: list[str] = []
        self.used: list[Entry] = []
        """Entries that were touched or recalled."""
        self.sighted: list[Entry] = []
        """Entries that get a verdict or a hold, which must outlast a rewording."""
        self.held: list[str] = []
        """The ids of the entries and suggestions that an undo asks Strata to leave alone."""
        self.spared: list[str] = []
        """The entries and the journals' passages that it takes back, which the autopilot then leaves alone."""
        self.applied: dict[Action, Suggestion] = {}
        """The suggestions that it carries out unasked, each by its action."""
        self.released: list[str] = []
        """The ids of the anchors that go on purpose."""
        self.hints: dict[str, str] = {}
        """When to read each page that it makes, by its path."""
        self.undoes = ""
        """The id of the run that it takes back."""
        self.waiting = ""
        """The note that holds, as a diff, what it leaves undone because of OpenClaw's guard."""
        self.is_busy = is_busy

    @property
    def actions(self) -> tuple[Action, ...]:
        return tuple(action for step in self.steps for action in step.actions)

    @property
    def paths(self) -> set[str]:
        """The files that it changes."""
        return {change.path for step in self.steps for change in step.changes}

    @property
    def is_empty(self) -> bool:
        return not (self.steps or self.used or self.released)

    def add(self, changes: Iterable[Change | None], actions: Iterable[Action] = ()) -> None:
        """Adds one step, or raises EditRefusedError and adds nothing."""
        vault, effective = self.vault, []
        for change in changes:
            if change and change.after != change.before:
                if self._minds_the_guard and vault.is_guarded(change.path):
                    raise GuardedError(change.path)
                if change.before is not None and (cause := _why_not_writable(vault, change)):
                    raise NotWritableError(change.path, cause)
                if cause := _obstacle(vault, change):
                    raise EditRefusedError(change.path, cause)
                vault = vault.after([change])
                effective.append(change)
        if effective:
            self.steps.append(Step(tuple(effective), tuple(actions)))
            self.vault = vault

    def is_only_output(self, path: str) -> bool:
        return all(change.care is Care.OUTPUT for step in self.steps for change in step.changes if change.path == path)

    def may_edit(self, paths: Iterable[str]) -> bool:
        """False if one of these notes is guarded, or is busy, which is then reported."""
        existing = sorted(filter(self.vault.exists, paths))
        busy = list(filter(self.is_busy, existing))
        for path in busy:
            self.defer(path)
        return not busy and not (self._minds_the_guard and any(map(self.vault.is_guarded, existing)))

    def tell(self, *actions: Action) -> None:
        """Records what was done without changing a note."""
        self.steps.append(Step((), actions))

    def attempt(self, changes: Iterable[Change | None], actions: Iterable[Action] = ()) -> bool:
        """For unattended work: a note that is busy or unsafe to edit is reported, and the run goes on."""
        step = [change for change in changes if change and change.after != change.before]
        if busy := [change.path for change in step if change.care is Care.NOTE and self.is_busy(change.path)]:
            self.defer(busy[0])
            return False
        with self.reporting_refusals():
            self.add(step, actions)
            return True
        return False

    def attempt_in_batches(self, jobs: Sequence[_Job], step_for: Callable[[Sequence[_Job]], Step]) -> None:
        """For jobs that all change one note, such as the archive, which a step each would write ever longer.

        A few jobs get a step each. A batch that fails is split, here or in the next attempt, so no job stops another.
        """
        size = math.ceil(len(jobs) / _MOST_BATCHES)
        for first in range(0, len(jobs), size or 1):
            batch, is_added = jobs[first : first + size], False
            with self.reporting_refusals():
                step = step_for(batch)
                is_added = self.attempt(step.changes, step.actions)
            if not is_added and len(batch) > 1:
                self.attempt_in_batches(batch, step_for)

    @contextmanager
    def reporting_refusals(self) -> Iterator[None]:
        try:
            yield
        except GuardedError:
            # The note in which such edits wait has one finding for them all.
            pass
        except EditRefusedError as error:
            self.refuse(error.path, error.cause)

    def defer(self, path: str) -> None:
        if path not in self.deferred:
            self.deferred.append(path)
            message = "It was being edited, so Strata's changes to it are deferred until the editing stops."
            self.findings.append(Finding(Code.EDIT_DEFERRED, path, message, severity=Severity.INFO))

    def refuse(self, path: str, cause: str, line: int | None = None) -> None:
        finding = Finding(Code.EDIT_REFUSED, path, f"It was not edited: {cause}.", line)
        # A conflict has a finding of its own.
        if finding not in self.findings and not _is_conflicted(self.vault, path):
            self.findings.append(finding)


def edit(note: Note, *splices: Splice, destination: str = "") -> Change:
    return Change(note.path, note.data, in_order(splices), destination=destination)


def is_writable(vault: Snapshot, path: str) -> bool:
    change = Change(path, vault.note(path).data, ())
    return not vault.is_guarded(path) and not _why_not_writable(vault, change)


def objection_to(vault: Snapshot, change: Change) -> str:
    """Why an edit of a user's note would change more than it names, or nothing."""
    is_divided = vault.note(change.path).is_to_be_divided
    return _change_of_privacy(vault, change) or objection(change.base, change.splices, is_divided=is_divided)


def _obstacle(vault: Snapshot, change: Change) -> str:
    """Why the change must not be made, or nothing."""
    if change.care is not Care.OUTPUT and len(change.after or b"") > limits.NOTE_BYTES:
        return f"it would grow past {limits.NOTE_BYTES // limits.MB} MB"
    if change.before is None:
        return ""
    if change.care is Care.OUTPUT:
        return ""
    if change.care is Care.RECORD:
        return _change_of_privacy(vault, change)
    if loses_text(change.before, change.splices, b"\n".join(vault.note(path).data for path in change.destinations)):
        return "text would be removed that is kept nowhere else"
    return objection_to(vault, change)


def _why_not_writable(vault: Snapshot, change: Change) -> str:
    note = vault.note(change.path)
    if note.readable and not note.is_intact:
        return "it has a byte that is not UTF-8, which would be lost (save it again as UTF-8)"
    # Strata's own notes are closed as they are written. The mode of the owner's is the owner's to set.
    if not note.outline.generated and is_open_to(vault, note.path, change.closed):
        return "more users can read it than the note that the text comes from (give both one mode, with chmod)"
    if change.care is Care.OUTPUT:
        return ""
    if not note.readable:
        return "it cannot be read"
    if _is_conflicted(vault, note.path):
        return "it has an unresolved conflict"
    return "it is read-only" if _is_read_only(vault, note.path) else ""


def _change_of_privacy(vault: Snapshot, change: Change) -> str:
    """Whatever a planner meant to do, the text that it leaves must stay as private, or as public, as it was."""
    before = vault.note(change.path)
    may_matter = before.private or any(b"private" in splice.new.lower() for splice in change.splices)
    if change.delete or before.outline.generated or not may_matter:
        return ""
    after = vault.after([change]).note(change.path)
    if lines := published_lines(before, after, change.splices):
        return f"line {lines[0]} would no longer be private (give it a #private of its own first)"
    if change.care is Care.NOTE and (lines := hidden_lines(before, after, change.splices)):
        return f"line {lines[0]} would become private (put a heading above it first)"
    return ""


def _is_conflicted(vault: Snapshot, path: str) -> bool:
    problems = vault.note(path).outline.problems if vault.exists(path) else ()
    return path in vault.disk.conflict_copies or any(problem.code is Code.NOTE_CONFLICTED for problem in problems)


def _is_read_only(vault: Snapshot, path: str) -> bool:
    try:
        return not os.stat(vault.root / path).st_mode & 0o222
    except OSError:
        return False

"""A run: its intent is recorded, its steps are made, and it goes into history. After a crash it is taken up again."""

import secrets
from collections.abc import Sequence
from datetime import date, datetime
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from strata.model.change import Care, Change, Step
from strata.model.errors import explain
from strata.records.formats import read_record
from strata.records.history import FOLDER, RUNS, STATES, History
from strata.records.intent import Intent
from strata.records.runs import Run
from strata.records.state import State
from strata.vault.trust_record import TrustRecord
from strata.writer import files
from strata.writer.displaced import Slot, tend_displaced
from strata.writer.edits import edit_of
from strata.writer.host_lock import hosts_lock
from strata.writer.local import LOCAL, intent_file, local_folder, set_aside, store
from strata.writer.swap import StaleError, require_as_planned, swap


class Failure(NamedTuple):
    path: str
    error: OSError | None
    """None if the file had changed since the plan."""

    def __str__(self) -> str:
        if self.error:
            return f"{self.path} could not be written: {self.error.strerror or explain(self.error)}."
        return f"{self.path} kept changing while it was being edited."


class Writer:
    """Use it only while holding the lock."""

    def __init__(self, root: Path, run: Run) -> None:
        self._root = root
        self._batch = 0
        self._creations: list[Slot] = []
        self._undoable: list[Change] = []
        self.run = run
        self.edits_guarded_notes = False
        self.salvaged = False
        """Whether another program's late write was saved, so that the vault differs from the plan."""

    @classmethod
    def begin(cls, root: Path, command: str, now: datetime) -> "Writer":
        name = f"{History(root).last_number + 1}-{secrets.token_hex(2)}"
        return cls(root, Run(id=name, command=command, day=now.date(), started=now))

    def record(self, **fields: Any) -> None:
        self.run = replace(self.run, **fields)

    def apply(self, steps: Sequence[Step], last_user_edits: dict[str, date], *, last: bool = True) -> list[Failure]:
        if not steps:
            return []
        self._batch += 1
        intent = Intent(
            run=self.run,
            batch=self._batch,
            steps=tuple(steps),
            last_user_edits=last_user_edits,
            completes_the_run=last,
            edits_guarded_notes=self.edits_guarded_notes,
        )
        store(intent_file(self._root), intent)
        return self.carry_out(intent)

    def carry_out(self, intent: Intent) -> list[Failure]:
        """Makes each step that is not made yet. One that fails does not stop the others."""
        failures = []
        edits, actions = list(self.run.edits), list(self.run.actions)
        # OpenClaw's agent may have first written a note since the plan was made, which a crash can make long ago.
        guard = None if intent.edits_guarded_notes else TrustRecord(self._root)
        for number, step in enumerate(intent.steps):
            made, failure = self._make(step, f"{self.run.id}-{intent.batch}-{number}", guard)
            undoable = [change for change in made if change.care is not Care.OUTPUT]
            self._undoable += undoable
            edits += [edit_of(change, intent.last_user_edits.get(change.path)) for change in undoable]
            # Of a step that was made in part, what did leave a note is told all the same.
            left = {change.path for change in made if change.destination}
            actions += [action for action in step.actions if len(made) == len(step.changes) or action.path in left]
            if failure:
                failures.append(failure)
        self.record(edits=tuple(edits), actions=tuple(actions))
        return failures

    def roll_back(self) -> bool:
        """Takes back the part of a plan that was made, so that a new plan can start from nothing. False if it fails."""
        inverse = Step(tuple(change.inverse() for change in reversed(self._undoable)))
        if self._undoable and self.apply([inverse], {}, last=False):
            return False
        self._undoable = []
        self.record(edits=(), actions=())
        return True

    def finish(self, *, finished: bool, state: State | None = None) -> Run:
        self.record(finished=finished)
        if state:
            store(self._root / STATES / f"{self.run.id}.json", replace(state, run=self.run.number))
        store(self._root / RUNS / f"{self.run.id}.json", self.run)
        self.abandon()
        return self.run

    def abandon(self) -> None:
        """Ends the run without a record, as when it changed nothing."""
        files.remove(intent_file(self._root))
        # A new file displaced nothing. Its slot only told recovery that it was made.
        for slot in self._creations:
            slot.discard()

    def _make(self, step: Step, name: str, guard: TrustRecord | None) -> tuple[list[Change], Failure | None]:
        records = [Slot.record_named(self._root, f"{name}-{number}") for number in range(len(step.changes))]
        made: list[Change] = []
        path = ""
        try:
            # A step with several files is not begun if one of them has already changed.
            first_changes = {change.path: change for change in reversed(step.changes)}
            if len(first_changes) > 1 and not records[0].exists():
                for path in first_changes:
                    require_as_planned(self._root, first_changes[path])
            for change, record in zip(step.changes, records, strict=True):
                path = change.path
                with hosts_lock(self._root, change):
                    slot = Slot.load(self._root, record)
                    if not (slot and slot.was_exchanged()):
                        if guard and guard.guards(path):
                            raise StaleError
                        slot = swap(self._root, change, record, self.run.day)
                    made.append(change)
                    if change.before is None:
                        self._creations.append(slot)
                    self.salvaged |= slot.salvage(self.run.day)
        except StaleError:
            return made, Failure(path, None)
        except OSError as error:
            slot = Slot.load(self._root, records[len(made)]) if len(made) < len(records) else None
            if slot and slot.was_exchanged():
                made.append(step.changes[len(made)])
            return made, Failure(path, error)
        return made, None


def recover(root: Path, today: date) -> None:
    """Finishes the steps of a run that was cut short, and takes back what others wrote to displaced files."""
    file = intent_file(root)
    intent = read_record(file, Intent)
    if not intent:
        set_aside(file)
    elif (root / RUNS / f"{intent.run.id}.json").exists():
        files.remove(file)
    else:
        writer = Writer(root, intent.run)
        failures = writer.carry_out(intent)
        writer.finish(finished=intent.completes_the_run and not failures)
    tend_displaced(root, today)
    for folder in (root / FOLDER, local_folder(root), local_folder(root) / "displaced", root / RUNS, root / STATES):
        for leftover in folder.glob(".*.strata-new"):
            files.remove(leftover)


def record_uses(root: Path, names: Sequence[str], now: datetime) -> None:
    """Without the lock. The record has ids and no words, so no run or erasure that is under way can be upset by it."""
    run = replace(Writer.begin(root, "recall", now).run, used=tuple(names), finished=True)
    # It is staged where recovery does not sweep.
    store(root / RUNS / f"{run.id}.json", run, staging=root / LOCAL)

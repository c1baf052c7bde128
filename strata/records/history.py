"""Reads `.strata/`: the runs, and what the last `maintain` saw."""

import os
import re
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from strata.records.formats import Record, read_record
from strata.records.runs import Run
from strata.records.state import State
from strata.vault.disk import Disk
from strata.vault.snapshot import Snapshot, remembered

FOLDER = ".strata"
RUNS = f"{FOLDER}/runs"
STATES = f"{FOLDER}/state"

_Record = TypeVar("_Record", bound=Record)
_NAME = re.compile(r"(\d+)-[0-9a-f]+\.json")


class History:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._damaged: list[str] = []

    def files(self, folder: str) -> list[str]:
        """Oldest first. Runs are numbered, not timed, so a wrong clock cannot reorder them."""
        names = os.listdir(self._root / folder) if (self._root / folder).is_dir() else []
        numbered = [(int(found[1]), name) for name in names if (found := _NAME.fullmatch(name))]
        return [f"{folder}/{name}" for _, name in sorted(numbered)]

    @property
    def last_number(self) -> int:
        latest = [*self.files(RUNS)[-1:], *self.files(STATES)[-1:]]
        return max((int(Path(path).name.partition("-")[0]) for path in latest), default=0)

    @cached_property
    def runs(self) -> list[Run]:
        return list(self._read(self.files(RUNS), Run))

    @cached_property
    def state(self) -> State:
        return next(self._read(self.files(STATES)[::-1], State), State())

    @property
    def runs_since_the_state(self) -> list[Run]:
        return [run for run in self.runs if run.number > self.state.run]

    def quoted_texts(self) -> Iterator[str]:
        """All the words of notes that it keeps."""
        for state in self._read(self.files(STATES), State):
            yield from (lifetime.seen.text for lifetime in state.lifetimes)
            yield from (anchor.source for anchor in state.anchors)
        for run in self.runs:
            yield from (seen.text for seen in run.sightings)
            yield from (hunk.above + hunk.old + hunk.new + hunk.below for edit in run.edits for hunk in edit.hunks)

    def damaged_files(self) -> list[str]:
        """Reads the runs and the state, and so refuses a newer format."""
        _ = self.runs, self.state
        return self._damaged

    @cached_property
    def undone(self) -> set[str]:
        undone: set[str] = set()
        for run in reversed(self.runs):
            if run.undoes and run.finished and run.id not in undone:
                undone.add(run.undoes)
        return undone

    def held(self, today: date, days: int) -> dict[str, date]:
        """What an undo brought back, and the last day on which it is left alone."""
        holds = {name: run.day + timedelta(days) for run in self.runs if run.id not in self.undone for name in run.held}
        return {name: until for name, until in holds.items() if today <= until}

    @cached_property
    def spared(self) -> set[str]:
        """All that an undo or a restore ever took back. The state keeps it once those runs are pruned."""
        return {*self.state.spared, *(name for run in self.runs for name in (*run.held, *run.spared))}

    def _read(self, paths: list[str], kind: type[_Record]) -> Iterator[_Record]:
        for path in paths:
            if record := read_record(self._root / path, kind):
                yield record
            elif (self._root / path).exists() and path not in self._damaged:
                self._damaged.append(path)


def history_of(vault: Snapshot) -> History:
    return _history_on(vault.disk)


@remembered
def _history_on(disk: Disk) -> History:
    return History(disk.root)

"""Reads `.strata/`: the runs, and what the last `maintain` saw."""

import os
import re
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import msgspec

from strata.model.errors import NewerFormatError
from strata.model.history import Run, State
from strata.model.limits import FORMAT

FOLDER = ".strata"
RUNS = f"{FOLDER}/runs"
STATES = f"{FOLDER}/state"

_Record = TypeVar("_Record", bound=msgspec.Struct)
_NAME = re.compile(r"(\d+)-[0-9a-f]+\.json")


class _Versioned(msgspec.Struct):
    version: int


def read_record(file: Path, schema: type[_Record]) -> _Record | None:
    """A stored record, or None if it is damaged. One in a newer format is refused."""
    try:
        data = file.read_bytes() if file.is_file() else b""
        version = msgspec.json.decode(data, type=_Versioned).version
        if version > FORMAT:
            raise NewerFormatError(str(file), version)
        return msgspec.json.decode(data, type=schema)
    except (msgspec.DecodeError, UnicodeDecodeError, FileNotFoundError):
        return None


class History:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.damaged: list[str] = []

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

    @cached_property
    def undone(self) -> set[str]:
        undone: set[str] = set()
        for run in reversed(self.runs):
            if run.undoes and run.finished and run.id not in undone:
                undone.add(run.undoes)
        return undone

    @cached_property
    def uses(self) -> dict[str, set[date]]:
        """The days on which each entry was touched or recalled."""
        uses = {entry: set(days) for entry, days in self.state.uses.items()}
        for run in self.runs:
            for entry in run.used:
                uses.setdefault(entry, set()).add(run.day)
        return uses

    def held(self, today: date, days: int) -> dict[str, date]:
        """What an undo brought back, and the last day on which it is left alone."""
        holds = {name: run.day + timedelta(days) for run in self.runs if run.id not in self.undone for name in run.held}
        return {name: until for name, until in holds.items() if today <= until}

    def _read(self, paths: list[str], schema: type[_Record]) -> Iterator[_Record]:
        for path in paths:
            if record := read_record(self._root / path, schema):
                yield record
            elif (self._root / path).exists():
                self.damaged.append(path)

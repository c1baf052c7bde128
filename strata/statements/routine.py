"""How usual a line is among the journals around it. What they say day after day means nothing."""

import math
from bisect import bisect_left
from collections import Counter
from datetime import date
from typing import NamedTuple

from strata.model.statement import Statement
from strata.statements.scores import Features
from strata.statements.store import statements_in
from strata.vault.snapshot import Snapshot, remembered

_DAYS_AROUND = 10
"""Days with a journal, on each side. A year and a month of journals are then scored alike."""
_DAYS_OF_ROUTINE = 15
_FEWEST_DAYS = 5
_SHARE_OF_DAYS = 0.25


class _Day(NamedTuple):
    shapes: Counter[int]
    headings: Counter[int]


class Routine:
    def __init__(self, vault: Snapshot) -> None:
        self._vault = vault
        self._dates = [day for day in vault.journals if day <= vault.today]
        self._days: dict[date, _Day] = {}

    def features(self, statement: Statement) -> Features:
        """How often its like, and the like of its heading, is written on the days around it."""
        around, worth = self._around(statement, _DAYS_AROUND), statement.worth
        lines = sum(day.shapes[worth.shape] for day in around)
        headings = sum(day.headings[worth.heading] for day in around) if worth.section else 0
        return {"days.same_line": math.log(max(1, lines)), "days.same_heading": math.log(max(1, headings))}

    def includes(self, statement: Statement) -> bool:
        """True if its like is written on five days, and on a quarter of those around it."""
        around = self._around(statement, _DAYS_OF_ROUTINE)
        days = sum(statement.worth.shape in day.shapes for day in around)
        return days >= max(_FEWEST_DAYS, _SHARE_OF_DAYS * len(around))

    def _around(self, statement: Statement, days: int) -> list[_Day]:
        position = bisect_left(self._dates, statement.day or date.max)
        return list(map(self._day, self._dates[max(0, position - days) : position + days + 1]))

    def _day(self, day: date) -> _Day:
        if day not in self._days:
            notes = statements_in(self._vault, self._vault.journals[day]).values()
            worths = [[statement.worth for statement in note] for note in notes]
            sections = ({worth.section: worth.heading for worth in note} for note in worths)
            self._days[day] = _Day(
                shapes=Counter(worth.shape for note in worths for worth in note),
                headings=Counter(heading for note in sections for heading in note.values()),
            )
        return self._days[day]


@remembered
def routine_of(vault: Snapshot) -> Routine:
    return Routine(vault)

"""A row of the index, as a search reads it back."""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

Scores = dict[int, float]
"""By the row's number, which counts up through each note."""


class Found(NamedTuple):
    number: int
    id: str
    path: str
    line: int
    text: str
    stratum: str
    day: str
    project: str
    status: str
    section: int
    trail: str
    code: str
    lead_in: int
    is_private: bool
    is_dated: bool
    tells_of_a_change: bool
    has_subject: bool

    @property
    def is_a_memory(self) -> bool:
        return self.stratum in ("L1", "L2", "L3", "archive")


def rows_numbered(database: sqlite3.Connection, numbers: Iterable[int]) -> list[Found]:
    sql = f"SELECT {', '.join(Found._fields)} FROM entries WHERE number IN ({','.join(map(str, numbers))})"
    return list(map(Found._make, database.execute(sql)))

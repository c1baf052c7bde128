"""What each worksheet showed, until its answer comes, and what goes back to the model on the next.

It is a cache: if it is lost, the same news is only shown again.
"""

import sqlite3
from typing import TypeVar

import msgspec

from strata.memory.private_copies import notes_with_marks
from strata.memory.visibility import View
from strata.model.change import digest_of
from strata.records.archive import withdrawn
from strata.records.proposal import Citation, Target
from strata.vault import cache
from strata.vault.locate import cache_folder
from strata.vault.snapshot import Snapshot

_SCHEMA = "CREATE TABLE IF NOT EXISTS sheets (token TEXT PRIMARY KEY, sheet BLOB)"
_MOST_KEPT = 50

_Stored = TypeVar("_Stored")


class Sheet(msgspec.Struct, frozen=True):
    keys: list[str] = []
    """Those of all the lines that it showed or passed over."""
    left_some: bool = False
    entries: dict[str, Target] = {}
    lines: dict[str, Citation] = {}
    """What its short names stand for, in the order in which it showed them."""
    is_a_second_try: bool = False
    """It brought something back to the model."""


class Returned(msgspec.Struct, frozen=True, omit_defaults=True):
    """A proposal that the model may mend."""

    proposal: object
    cause: str
    lines: dict[str, str] = {}
    """What it cited and named, by names that hold on any worksheet."""


class Feedback(msgspec.Struct, frozen=True):
    dropped: list[Returned] = []
    wanted: list[str] = []
    """The paths of the pages that the model asked to see."""
    is_over_budget: bool = False

    def __bool__(self) -> bool:
        return bool(self.dropped or self.wanted or self.is_over_budget)


def keep_sheet(view: View, token: str, sheet: Sheet) -> None:
    _keep(view, [token, f"latest of {view.audience.project}"], sheet)


def sheet_called(view: View, token: str) -> Sheet | None:
    return _find(view, token.strip(), Sheet)


def latest_sheet(view: View) -> Sheet | None:
    return _find(view, f"latest of {view.audience.project}", Sheet)


def keep_feedback(view: View, feedback: Feedback) -> None:
    _keep(view, [f"feedback for {view.audience.project}"], (_what_is_hidden(view.vault), feedback))


def feedback_for(view: View) -> Feedback:
    """Nothing if anything may have been hidden since, which it could quote."""
    hidden, feedback = _find(view, f"feedback for {view.audience.project}", tuple[str, Feedback]) or ("", Feedback())
    return feedback if feedback and hidden == _what_is_hidden(view.vault) else Feedback()


def _what_is_hidden(vault: Snapshot) -> str:
    """A digest that changes when something is withdrawn, marked private or distrusted."""
    withdrawals = [record.id for record in withdrawn(vault)]
    return digest_of(repr((notes_with_marks(vault), withdrawals, sorted(vault.disk.untrusted))).encode())


def _keep(view: View, names: list[str], value: object) -> None:
    def keep(database: sqlite3.Connection) -> None:
        rows = [(name, msgspec.json.encode(value)) for name in names]
        database.executemany("INSERT OR REPLACE INTO sheets VALUES (?, ?)", rows)
        database.execute(
            "DELETE FROM sheets WHERE rowid NOT IN (SELECT rowid FROM sheets ORDER BY rowid DESC LIMIT ?)", [_MOST_KEPT]
        )

    cache.using(cache_folder(view.vault.root) / "sheets.db", _SCHEMA, keep)


def _find(view: View, name: str, kind: type[_Stored]) -> _Stored | None:
    def find(database: sqlite3.Connection) -> _Stored | None:
        row = database.execute("SELECT sheet FROM sheets WHERE token = ?", [name]).fetchone()
        return msgspec.json.decode(row[0], type=kind) if row else None

    return cache.using(cache_folder(view.vault.root) / "sheets.db", _SCHEMA, find)

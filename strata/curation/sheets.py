"""What each worksheet asked, until its answer comes. If that is lost, the questions are only asked again."""

import sqlite3
from pathlib import Path

import msgspec

from strata.vault import cache
from strata.vault.locate import cache_folder

_SCHEMA = "CREATE TABLE IF NOT EXISTS sheets (token TEXT PRIMARY KEY, sheet BLOB)"
_MOST_KEPT = 50


class Sheet(msgspec.Struct, frozen=True):
    keys: list[str]
    left_some: bool


def keep_sheet(root: Path, token: str, sheet: Sheet) -> None:
    def keep(database: sqlite3.Connection) -> None:
        database.execute("INSERT OR REPLACE INTO sheets VALUES (?, ?)", (token, msgspec.msgpack.encode(sheet)))
        database.execute("DELETE FROM sheets WHERE rowid <= (SELECT max(rowid) FROM sheets) - ?", (_MOST_KEPT,))

    cache.using(cache_folder(root) / "sheets.db", _SCHEMA, keep)


def sheet_called(root: Path, token: str) -> Sheet | None:
    def find(database: sqlite3.Connection) -> Sheet | None:
        row = database.execute("SELECT sheet FROM sheets WHERE token = ?", (token.strip(),)).fetchone()
        return msgspec.msgpack.decode(row[0], type=Sheet) if row else None

    return cache.using(cache_folder(root) / "sheets.db", _SCHEMA, find)

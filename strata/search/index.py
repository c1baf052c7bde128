"""The search index: a row for each entry, brought up to date before every search, and read back as `Found`."""

import sqlite3
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar
from zlib import crc32

from strata.vault import cache
from strata.vault.batches import in_batches
from strata.vault.layout import Role
from strata.vault.locate import cache_folder
from strata.vault.snapshot import Snapshot

_Result = TypeVar("_Result")

_GAP_BETWEEN_NOTES = 3
"""In row numbers, so that the rows of two notes are never neighbours."""
_NOTES_IN_A_BATCH = 50
_NOTES_WORTH_MORE_CORES = 300

_SCHEMA = """
    CREATE TABLE IF NOT EXISTS vault (fingerprint TEXT);
    CREATE TABLE IF NOT EXISTS notes (path TEXT PRIMARY KEY, stamp TEXT, first INT, last INT);
    CREATE TABLE IF NOT EXISTS linked (path TEXT PRIMARY KEY, names TEXT);
    CREATE TABLE IF NOT EXISTS entries (
        number INTEGER PRIMARY KEY, path TEXT, line INT, text TEXT, stratum TEXT, day TEXT, project TEXT, status TEXT,
        is_private INT, id TEXT, block_id TEXT, tags TEXT, section INT, trail TEXT, code TEXT, lead_in INT,
        replaces TEXT, size INT, has_subject INT, is_decision INT,
        is_procedure INT, is_of_a_conversation INT, vector BLOB
    );
    CREATE TABLE IF NOT EXISTS names (path TEXT, name TEXT, PRIMARY KEY (path, name)) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS entries_that_replace ON entries (replaces) WHERE replaces != '';
    CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (text, context, tokenize = ascii, columnsize = 0);
    INSERT INTO words (words, rank) VALUES ('automerge', 16);
    CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab (words, row)
"""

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
    has_subject: bool
    is_of_a_conversation: bool
    is_named: bool = False
    """The query names its note, or one that is linked with it."""

    @property
    def is_a_memory(self) -> bool:
        return self.stratum in ("L1", "L2", "L3", "archive")


def with_index(vault: Snapshot, work: Callable[[sqlite3.Connection], _Result]) -> _Result:
    """Does the work on the index, once that has every note as it is now."""

    def update_and_work(database: sqlite3.Connection) -> _Result:
        _bring_up_to_date(vault, database)
        return work(database)

    return cache.using(cache_folder(vault.root) / "search.db", _SCHEMA, update_and_work)


def rows_numbered(database: sqlite3.Connection, numbers: Iterable[int]) -> list[Found]:
    sql = f"SELECT {', '.join(Found._fields[:-1])} FROM entries WHERE number IN ({','.join(map(str, numbers))})"
    return [Found(*row) for row in database.execute(sql)]


def _bring_up_to_date(vault: Snapshot, database: sqlite3.Connection) -> None:
    fingerprint = vault.disk.fingerprint
    if fingerprint and database.execute("SELECT 1 FROM vault WHERE fingerprint = ?", [fingerprint]).fetchone():
        return
    database.execute("BEGIN IMMEDIATE")
    stamps = _stamps(vault)
    for path, stamp, *numbers in database.execute("SELECT * FROM notes").fetchall():
        if stamp and stamps.get(path) == stamp:
            del stamps[path]
        else:
            database.execute("DELETE FROM words WHERE rowid BETWEEN ? AND ?", numbers)
            database.execute("DELETE FROM entries WHERE number BETWEEN ? AND ?", numbers)
            for table in ("names", "linked", "notes"):
                database.execute(f"DELETE FROM {table} WHERE path = ?", [path])
    if stamps:
        _add_notes(vault, database, stamps)
    database.execute("DELETE FROM vault")
    database.execute("INSERT INTO vault VALUES (?)", [fingerprint])
    database.commit()


def _stamps(vault: Snapshot) -> dict[str, str]:
    """A stamp for each note to index. It changes with the note, its role or the list of projects."""
    layout, projects = vault.layout, crc32(repr((vault.projects, vault.aliases)).encode())
    stamps = {}
    for path, stamp in vault.disk.stamp_keys.items():
        role = layout.role(path)
        if role not in (Role.TARGET_ONLY, Role.SECOND_NAME) and path.lower().endswith(".md"):
            belongs = vault.project_at(path) if role is Role.OTHER else projects
            day = layout.day_of(path) if role is Role.JOURNAL else None
            stamps[path] = f"{stamp} {role} {day} {belongs}" if stamp else ""
    return stamps


def _add_notes(vault: Snapshot, database: sqlite3.Connection, stamps: dict[str, str]) -> None:
    # With a warm index nothing is parsed, and the parser is not loaded.
    from strata.search.rows import Row, indexed

    def read(paths: list[str]) -> list[tuple[str, list[str], str, list[tuple[object, ...]]]]:
        notes = ((path, *indexed(vault, path)) for path in paths)
        return [(path, names, linked, list(map(tuple, rows))) for path, names, linked, rows in notes]

    columns = Row._fields[: Row._fields.index("terms")]
    [(last,)] = database.execute("SELECT coalesce(max(last), 0) FROM notes")
    notes = in_batches(read, list(stamps), size=_NOTES_IN_A_BATCH, on_all_cores=len(stamps) >= _NOTES_WORTH_MORE_CORES)
    for done, (path, names, linked, rows) in enumerate(notes, 1):
        first, last = last + _GAP_BETWEEN_NOTES, last + _GAP_BETWEEN_NOTES + len(rows)
        database.execute("INSERT INTO notes VALUES (?, ?, ?, ?)", [path, stamps[path], first, last])
        entries = [(number, *row[: len(columns)]) for number, row in enumerate(rows, first)]
        database.executemany(
            f"INSERT INTO entries (number, {', '.join(columns)}) VALUES (?{', ?' * len(columns)})", entries
        )
        database.executemany("INSERT INTO names VALUES (?, ?)", [(path, name) for name in names])
        database.execute("INSERT INTO linked VALUES (?, ?)", [path, linked])
        words = [(number, *row[len(columns) :]) for number, row in enumerate(rows, first)]
        database.executemany("INSERT INTO words (rowid, text, context) VALUES (?, ?, ?)", words)
        if done % _NOTES_IN_A_BATCH == 0 or done == len(stamps):
            vault.disk.progress(done, len(stamps))

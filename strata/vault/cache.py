"""A disposable SQLite database. Whatever is wrong with it, the work gets done."""

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import TypeVar
from zlib import crc32

import msgspec

from strata.vault.scan import CTIME, NO_STAMP, Stamp

# Raise this with any change to what is cached, or to how a note is read.
_VERSION = 14

_PAGE_BYTES = 16_384
"""An answer can fill hundreds of pages of the usual size, and each is a system call."""
_SECOND_NS = 1_000_000_000
_FINE_TICK_NS = 20_000_000
_COARSE_TICK_NS = 2 * _SECOND_NS
"""Of a file system that keeps whole seconds only. FAT keeps every second one."""
_ANSWERS = "CREATE TABLE IF NOT EXISTS answers (question TEXT PRIMARY KEY, checksum INT, answer BLOB)"
_Result = TypeVar("_Result")


def using(file: Path, schema: str, work: Callable[[sqlite3.Connection], _Result]) -> _Result:
    """Do the work on the cache; if that is damaged, on a new one; failing that, in memory."""
    for _ in range(2):
        try:
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            return _run(file, schema, work)
        except (sqlite3.Error, msgspec.DecodeError, OSError) as error:
            if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY:
                break
            with suppress(OSError):
                file.unlink()
    return _run(":memory:", schema, work)


def updated(file: Path, question: str, kind: type[_Result], update: Callable[[_Result | None], _Result]) -> _Result:
    """Gives `update` the stored answer to the question, if there is one. Stores and returns what it makes of that."""

    def read_and_update(database: sqlite3.Connection) -> _Result:
        rows = database.execute("SELECT checksum, answer FROM answers WHERE question = ?", [question])
        intact = [blob for checksum, blob in rows if isinstance(blob, bytes) and crc32(blob) == checksum]
        stored = msgspec.msgpack.decode(intact[0], type=kind) if intact else None
        if (answer := update(stored)) is not stored:
            blob = msgspec.msgpack.encode(answer)
            database.execute("INSERT OR REPLACE INTO answers VALUES (?, ?, ?)", [question, crc32(blob), blob])
        return answer

    return using(file, _ANSWERS, read_and_update)


def stamp_key(stamp: Stamp, scanned_ns: int) -> str:
    """The stamp as it is stored, or nothing if the file could still change within the same clock tick."""
    changed_ns = stamp[CTIME]
    tick_ns = _FINE_TICK_NS if changed_ns % _SECOND_NS else _COARSE_TICK_NS
    return "" if stamp == NO_STAMP or abs(scanned_ns - changed_ns) < tick_ns else str(hash(stamp))


def _run(file: Path | str, schema: str, work: Callable[[sqlite3.Connection], _Result]) -> _Result:
    with closing(sqlite3.connect(file, timeout=2)) as database, database:
        database.execute("PRAGMA synchronous = OFF")
        version = database.execute("PRAGMA user_version").fetchone()[0]
        if version == 0:
            database.execute(f"PRAGMA page_size = {_PAGE_BYTES}")
            database.executescript(f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version = {_version()}; COMMIT")
        elif version != _version():
            raise sqlite3.DatabaseError("written by another release, or with other signals")
        return work(database)


@cache
def _version() -> int:
    """Changes with `_VERSION`, and with any edit of the signals, word lists and weights by which notes are read."""
    package = Path(__file__).parent.parent
    checksum = _VERSION
    for file in sorted([*package.glob("language/*/*.toml"), *package.glob("*/*.json")]):
        checksum = crc32(file.read_bytes(), checksum)
    # SQLite keeps 31 bits and a sign, and 0 marks a new database.
    return checksum >> 1 or 1

"""The statements of any notes, read once and cached by note."""

import sqlite3
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from itertools import chain
from zlib import crc32

import msgspec

from strata.language.signals import prepare_for_many_texts
from strata.memory.owner import owners_names
from strata.model.note import Entry, Note
from strata.model.statement import Statement
from strata.vault import cache
from strata.vault.batches import in_batches
from strata.vault.disk import Disk
from strata.vault.layout import Role
from strata.vault.locate import cache_folder
from strata.vault.snapshot import Snapshot, remembered

_SCHEMA = """
    CREATE TABLE IF NOT EXISTS statements (path TEXT PRIMARY KEY, stamp TEXT, checksum INT, statements BLOB);
    CREATE TABLE IF NOT EXISTS names (fingerprint TEXT, checksum INT)
"""
_BATCH = 10
_BYTES_OF_A_LONG_JOB = 100_000
_BYTES_FOR_ALL_CORES = 2_000_000
"""Each worker must compile the signals and learn the words anew, which takes it a second."""

_decode = msgspec.msgpack.Decoder(list[Statement]).decode


def statements_in(vault: Snapshot, paths: Iterable[str]) -> dict[str, list[Statement]]:
    """By note, in the order asked for. Whatever a view hides is among them."""
    keys = {path: _key(vault, path) for path in paths if vault.exists(path)}
    known = _read_so_far(vault.disk)
    new = [path for path, key in keys.items() if key not in known]
    stored = _from_the_cache(vault.as_on_disk, [path for path in new if not vault.is_planned(path)])
    known |= {keys[path]: stored[path] if path in stored else _read(vault, path) for path in new}
    return {path: known[key] for path, key in keys.items()}


def statement_at(vault: Snapshot, path: str, line: int) -> Statement | None:
    """The one that starts on this line. A footnote, or a section that is an entry, has none."""
    notes = _by_note_and_line(vault)
    if path not in notes:
        notes[path] = {statement.line: statement for statement in statements_in(vault, [path]).get(path, ())}
    return notes[path].get(line)


def entry_of(vault: Snapshot, statement: Statement) -> Entry | None:
    return entry_at(vault, statement.path, statement.line)


def entry_at(vault: Snapshot, path: str, line: int) -> Entry | None:
    """The innermost entry that holds the line. There may be none if the note has changed since it was read."""
    entries = vault.note(path).entries
    position = bisect_right(entries, line, key=lambda entry: entry.line)
    return entries[position - 1] if position and line <= entries[position - 1].last_line else None


@remembered
def journal_statements(vault: Snapshot) -> list[Statement]:
    """Oldest first, of the journals up to today. `recurrence_days` can leave old ones out."""
    bound = vault.settings.recurrence_days
    ages = (((vault.today - day).days, paths) for day, paths in vault.journals.items())
    wanted = (path for age, paths in ages if 0 <= age <= (bound or age) for path in paths)
    return list(chain.from_iterable(statements_in(vault, wanted).values()))


@remembered
def _by_note_and_line(vault: Snapshot) -> dict[str, dict[int, Statement]]:
    return {}


@remembered
def _read_so_far(disk: Disk) -> dict[object, list[Statement]]:
    return {}


def _key(vault: Snapshot, path: str) -> tuple[str, Note | None, date | None]:
    return path, vault.note(path) if vault.is_planned(path) else None, _day_read_on(vault, path)


def _day_read_on(vault: Snapshot, path: str) -> date | None:
    """A journal's own day. In another note, a date with no year is placed by today, or by the note's last change."""
    if vault.layout.role(path) is Role.JOURNAL:
        return vault.layout.day_of(path)
    return vault.today if vault.is_planned(path) else min(vault.today, vault.modified(path) + timedelta(1))


def _from_the_cache(vault: Snapshot, paths: list[str]) -> dict[str, list[Statement]]:
    """Of notes as they are on disk. Those that the cache lacks are read, and added to it."""

    def refresh(database: sqlite3.Connection) -> dict[str, list[Statement]]:
        names, found = _checksum_of_names(vault, database), dict[str, list[Statement]]()
        stamps = {
            path: f"{stamp} {names} {vault.layout.role(path)} {_day_read_on(vault, path)}"
            for path in paths
            if (stamp := vault.disk.stamp_keys[path])
        }
        for path, stamp in stamps.items():
            sql = "SELECT checksum, statements FROM statements WHERE path = ? AND stamp = ?"
            for checksum, blob in database.execute(sql, [path, stamp]):
                if isinstance(blob, bytes) and crc32(blob) == checksum:
                    found[path] = _decode(blob)
        blobs = dict(_read_all(vault, [path for path in paths if path not in found]))
        gone = [[path] for (path,) in database.execute("SELECT path FROM statements") if not vault.exists(path)]
        database.executemany("DELETE FROM statements WHERE path = ?", gone)
        database.executemany(
            "INSERT OR REPLACE INTO statements VALUES (?, ?, ?, ?)",
            [(path, stamps.get(path, ""), crc32(blob), blob) for path, blob in blobs.items()],
        )
        return found | {path: _decode(blob) for path, blob in blobs.items()}

    return cache.using(cache_folder(vault.root) / "statements.db", _SCHEMA, refresh) if paths else {}


def _checksum_of_names(vault: Snapshot, database: sqlite3.Connection) -> int:
    """Of the projects' and the owner's names, on which a statement depends. It is kept, since it takes parsing."""
    fingerprint = vault.disk.fingerprint
    for (checksum,) in database.execute(
        "SELECT checksum FROM names WHERE fingerprint = ? AND ? != ''", [fingerprint] * 2
    ):
        return int(checksum)
    checksum = crc32(repr((vault.projects, vault.aliases, sorted(owners_names(vault)))).encode())
    database.execute("DELETE FROM names")
    database.execute("INSERT INTO names VALUES (?, ?)", [fingerprint, checksum])
    database.commit()
    return checksum


def _read_all(vault: Snapshot, paths: list[str]) -> Iterator[tuple[str, bytes]]:
    def read_batch(batch: list[str]) -> list[tuple[str, bytes]]:
        return [(path, msgspec.msgpack.encode(_read(vault, path))) for path in batch]

    size = sum(map(vault.size, paths))
    if size > _BYTES_OF_A_LONG_JOB:
        prepare_for_many_texts()
    for done, pair in enumerate(
        in_batches(read_batch, paths, size=_BATCH, on_all_cores=size > _BYTES_FOR_ALL_CORES), 1
    ):
        vault.disk.progress(done, len(paths))
        yield pair


def _read(vault: Snapshot, path: str) -> list[Statement]:
    # With a warm cache no note is parsed, and none of the rules need be loaded.
    from strata.statements.reading import read_statements

    day = _day_read_on(vault, path) or vault.today
    # A recent journal will be wanted again, but years of parsed ones would fill the memory.
    is_old = vault.layout.role(path) is Role.JOURNAL and (vault.today - day).days > vault.settings.recent_days
    return read_statements(vault, vault.read(path) if is_old else vault.note(path), day)

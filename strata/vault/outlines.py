"""The outline of every note: from the cache where it has not changed, on all cores where many have."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path
from zlib import crc32

import msgspec

from strata.model.finding import Code
from strata.model.note import Outline, Problem
from strata.vault import cache
from strata.vault.batches import in_batches
from strata.vault.locate import cache_folder
from strata.vault.scan import read_file

Progress = Callable[[int, int], None]
"""Told how many notes are read, and of how many."""

_SCHEMA = "CREATE TABLE IF NOT EXISTS outlines (path TEXT PRIMARY KEY, stamp TEXT, checksum INT, outline BLOB)"
_BATCH = 50
_SHOWN_EVERY = 100
_STORED_AT_ONCE = 1_000
_WORTH_MORE_CORES = 600
_decode = msgspec.msgpack.Decoder(Outline).decode

_Job = tuple[str, bool]
"""A path, and whether to look for secrets there."""


def load_outlines(
    root: Path, wanted: dict[str, str], with_secrets: set[str], progress: Progress, *, are_all: bool
) -> dict[str, Outline]:
    """`wanted` maps each path to its stamp key. If those `are_all` the notes, any other leaves the cache."""

    def refresh(database: sqlite3.Connection) -> dict[str, Outline]:
        outlines, gone = {}, []
        # With the `+`, a note is read again once its role calls for a search for secrets.
        stamps = wanted | {path: f"{wanted[path]}+" for path in with_secrets if wanted[path]}
        which = "" if are_all else f"WHERE path IN ({', '.join('?' * len(wanted))})"
        for path, stamp, checksum, blob in database.execute(
            f"SELECT * FROM outlines {which}", [*wanted] * (not are_all)
        ):
            if stamp and stamps.get(path) == stamp and isinstance(blob, bytes) and crc32(blob) == checksum:
                outlines[path] = _decode(blob)
            else:
                gone.append((path,))
        jobs = [(path, path in with_secrets) for path in stamps if path not in outlines]
        database.executemany("DELETE FROM outlines WHERE path = ?", gone)
        database.commit()
        rows = []
        for done, (path, blob) in enumerate(_read_all(root, jobs), 1):
            outlines[path] = outline = _decode(blob)
            # A note that could not be opened may open next time, with no change to its stamp.
            if outline.digest:
                rows.append((path, stamps[path], crc32(blob), blob))
            if done % _SHOWN_EVERY == 0 or done == len(jobs):
                progress(done, len(jobs))
            # Stored as they come, so that helpers go on meanwhile, and a read that is stopped need not start anew.
            if done % _STORED_AT_ONCE == 0 or done == len(jobs):
                database.executemany("INSERT OR REPLACE INTO outlines VALUES (?, ?, ?, ?)", rows)
                database.commit()
                rows.clear()
        return outlines

    return cache.using(cache_folder(root) / "outlines.db", _SCHEMA, refresh)


def unreadable(file: str | Path, error: OSError) -> Outline:
    """A note that vanished since the scan is no fault; a link to nowhere is."""
    if isinstance(error, FileNotFoundError):
        if not os.path.islink(file):
            return Outline()
        cause = "It is a symbolic link to nothing"
    else:
        cause = f"It cannot be opened: {error.strerror}"
    return Outline(problems=(Problem(Code.NOTE_UNREADABLE, None, f"{cause}. Fix it, or remove it."),))


def _read_all(root: Path, jobs: list[_Job]) -> Iterator[tuple[str, bytes]]:
    # With a warm cache nothing is parsed, and the parser is not loaded.
    if not jobs:
        return
    from strata.markdown.outline import read_outline

    def read(path: str, with_secrets: bool) -> Outline:
        file = f"{root}/{path}"
        try:
            return read_outline(path, read_file(file), with_secrets=with_secrets)
        except OSError as error:
            return unreadable(file, error)

    def read_batch(batch: list[_Job]) -> list[tuple[str, bytes]]:
        return [(path, msgspec.msgpack.encode(read(path, with_secrets))) for path, with_secrets in batch]

    yield from in_batches(read_batch, jobs, size=_BATCH, on_all_cores=len(jobs) >= _WORTH_MORE_CORES)

"""Where each host keeps its conversations, and the reading of what is new there."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import zstandard

from strata.conversations import claude, codex, gemini, hermes, openclaw, pi
from strata.conversations.transcript import Transcript
from strata.conversations.turn import Turn
from strata.model import limits
from strata.model.errors import StrataError
from strata.records.bookmarks import Bookmark

Reader = Callable[[Transcript], None]

_BYTES_CHECKED = 256


class Store(NamedTuple):
    readers: Mapping[str, Reader]
    """By the pattern of its files, from the host's folder of conversations."""
    named_owners: Callable[[Path], set[str]] = lambda folder: set()


STORES = {
    "claude": Store({"*/*.jsonl": claude.read}),
    "codex": Store({"sessions/**/rollout-*.jsonl*": codex.read, "archived_sessions/**/rollout-*.jsonl*": codex.read}),
    "pi": Store({"*/*.jsonl": pi.read}),
    "gemini": Store({"*/chats/session-*.json*": gemini.read}),
    "openclaw": Store(
        {"*/sessions/*.jsonl*": openclaw.read_file, "*/agent/openclaw-agent.sqlite": openclaw.read_database},
        lambda folder: openclaw.named_owners(folder.parent),
    ),
    "hermes": Store({"state.db": hermes.read, "profiles/*/state.db": hermes.read}),
}


@dataclass
class Reading:
    """What one pass over a store found."""

    bookmarks: dict[str, Bookmark] = field(default_factory=dict)
    """Of every file that is there."""
    turns: list[Turn] = field(default_factory=list)
    files_read: int = 0
    has_grown: bool = False
    is_understood: bool = False
    """Something new was known for a prompt or, in a conversation that goes on, for a reply."""
    bytes_of_new_files: int = 0
    lines_refused: int = 0
    failures: list[str] = field(default_factory=list)
    """A sentence for each file that could not be read."""


def read_store(store: Store, folder: Path, bookmarks: Mapping[str, Bookmark], since: date | None = None) -> Reading:
    """No file is opened that is as its bookmark has it, or that was last changed before `since`."""
    reading, changed = Reading(), []
    for path, reader, stamp in _files_of(store, folder, since):
        name = str(path.relative_to(folder))
        if known := bookmarks.get(name):
            reading.bookmarks[name] = known
        if not known or known.stamp != stamp:
            changed.append((name, reader, stamp))
    unread = sum(stamp[0] - (bookmarks[name].stamp[0] if name in bookmarks else 0) for name, _, stamp in changed)
    if unread > limits.UNREAD_STORE_BYTES:
        raise StrataError(
            f"{folder} has over {limits.UNREAD_STORE_BYTES // limits.MB // 1024} GB of unread conversations, so none "
            "was read. To take only the later ones, set `sessions_since` in your config.yaml."
        )
    for name, reader, stamp in changed:
        try:
            _read_file(reading, folder, name, reader, stamp)
        except (OSError, sqlite3.Error, zstandard.ZstdError) as error:
            reading.failures.append(f"{folder / name} could not be read: {error}.")
    return reading


def _read_file(reading: Reading, folder: Path, name: str, reader: Reader, stamp: tuple[int, int]) -> None:
    path, known = folder / name, reading.bookmarks.get(name)
    positions = _positions_in(path, known)
    transcript = Transcript(path, positions, known.stamp[0] if known and positions else 0)
    reader(transcript)
    checksum = _checksum_at(path, transcript.positions.get("", 0))
    reading.bookmarks[name] = Bookmark(stamp, transcript.positions, checksum)
    reading.turns += transcript.turns
    reading.files_read += 1
    reading.lines_refused += transcript.lines_refused
    # A database also grows by what is no message.
    has_grown = ".json" in name or transcript.positions != positions
    reading.has_grown |= has_grown and stamp[0] > (known.stamp[0] if known else 0)
    reading.is_understood |= bool(transcript.prompts or (known and transcript.replies))
    reading.bytes_of_new_files += 0 if known else stamp[0]


def _files_of(store: Store, folder: Path, since: date | None) -> Iterator[tuple[Path, Reader, tuple[int, int]]]:
    """Each with its size and the time of its last change. A database changes first in its log."""
    first = datetime.combine(since, datetime.min.time()).timestamp() * 10**9 if since else 0
    found = ((path, reader) for pattern, reader in store.readers.items() for path in folder.glob(pattern))
    if len(files := list(islice(found, limits.STORE_FILES + 1))) > limits.STORE_FILES:
        raise StrataError(f"{folder} has over {limits.STORE_FILES:,} files, so it was not read. Move old ones away.")
    for path, reader in sorted(files, key=lambda file: file[0]):
        # A host may delete one at any moment.
        with suppress(FileNotFoundError):
            parts = [os.stat(part) for part in (path, Path(f"{path}-wal")) if part.is_file()]
            if path.is_file() and (modified := max((part.st_mtime_ns for part in parts), default=0)) >= first:
                yield path, reader, (sum(part.st_size for part in parts), modified)


def _positions_in(path: Path, bookmark: Bookmark | None) -> Mapping[str, int]:
    """None, if the file has been written anew."""
    is_as_it_was = bookmark and bookmark.checksum == _checksum_at(path, bookmark.positions.get("", 0))
    return bookmark.positions if bookmark and is_as_it_was else {}


def _checksum_at(path: Path, offset: int) -> int:
    if not offset:
        return 0
    with path.open("rb") as file:
        file.seek(max(0, offset - _BYTES_CHECKED))
        return crc32(file.read(min(offset, _BYTES_CHECKED)))

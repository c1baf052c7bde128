"""How far each of a host's files has been read. Without this cache all is read again, and nothing added twice."""

from pathlib import Path

from msgspec import Struct

from strata.records.formats import Record
from strata.vault.locate import cache_folder


class Bookmark(Struct, frozen=True, array_like=True):
    stamp: tuple[int, int]
    """The file's size, and the time of its last change."""
    positions: dict[str, int]
    checksum: int
    """Of the bytes before its position, by which a file that was written anew is known."""


class Bookmarks(Record, frozen=True, kw_only=True):
    version: int = 1
    terms: str = ""
    """A digest of the folder and the settings with which they were made."""
    imports: tuple[str, ...] = ()
    """The ids of the ledger's events. If one has been undone, they no longer hold."""
    files: dict[str, Bookmark] = {}
    direct_senders: dict[str, int] = {}
    group_senders: dict[str, int] = {}
    """How many turns each has typed, in a host that others can write to."""
    owners: tuple[str, ...] = ()
    """The senders who were taken for the owner."""


def bookmarks_file(root: Path, host: str) -> Path:
    return cache_folder(root) / f"conversations-{host}.json"

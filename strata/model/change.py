"""What a planner hands to the writer."""

from collections.abc import Iterable
from enum import StrEnum
from hashlib import blake2b

from msgspec import Struct


class Splice(Struct, frozen=True, array_like=True):
    """Put `new` in place of the bytes from `start` to `end`."""

    start: int
    end: int
    new: bytes = b""


class Care(StrEnum):
    """How much protection a change gets, which depends on whose words it touches."""

    NOTE = "note"
    """A user's note: checked by a second parser, deferred while the note is busy, and undoable."""
    RECORD = "record"
    """The archive, a ledger, a new note or an undo: undoable."""
    OUTPUT = "output"
    """A report or the like, or an erasure: not undoable."""


class Change(Struct, frozen=True):
    """An edit of one file."""

    path: str
    before: bytes | None
    """What it was planned against. None creates the file."""
    splices: tuple[Splice, ...]
    care: Care = Care.NOTE
    header: bytes = b""
    """What a new file starts with, before the splices."""
    destination: str = ""
    """The note that must hold whatever this change removes."""
    delete: bool = False
    further_destinations: tuple[str, ...] = ()
    """If what it removes is shared out among several."""
    closed: int = 0
    """The permission bits that the file must lack, since the notes that its new text comes from do."""

    @property
    def destinations(self) -> tuple[str, ...]:
        return (self.destination, *self.further_destinations) if self.destination else ()

    @property
    def base(self) -> bytes:
        return self.header if self.before is None else self.before

    @property
    def after(self) -> bytes | None:
        return None if self.delete else spliced(self.base, self.splices)

    def inverse(self) -> "Change":
        after = self.after
        if self.before is None:
            return Change(self.path, after, (Splice(0, len(after or b"")),), Care.RECORD, delete=True)
        if after is None:
            return Change(self.path, None, (Splice(0, 0, self.before),), Care.RECORD)
        removed = (self.before[splice.start : splice.end] for splice in in_order(self.splices))
        splices = (Splice(*span, old) for span, old in zip(new_spans(self.splices), removed, strict=True))
        return Change(self.path, after, tuple(splices), Care.RECORD)


class Action(Struct, frozen=True):
    """A change, as its owner would describe it."""

    kind: str
    path: str
    text: str
    id: str = ""
    """The entry or suggestion concerned."""


CORRECTED_TO = " → "
"""Stands between the old words and the new, in the text of an action."""


class Step(Struct, frozen=True):
    """Changes that belong together, destination first. When one fails, the rest are not made."""

    changes: tuple[Change, ...]
    actions: tuple[Action, ...] = ()


def in_order(splices: Iterable[Splice]) -> tuple[Splice, ...]:
    return tuple(sorted(splices, key=lambda splice: (splice.start, splice.end)))


def spliced(data: bytes, splices: Iterable[Splice]) -> bytes:
    parts, position = [], 0
    for splice in in_order(splices):
        if splice.start < position:
            raise ValueError("splices overlap")
        parts += [data[position : splice.start], splice.new]
        position = splice.end
    return b"".join([*parts, data[position:]])


def new_spans(splices: Iterable[Splice]) -> list[tuple[int, int]]:
    """Where the new bytes of each stand, once all are made."""
    spans, shift = [], 0
    for splice in in_order(splices):
        spans.append((splice.start + shift, splice.start + shift + len(splice.new)))
        shift += len(splice.new) - (splice.end - splice.start)
    return spans


def digest_of(data: bytes) -> str:
    return blake2b(data, digest_size=12).hexdigest()

"""Marker words, by which each line is followed through a vault, and what is counted."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path

_MARKER = re.compile(rb"(?:line|entry)\d+x")
_CONFLICT = "conflicted copy"


class Count(StrEnum):
    WRITES = "Writes"
    """Lines that the other program wrote while a command was being run."""
    EDITS = "Edits"
    """Strata's edits of the same note meanwhile."""
    KILLS = "Kills"
    MID_WRITE = "Mid-write"
    """Kills that came after the command had begun to write."""
    LOST = "Lost"
    """Also a word that is still in its old place, though its turn was done or was to be finished."""
    DOUBLED = "Doubled"
    NOT_ERASED = "Not erased"
    FALSE_COPIES = "False copies"
    """Conflict copies, though nobody else did more than append."""
    CRASHES = "Crashes"
    """Any exception but a refusal in a race."""
    IN_A_COPY = "In a copy"
    """The other program's lines that are only in a conflict copy."""
    SAVED_OVER = "Saved over"
    """Strata's edits that the other program itself undid, as it was seen to save a stale copy."""


FAULTS = (Count.LOST, Count.DOUBLED, Count.NOT_ERASED, Count.FALSE_COPIES, Count.CRASHES)

Tally = Counter[Count]


def entry_word(turn: int) -> str:
    """What a command acts on, at that turn."""
    return f"entry{turn}x"


def line_word(number: int) -> str:
    """What someone else wrote."""
    return f"line{number}x"


def words_in(files: Iterable[Path]) -> Counter[str]:
    return Counter(word.decode() for file in files if file.is_file() for word in _MARKER.findall(file.read_bytes()))


def notes(root: Path, *patterns: str) -> list[Path]:
    return [file for pattern in patterns for file in root.glob(pattern) if _CONFLICT not in file.name]


def conflict_copies(root: Path) -> list[Path]:
    return list(root.rglob(f"*{_CONFLICT}*"))

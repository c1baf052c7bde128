"""Rules out most patterns for a text without running them: a pattern cannot match if the text lacks its letters.

A text is read as pieces: each run of Latin letters, with a space on both sides, and each run of other characters. A
clue is a short stretch of one piece. Every match of a pattern has one of that pattern's clues.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache, reduce
from operator import or_
from re import _parser  # type: ignore[attr-defined]
from typing import Any

_PIECE = re.compile(r"[a-z]+|[^a-z\s]+")
_DIGIT = re.compile(r"\d")
_UNKNOWN = "\0"
_STRETCH = re.compile(rf"( |(?<=[^a-z{_UNKNOWN}]))?([a-z]+)(?=([^a-z{_UNKNOWN}])?)|([^a-z\s{_UNKNOWN}]+)")
_LONGEST_IN_LETTERS = 6
_LONGEST_IN_OTHERS = 2
_MOST_SPELLINGS = 60


class Clues:
    """Each pattern has one bit of a number, by its place in the list that is given."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._bits_by_clue: defaultdict[str, int] = defaultdict(int)
        for place, pattern in enumerate(patterns):
            for spelling in _spellings(_parser.parse(pattern)):
                self._bits_by_clue[_clue_in(spelling)] |= 1 << place
        self._bits_by_piece = lru_cache(maxsize=50_000)(self._possible_in_a_piece)
        self._bits_by_word = lru_cache(maxsize=50_000)(self._possible_in_a_word)
        self.possible_in = lru_cache(maxsize=1_000)(self._possible_in)

    def _possible_in(self, text: str) -> int:
        """The bits of the patterns that may match."""
        return reduce(or_, map(self._bits_by_word, text.split()), self._bits_by_clue[""])

    def _possible_in_a_word(self, word: str) -> int:
        return reduce(or_, map(self._bits_by_piece, _PIECE.findall(_folded(word))), 0)

    def _possible_in_a_piece(self, piece: str) -> int:
        padded, longest = (f" {piece} ", _LONGEST_IN_LETTERS) if "a" <= piece[0] <= "z" else (piece, _LONGEST_IN_OTHERS)
        stretches = {padded[start : start + size] for size in range(1, longest + 1) for start in range(len(padded))}
        return reduce(or_, map(self._bits_by_clue.__getitem__, stretches & self._bits_by_clue.keys()), 0)


def _folded(text: str) -> str:
    """In lower case, and with every digit a zero."""
    return _DIGIT.sub("0", text.replace("İ", "i").replace("ı", "i").replace("ſ", "s").lower())


@lru_cache(maxsize=10_000)
def _clue_in(spelling: str) -> str:
    """The most telling stretch of a spelling, or nothing if all of it is unknown."""
    clues = [""]
    for found in _STRETCH.finditer(spelling):
        before, letters, after, others = found.groups()
        word = f"{'' if before is None else ' '}{letters}{' ' if after else ''}"
        clues.append(others[:_LONGEST_IN_OTHERS] if others else word[:_LONGEST_IN_LETTERS])
    return max(clues, key=_rarity)


def _rarity(clue: str) -> int:
    return len(clue.encode())


def _spellings(items: Iterable[tuple[Any, Any]]) -> set[str]:
    """The texts that a row of a parsed pattern can match, with a mark for each stretch that is not spelled out."""
    spellings = {""}
    for kind, argument in items:
        options = _options(str(kind), argument)
        if len(spellings) * len(options) <= max(_MOST_SPELLINGS, len(spellings), len(options)):
            spellings = {start + option for start in spellings for option in options}
        else:
            halves = {start + _UNKNOWN for start in spellings}, {_UNKNOWN + option for option in options}
            spellings = max(halves, key=lambda half: min(_rarity(_clue_in(spelling)) for spelling in half))
    return spellings


def _options(kind: str, argument: Any) -> set[str]:
    """The spellings of one item of a parsed pattern. A space stands for the edge of a word."""
    match kind, argument:
        case "LITERAL", code:
            return {_folded(chr(code))}
        case "AT", place:
            return {"" if str(place) == "AT_NON_BOUNDARY" else " "}
        case "ASSERT" | "ASSERT_NOT", _:
            return {""}
        case "SUBPATTERN", (*_, items):
            return _spellings(items)
        case "BRANCH", (_, branches):
            return set[str]().union(*map(_spellings, branches))
        case "IN", members if all(str(kind) in ("LITERAL", "CATEGORY") for kind, _ in members):
            return set[str]().union(*(_options(str(kind), member) for kind, member in members))
        case "CATEGORY", name if str(name) == "CATEGORY_DIGIT":
            return {"0"}
        case "MAX_REPEAT" | "MIN_REPEAT", (0, 1, items) if len(items) == 1:
            return {"", *_spellings(items)}
        case "MAX_REPEAT" | "MIN_REPEAT", (least, _, items) if least:
            return {spelling + _UNKNOWN for spelling in _spellings(items)}
    return {_UNKNOWN}

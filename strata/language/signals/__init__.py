"""Named signals: the wording by which a text shows what it is. The head of `fragments.toml` describes their tables."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from strata.language.signals.clues import Clues
from strata.language.words import CJK_RUN

TextKind = Literal["sentence", "markdown", "heading", "title", "tag"]

_FOLDER = Path(__file__).parent
_NOTHING = "(?!)"


class Wording(Struct, forbid_unknown_fields=True):
    """One signal in one language."""

    examples: list[str]
    counter_examples: list[str]
    words: list[str] = []
    patterns: list[str] = []


class Table(Struct):
    means: str
    wordings: dict[str, Wording]
    """By language. Their patterns take in their words, and have the fragments filled in."""
    reads: TextKind = "sentence"


class Signal:
    """Any of a signal's patterns, in any language and letter case. Nothing is read or compiled until it is used."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._expressions: dict[bool, re.Pattern[str]] = {}

    def search(self, text: str) -> re.Match[str] | None:
        if not _clues:
            return self._expression_for(text).search(text)
        possible = _clues[0].possible_in(text) & self._bits
        return _first_match(possible, text) if possible else None

    def match(self, text: str) -> re.Match[str] | None:
        """Like `search`, at the start of the text only. That is quick enough without clues."""
        return self._expression_for(text).match(text)

    def matches(self, text: str) -> Iterator[re.Match[str]]:
        return self._expression_for(text).finditer(text) if self.search(text) else iter(())

    def removed_from(self, text: str) -> str:
        return self._expression_for(text).sub(" ", text)

    @cached_property
    def table(self) -> Table:
        if self.name not in tables():
            raise LookupError(f"No file in {_FOLDER} has a table [{self.name}].")
        return tables()[self.name]

    @cached_property
    def _bits(self) -> int:
        """Those that stand for its patterns among the clues."""
        _ = self.table  # An unknown name is an error here too.
        return sum(1 << place for place, (name, _) in enumerate(every_pattern()) if name == self.name)

    def _expression_for(self, text: str) -> re.Pattern[str]:
        """Chinese patterns are slow to compile, and are left out for a text that has no such character."""
        is_chinese = not text.isascii() and bool(CJK_RUN.search(text))
        if is_chinese not in self._expressions:
            wordings = (wording for language, wording in self.table.wordings.items() if is_chinese or language != "zh")
            patterns = [pattern for wording in wordings for pattern in wording.patterns]
            self._expressions[is_chinese] = compile_patterns(*patterns or [_NOTHING])
        return self._expressions[is_chinese]


_clues: list[Clues] = []
"""Empty until `prepare_for_many_texts` is called."""


def prepare_for_many_texts() -> None:
    """Spends a fifth of a second on making each later search several times faster. No answer changes."""
    if not _clues:
        _clues.append(Clues(pattern for _, pattern in every_pattern()))


def names_found(signals: Iterable[Signal], text: str) -> frozenset[str]:
    """The names of those of these signals that the text has."""
    if not _clues:
        return frozenset([signal.name for signal in signals if signal.search(text)])
    possible = _clues[0].possible_in(text)
    return frozenset(
        [signal.name for signal in signals if (own := possible & signal._bits) and _first_match(own, text)]
    )


def _first_match(bits: int, text: str) -> re.Match[str] | None:
    """Of the patterns with these bits. Run one by one, those that start with `^` need not go through the text."""
    first = None
    for expression in _expressions_with(bits):
        if (found := expression.search(text)) and (not first or found.start() < first.start()):
            first = found
    return first


@lru_cache(maxsize=5_000)
def _expressions_with(bits: int) -> list[re.Pattern[str]]:
    places = range((bits & -bits).bit_length() - 1, bits.bit_length())
    return [compile_patterns(every_pattern()[place][1]) for place in places if bits >> place & 1]


@cache
def every_pattern() -> list[tuple[str, str]]:
    """Each with its signal's name."""
    wordings = ((name, wording) for name, table in tables().items() for wording in table.wordings.values())
    return [(name, pattern) for name, wording in wordings for pattern in wording.patterns]


@cache
def compile_patterns(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


@cache
def tables() -> dict[str, Table]:
    """Every signal's table, by its name."""
    # The start hook uses no signal, and should not wait for the parser to load.
    import tomllib

    files = {file.stem: tomllib.loads(file.read_text(encoding="utf-8")) for file in sorted(_FOLDER.glob("*.toml"))}
    fragments = files.pop("fragments")
    found = {}
    for name, keys in (table for file in files.values() for table in file.items()):
        about = {key: keys.pop(key) for key in ("means", "reads") if key in keys}
        found[name] = msgspec.convert({**about, "wordings": keys}, Table)
        for language, wording in found[name].wordings.items():
            wording.patterns = _patterns_of(wording, fragments.get(language, {}))
    return found


def _patterns_of(wording: Wording, fragments: dict[str, str]) -> list[str]:
    """Its patterns and one more for its words, with the fragments filled in."""
    words = "|".join(wording.words)
    # Chinese has no spaces, so its words match anywhere.
    of_words = [words if CJK_RUN.match(words) else rf"\b(?:{words})\b"] if words else []
    return [re.sub(r"\{([a-z_]+)\}", lambda name: fragments[name[1]], text) for text in wording.patterns + of_words]

"""Named signals: the wording by which a text shows what it is. Each TOML file in this folder is of one language.

To add a language, add its file. To add a signal, add its table and use `Signal("its_name")`. The head of `en.toml`
describes a table.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Literal, NotRequired, TypedDict

from strata.language.words import CJK_RUN

TextKind = Literal["sentence", "markdown", "heading", "title", "tag"]
_NOTHING = "(?!)"


class Table(TypedDict):
    """One signal in one language. Only one of a signal's tables has `means` and `reads`."""

    means: NotRequired[str]
    reads: NotRequired[TextKind]
    words: NotRequired[list[str]]
    patterns: list[str]
    examples: list[str]
    counter_examples: list[str]


class Signal:
    """Any of a signal's patterns, in any language and letter case. Nothing is read or compiled until it is used."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._expressions: dict[bool, re.Pattern[str]] = {}

    def search(self, text: str) -> re.Match[str] | None:
        return self._expression_for(text).search(text)

    def match(self, text: str) -> re.Match[str] | None:
        """Like `search`, at the start of the text only."""
        return self._expression_for(text).match(text)

    def matches(self, text: str) -> Iterator[re.Match[str]]:
        return self._expression_for(text).finditer(text)

    def removed_from(self, text: str) -> str:
        return self._expression_for(text).sub(" ", text)

    @property
    def means(self) -> str:
        return next(table["means"] for table in self.tables if "means" in table)

    @property
    def reads(self) -> TextKind:
        """The kind of text that its patterns are written for."""
        return next((table["reads"] for table in self.tables if "reads" in table), "sentence")

    @property
    def tables(self) -> list[Table]:
        tables = [language[self.name] for language in languages().values() if self.name in language]
        if not tables:
            raise LookupError(f"No file in {Path(__file__).parent} has a table [{self.name}].")
        return tables

    def patterns(self, has_cjk: bool) -> list[str]:
        """Those of Chinese and Japanese are slow, and match no text that lacks their characters."""
        tables = (table for table in self.tables if has_cjk or not CJK_RUN.search(table["examples"][0]))
        return [pattern for table in tables for pattern in table["patterns"]]

    def _expression_for(self, text: str) -> re.Pattern[str]:
        has_cjk = _has_cjk(text)
        if has_cjk not in self._expressions:
            self._expressions[has_cjk] = compile_patterns(*self.patterns(has_cjk) or [_NOTHING])
        return self._expressions[has_cjk]


class SignalSet:
    """Many signals, for many texts. It answers as their `search` does, in half the time."""

    def __init__(self, *signals: Signal) -> None:
        self._signals = signals
        self._searches: dict[bool, list[tuple[str, bool, re.Pattern[str]]]] = {}

    def names_in(self, text: str) -> frozenset[str]:
        has_cjk = _has_cjk(text)
        if has_cjk not in self._searches:
            self._searches[has_cjk] = list(self._compiled(has_cjk))
        texts = text.lower(), text
        return frozenset(
            [name for name, minds_case, found in self._searches[has_cjk] if found.search(texts[minds_case])]
        )

    def _compiled(self, has_cjk: bool) -> Iterator[tuple[str, bool, re.Pattern[str]]]:
        """Ignoring case is slow, so the text is put in lower case for each pattern that has no capital."""
        for signal in self._signals:
            patterns = signal.patterns(has_cjk)
            with_capitals = [pattern for pattern in patterns if re.search(r"(?<!\\)[A-Z]", pattern)]
            if with_capitals:
                yield signal.name, True, compile_patterns(*with_capitals)
            if plain := [pattern for pattern in patterns if pattern not in with_capitals]:
                yield signal.name, False, re.compile("|".join(plain))


def _has_cjk(text: str) -> bool:
    return not text.isascii() and bool(CJK_RUN.search(text))


def signal_names() -> list[str]:
    return sorted({name for language in languages().values() for name in language})


def compile_patterns(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


@cache
def languages() -> dict[str, dict[str, Table]]:
    """Each language's tables by the signal's name, with the fragments in their patterns filled in."""
    return {path.stem: _read_language(path) for path in sorted(Path(__file__).parent.glob("*.toml"))}


def _read_language(path: Path) -> dict[str, Table]:
    # The start hook uses no signal, and should not wait for the parser to load.
    import tomllib

    tables = tomllib.loads(path.read_text(encoding="utf-8"))
    fragments = tables.pop("fragments", {})
    for table in tables.values():
        table["patterns"] = [*table.get("patterns", ()), *_as_patterns(table.get("words", []))]
    for name, fragment in fragments.items():
        for table in tables.values():
            table["patterns"] = [pattern.replace(f"{{{name}}}", fragment) for pattern in table["patterns"]]
    return tables


def _as_patterns(words: list[str]) -> list[str]:
    """Chinese and Japanese have no spaces, so their words match anywhere."""
    if not words:
        return []
    either = "|".join(words)
    return [either if CJK_RUN.match(either) else rf"\b(?:{either})\b"]

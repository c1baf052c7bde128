"""Named signals: the wording by which a text shows what it is. Each TOML file in this folder is one language.

To add a language, add its file. To add a signal, add its table and use `Signal("its_name")`. The head of `en.toml`
describes a table.
"""

import re
from functools import cache, cached_property
from pathlib import Path
from typing import Literal, NotRequired, TypedDict

TextKind = Literal["sentence", "markdown", "heading", "title", "tag"]


class Table(TypedDict):
    """One signal in one language. Only one of a signal's tables has `means` and `reads`."""

    means: NotRequired[str]
    reads: NotRequired[TextKind]
    patterns: list[str]
    examples: list[str]
    counter_examples: list[str]


class Signal:
    """Any of a signal's patterns, in any language and letter case. Nothing is read or compiled until it is used."""

    def __init__(self, name: str) -> None:
        self.name = name

    def search(self, text: str) -> re.Match[str] | None:
        return self._expression.search(text)

    def match(self, text: str) -> re.Match[str] | None:
        """Like `search`, at the start of the text only."""
        return self._expression.match(text)

    @property
    def means(self) -> str:
        return next(table["means"] for table in self._tables if "means" in table)

    @property
    def reads(self) -> TextKind:
        """The kind of text that its patterns are written for."""
        return next((table["reads"] for table in self._tables if "reads" in table), "sentence")

    @property
    def _tables(self) -> list[Table]:
        tables = [language[self.name] for language in languages().values() if self.name in language]
        if not tables:
            raise LookupError(f"No file in {Path(__file__).parent} has a table [{self.name}].")
        return tables

    @cached_property
    def _expression(self) -> re.Pattern[str]:
        return compile_patterns(*(pattern for table in self._tables for pattern in table["patterns"]))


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
    for name, fragment in tables.pop("fragments", {}).items():
        for table in tables.values():
            table["patterns"] = [pattern.replace(f"{{{name}}}", fragment) for pattern in table["patterns"]]
    return tables

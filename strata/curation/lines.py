"""A line of a worksheet, and what it costs in tokens."""

import json
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TypeVar

import msgspec

from strata.language.size import estimate_tokens
from strata.markdown.quoting import one_line
from strata.model.note import Entry
from strata.model.wording import clipped

_TOKENS_OF_A_NAME = 8
"""With the quotation marks and the comma around its line."""


@dataclass(eq=False)
class Line:
    path: str
    heading: str
    text: str
    key: str
    """By which it is known to have been shown."""

    @cached_property
    def tokens(self) -> int:
        return estimate_tokens(as_json(self.shown)) + _TOKENS_OF_A_NAME

    @property
    def shown(self) -> object:
        return self.text


def as_json(value: object) -> str:
    """One line for each entry, and no more space than that takes."""
    return json.dumps(msgspec.to_builtins(value), indent=0, separators=(",", ":"), ensure_ascii=False)


def tokens_of(lines: Sequence[Line]) -> int:
    """With their notes' paths and their headings."""
    frames = {frame for line in lines for frame in ((line.path,), (line.path, line.heading))}
    return sum(line.tokens for line in lines) + sum(_tokens_of_a_frame(frame[-1]) for frame in frames)


_Line = TypeVar("_Line", bound=Line)


def as_many_as_fit(lines: Sequence[_Line], room: float) -> Sequence[_Line]:
    """The first lines, up to that many tokens."""
    return lines[: bisect_right(range(1, len(lines) + 1), room, key=lambda count: tokens_of(lines[:count]))]


def within(text: str, tokens: int) -> str:
    """The text, cut short if it is longer than that."""
    cost = estimate_tokens(as_json(text))
    return text if cost <= tokens else within(clipped(text, min(len(text) - 2, len(text) * tokens // cost)), tokens)


def marked(entry: Entry, text: str, depth: int, *, is_quoted: bool) -> str:
    """With its check box, and a mark for each item that it stands under."""
    box = f"[{entry.task}] " if entry.task else ""
    return f"{'> ' * is_quoted}{'- ' * depth}{box}{text}"


def on_one_line(code: Iterable[str]) -> str:
    return " ⏎ ".join(filter(None, map(one_line, code)))


@lru_cache(maxsize=1_000)
def _tokens_of_a_frame(name: str) -> int:
    return estimate_tokens(f"{as_json(name)}:{{\n}},\n")

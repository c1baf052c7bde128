"""Edits the text of a JSON or JSON5 file that is known to be sound."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

import json5

_TOKEN = re.compile(
    r"""//[^\r\n]*|/\*.*?\*/|("(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|[{}\[\],:]|[^\s\ufeff{}\[\],:/]+)""", re.DOTALL
)


class _Member(NamedTuple):
    key: str
    start: int
    value_start: int
    end: int


def with_value(text: str, keys: Sequence[str], depth: int, value: Any) -> str:
    """As the first of its container, so that nothing but a comma depends on what follows."""
    for key in reversed(keys[depth:]):
        value = {key: value}
    opening = _position(text, keys[:depth]) + 1
    indent = "  " * depth
    # Without the outer brackets and their line ends, since the file has those already.
    members = textwrap.indent(json.dumps(value, indent=2, ensure_ascii=False)[2:-2], indent)
    ending = f"\n{indent}" if next(_tokens(text, opening))[0] in "]}" else ","
    addition = f"\n{members}{ending}"
    return text[:opening] + (addition.replace("\n", "\r\n") if "\r\n" in text else addition) + text[opening:]


def without_key(text: str, keys: Sequence[str]) -> str:
    """One comma goes with it."""
    members = list(_members(text, _position(text, keys[:-1])))
    number = next(number for number, member in enumerate(members) if member.key == keys[-1])
    start, end, after = members[number].start, members[number].end, next(_tokens(text, members[number].end))
    if after[0] == ",":
        return text[:start] + text[after.end() :].lstrip()
    comma = next(_tokens(text, members[number - 1].end)).start() if number else start
    return text[:comma] + text[min(comma + 1, start) : start].rstrip(" \t") + text[end:]


def _position(text: str, keys: Sequence[str]) -> int:
    """Where the value at these keys starts."""
    position = next(_tokens(text, 0)).start()
    for wanted in keys:
        position = next(member.value_start for member in _members(text, position) if member.key == wanted)
    return position


def _members(text: str, opening: int) -> Iterator[_Member]:
    """In a list, each one's key is its number."""
    tokens = (token for token in _tokens(text, opening + 1) if token[0] not in ",:")
    for number, start in enumerate(takewhile(lambda token: token[0] not in "}]", tokens)):
        key, first = str(number), start
        if text[opening] == "{":
            key, first = json5.loads(start[0]) if start[0][0] in "'\"" else start[0], next(tokens)
        last, depth = first, int(first[0] in "{[")
        while depth:
            last = next(tokens)
            depth += (last[0] in "{[") - (last[0] in "}]")
        yield _Member(key, start.start(), first.start(), last.end())


def _tokens(text: str, start: int) -> Iterator[re.Match[str]]:
    """Without the comments."""
    return (token for token in _TOKEN.finditer(text, start) if token[1])

"""Adds one value to a host's JSON or TOML file, and takes it out again, leaving the other bytes as they are."""

import json
import re
import textwrap
import tomllib
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import tomlkit

_DECODER = json.JSONDecoder()
_BETWEEN = re.compile(r"[\s,:]*")


class Setting(NamedTuple):
    keys: Sequence[str]
    value: dict[str, Any]
    in_a_list: bool
    """The keys lead to a list that it is one item of."""
    is_ours: Callable[[Any], bool]


def added(text: str, setting: Setting, *, toml: bool) -> str:
    """Raises ValueError if the file is malformed, or has another's value in this place."""
    document = tomllib.loads(text) if toml else json.loads(text)
    depth, container = _deepest(document, setting.keys)
    has_every_key = depth == len(setting.keys)
    if has_every_key and not setting.in_a_list:
        raise ValueError(f"it already has a {'.'.join(setting.keys)} that Strata did not add")
    if not isinstance(container, list if has_every_key else dict):
        raise ValueError(f"its {'.'.join(setting.keys[:depth]) or 'top level'} is not of the expected kind")
    if toml:
        return _with_table(text, setting)
    new: Any = [setting.value] if setting.in_a_list else setting.value
    for key in reversed(setting.keys[depth:]):
        new = {key: new}
    opening = _position(text, setting.keys[:depth]) + 1
    indent = "  " * depth
    # Without the outer brackets and their line ends, since the file has those already.
    members = textwrap.indent(json.dumps(new, indent=2, ensure_ascii=False)[2:-2], indent)
    ending = "," if container else f"\n{indent}"
    return text[:opening] + _with_line_ends_of(text, f"\n{members}{ending}") + text[opening:]


def removed(text: str, setting: Setting, inserted: str, *, toml: bool) -> str:
    """By cutting out the very text that was added or, if the host has rewritten the file since, by value."""
    load: Callable[[str], Any] = tomllib.loads if toml else json.loads
    document = load(text) if text.strip() else {}
    if not _drop(document, setting):
        return text
    cut = text.replace(inserted, "", 1)
    with suppress(ValueError):
        if _without_empties(load(cut), setting.keys) == _without_empties(load(text), setting.keys, setting):
            return cut
    if not toml:
        return json.dumps(document, indent=2, ensure_ascii=False) + ("\n" if text.endswith("\n") else "")
    formatted = tomlkit.parse(text)
    _drop(formatted, setting)
    return tomlkit.dumps(formatted)


def insertion(before: str, after: str) -> str:
    """What `after` has more."""
    differences = (position for position, (old, new) in enumerate(zip(before, after, strict=False)) if old != new)
    start = next(differences, len(before))
    return after[start : start + len(after) - len(before)]


def _with_table(text: str, setting: Setting) -> str:
    """At the very end, since a table takes in every key that follows it."""
    table = tomlkit.dumps({setting.keys[0]: {setting.keys[1]: setting.value}})
    gap = "\n" if text.endswith("\n") else "\n\n"
    result = text + _with_line_ends_of(text, gap + table) if text else table
    tomllib.loads(result)
    return result


def _with_line_ends_of(text: str, addition: str) -> str:
    return addition.replace("\n", "\r\n") if "\r\n" in text else addition


def _deepest(document: Any, keys: Sequence[str]) -> tuple[int, Any]:
    """How many of the keys are there, and the value at the last of those."""
    for depth, key in enumerate(keys):
        if not isinstance(document, dict) or key not in document:
            return depth, document
        document = document[key]
    return len(keys), document


def _delete(document: Any, keys: Sequence[str]) -> None:
    _, container = _deepest(document, keys[:-1])
    del container[keys[-1]]


def _drop(document: Any, setting: Setting) -> bool:
    """Takes Strata's value out of the document. False if it was not there."""
    depth, found = _deepest(document, setting.keys)
    if depth < len(setting.keys):
        return False
    if setting.in_a_list:
        ours = [item for item in found if setting.is_ours(item)] if isinstance(found, list) else []
        for item in ours:
            found.remove(item)
        return bool(ours)
    if not setting.is_ours(found):
        return False
    _delete(document, setting.keys)
    return True


def _without_empties(document: Any, keys: Sequence[str], dropped: Setting | None = None) -> Any:
    if dropped:
        _drop(document, dropped)
    for length in range(len(keys), 0, -1):
        depth, found = _deepest(document, keys[:length])
        if depth == length and not found:
            _delete(document, keys[:length])
    return document


def _position(text: str, keys: Sequence[str]) -> int:
    """Where the JSON value at these keys starts."""

    def skip(position: int) -> int:
        found = _BETWEEN.match(text, position)
        return found.end() if found else position

    position = skip(0)
    for wanted in keys:
        key, position = _DECODER.raw_decode(text, skip(position + 1))
        while key != wanted:
            _, end_of_value = _DECODER.raw_decode(text, skip(position))
            key, position = _DECODER.raw_decode(text, skip(end_of_value))
        position = skip(position)
    return position

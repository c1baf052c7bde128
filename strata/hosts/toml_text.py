"""Edits the text of a TOML file that is known to be sound."""

from collections.abc import Sequence
from typing import Any

import tomlkit


def with_value(text: str, keys: Sequence[str], depth: int, value: Any) -> str:
    """At the very end, since a table takes in every key that follows it."""
    for key in reversed(keys):
        value = {key: value}
    gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
    addition = gap + tomlkit.dumps(value)
    return text + (addition.replace("\n", "\r\n") if "\r\n" in text else addition)


def without_key(text: str, keys: Sequence[str]) -> str:
    table: Any = tomlkit.parse(text)
    document = table
    for key in keys[:-1]:
        table = table[key]
    del table[keys[-1]]
    return tomlkit.dumps(document)

"""Adds one value to a host's config, and takes it out again, leaving the other bytes as they are."""

import json
import tomllib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import json5

from strata.hosts import json_text, toml_text, yaml_text
from strata.hosts.table import Syntax


class Setting(NamedTuple):
    syntax: Syntax
    keys: Sequence[str]
    value: dict[str, Any]
    in_a_list: bool
    """The keys lead to a list that it is one item of."""
    is_ours: Callable[[Any], bool]


class _Dialect(NamedTuple):
    load: Callable[[str], Any]
    with_value: Callable[[str, Sequence[str], int, Any], str]
    """It is told how many of the keys are there already."""
    without_key: Callable[[str, Sequence[str]], str]
    empty: str = ""


_DIALECTS: dict[Syntax, _Dialect] = {
    "json": _Dialect(json.loads, json_text.with_value, json_text.without_key, "{}\n"),
    "json5": _Dialect(json5.loads, json_text.with_value, json_text.without_key, "{}\n"),
    "toml": _Dialect(tomllib.loads, toml_text.with_value, toml_text.without_key),
    "yaml": _Dialect(yaml_text.load, yaml_text.with_value, yaml_text.without_key),
}


def loaded(text: str, syntax: Syntax) -> Any:
    """Raises ValueError if it is malformed."""
    text = text.removeprefix("\ufeff")
    return _DIALECTS[syntax].load(text) if text.strip() else {}


def text_at(file: Path, syntax: Syntax, keys: Sequence[str]) -> str:
    """A host's own setting, or nothing."""
    with suppress(OSError, ValueError):
        depth, found = _deepest(loaded(file.read_text(encoding="utf-8"), syntax), keys)
        return found if depth == len(keys) and isinstance(found, str) else ""
    return ""


def added(text: str, setting: Setting) -> tuple[str, str]:
    """The new text, and what it has more. Raises ValueError if it is malformed, or has another's value there."""
    dialect, keys = _DIALECTS[setting.syntax], setting.keys
    text = text if text.strip() else dialect.empty or text
    document = loaded(text, setting.syntax)
    depth, container = _deepest(document, keys)
    has_every_key = depth == len(keys)
    if has_every_key and not setting.in_a_list:
        raise ValueError(f"it already has a {'.'.join(keys)} that Strata did not add")
    is_left_blank = container is None and setting.syntax == "yaml"
    if not is_left_blank and not isinstance(container, list if has_every_key else dict):
        raise ValueError(f"its {'.'.join(keys[:depth]) or 'top level'} is not of the expected kind")
    new = dialect.with_value(text, keys, depth, [setting.value] if setting.in_a_list else setting.value)
    result = loaded(new, setting.syntax)
    if not _drop(result, setting) or _without_empties(result, keys) != _without_empties(document, keys):
        raise ValueError("it is written in a form that Strata cannot add to")
    return new, _insertion(text, new)


def removed(text: str, setting: Setting, inserted: str) -> str:
    """By cutting out the very text that was added or, if that has been rewritten since, by its keys."""
    syntax, keys = setting.syntax, setting.keys
    document = loaded(text, syntax)
    if not _drop(document, setting):
        return text
    by_value = json_text.written_anew(document, like=text) if setting.in_a_list else ""
    wanted = _without_empties(document, keys)
    for cut in (text.replace(inserted, "", 1), by_value or _DIALECTS[syntax].without_key(text, keys)):
        with suppress(ValueError):
            if _without_empties(loaded(cut, syntax), keys) == wanted:
                return cut
    raise ValueError(f"its {'.'.join(keys)} can only be taken out by hand")


def _insertion(before: str, after: str) -> str:
    differences = (position for position, (old, new) in enumerate(zip(before, after, strict=False)) if old != new)
    start = next(differences, len(before))
    return after[start : start + len(after) - len(before)]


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


def _without_empties(document: Any, keys: Sequence[str]) -> Any:
    for length in range(len(keys), 0, -1):
        depth, found = _deepest(document, keys[:length])
        if depth == length and not found:
            _delete(document, keys[:length])
    return document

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


class Addition(NamedTuple):
    syntax: Syntax
    keys: Sequence[str]
    value: dict[str, Any]
    in_a_list: bool
    """The keys lead to a list of groups of hooks. The user may have added one of their own to Strata's group."""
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


def document_in(file: Path, syntax: Syntax) -> Any:
    """A host's own settings, or None."""
    with suppress(OSError, ValueError):
        return loaded(file.read_text(encoding="utf-8"), syntax)
    return None


def value_at(document: Any, keys: Sequence[str]) -> Any:
    depth, found = _deepest(document, keys)
    return found if depth == len(keys) else None


def added(original: str, addition: Addition) -> tuple[str, str]:
    """The new text, and what it has more. Raises ValueError if it is malformed, or has another's value there."""
    dialect, keys = _DIALECTS[addition.syntax], addition.keys
    text = original if original.strip() else original + dialect.empty
    document = loaded(text, addition.syntax)
    depth, container = _deepest(document, keys)
    has_every_key = depth == len(keys)
    if has_every_key and not addition.in_a_list:
        raise ValueError(f"it already has a {'.'.join(keys)} that Strata did not add")
    is_left_blank = container is None and addition.syntax == "yaml"
    if not is_left_blank and not isinstance(container, list if has_every_key else dict):
        raise ValueError(f"its {'.'.join(keys[:depth]) or 'top level'} is not of the expected kind")
    new = dialect.with_value(text, keys, depth, [addition.value] if addition.in_a_list else addition.value)
    with suppress(ValueError):
        result = loaded(new, addition.syntax)
        if _drop(result, addition) and _without_empties(result, keys) == _without_empties(document, keys):
            return new, _insertion(original, new)
    raise ValueError(f"its {'.'.join(keys[:-1])} is written in a form that Strata cannot add to, such as on one line")


def removed(text: str, addition: Addition, inserted: str) -> str:
    """By cutting out the very text that was added or, if that has been rewritten since, by its keys."""
    syntax, keys = addition.syntax, addition.keys
    document = loaded(text, syntax)
    if not _drop(document, addition):
        return text
    wanted = _without_empties(document, keys)
    for cut in (text.replace(inserted, "", 1), _by_its_keys(text, addition, inserted)):
        with suppress(ValueError):
            if _without_empties(loaded(cut, syntax), keys) == wanted:
                return cut
    raise ValueError(f"its {'.'.join(keys)} can only be taken out by hand")


def _by_its_keys(text: str, addition: Addition, inserted: str) -> str:
    """With it goes each key above it that came with it, and holds nothing else."""
    document, keys = loaded(text, addition.syntax), list(addition.keys)
    if addition.in_a_list:
        keys.append(_number_of_ours(value_at(document, keys), addition))
        hooks = value_at(document, addition.keys)[int(keys[-1])]["hooks"]
        if len(hooks) > 1:
            return json_text.without_key(text, [*keys, "hooks", _number_of_ours(hooks, addition)])
    while keys[:-1] and keys[-2] in inserted and len(value_at(document, keys[:-1])) == 1:
        keys.pop()
    return _DIALECTS[addition.syntax].without_key(text, keys)


def _number_of_ours(items: list[Any], addition: Addition) -> str:
    return next(str(number) for number, item in enumerate(items) if addition.is_ours(item))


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


def _drop(document: Any, addition: Addition) -> bool:
    """Takes Strata's value out of the document. False if it was not there."""
    depth, found = _deepest(document, addition.keys)
    if depth < len(addition.keys):
        return False
    if addition.in_a_list:
        ours = [one for one in found if addition.is_ours(value_at(one, ["hooks"]))] if isinstance(found, list) else []
        for group in ours:
            group["hooks"] = [hook for hook in group["hooks"] if not addition.is_ours(hook)]
            if not group["hooks"]:
                found.remove(group)
        return bool(ours)
    if not addition.is_ours(found):
        return False
    _delete(document, addition.keys)
    return True


def _without_empties(document: Any, keys: Sequence[str]) -> Any:
    for length in range(len(keys), 0, -1):
        depth, found = _deepest(document, keys[:length])
        if depth == length and not found:
            _delete(document, keys[:length])
    return document

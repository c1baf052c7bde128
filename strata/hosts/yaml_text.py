"""Edits the text of a YAML file."""

import json
import textwrap
from collections.abc import Sequence
from typing import Any

import yaml


def load(text: str) -> Any:
    try:
        document = yaml.safe_load(text)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise ValueError("it is not valid YAML" + (f", at line {mark.line + 1}" if mark else "")) from None
    return {} if document is None else document


def with_value(text: str, keys: Sequence[str], depth: int, value: Any) -> str:
    for key in reversed(keys[depth:]):
        value = {key: value}
    name, container = _node_at(text, keys[:depth])
    if isinstance(container, yaml.MappingNode) and container.flow_style:
        opening = container.start_mark.index + 1
        members = json.dumps(value, ensure_ascii=False)[1:-1]
        return text[:opening] + members + (", " if container.value else "") + text[opening:]
    position, indent = len(text), 0
    if name and container:
        position = _next_line(text, name.end_mark.index)
        is_filled = isinstance(container, yaml.MappingNode)
        indent = container.value[0][0].start_mark.column if is_filled else name.start_mark.column + 2
    lines = textwrap.indent(yaml.safe_dump(value, allow_unicode=True, sort_keys=False, width=10_000), " " * indent)
    addition = lines if text[position - 1 : position] in "\n" else f"\n{lines}"
    return text[:position] + (addition.replace("\n", "\r\n") if "\r\n" in text else addition) + text[position:]


def without_key(text: str, keys: Sequence[str]) -> str:
    """Its lines, and not the comments after them."""
    name, last = _node_at(text, keys)
    if not name or not last:
        return text
    while isinstance(last, yaml.CollectionNode) and not last.flow_style:
        last = last.value[-1][1] if isinstance(last, yaml.MappingNode) else last.value[-1]
    return text[: name.start_mark.index - name.start_mark.column] + text[_next_line(text, last.end_mark.index) :]


def _node_at(text: str, keys: Sequence[str]) -> tuple[yaml.Node | None, yaml.Node | None]:
    """That of the last key, and that of its value."""
    name, value = None, yaml.compose(text, yaml.SafeLoader)
    for wanted in keys:
        pairs = value.value if isinstance(value, yaml.MappingNode) else []
        name, value = next((pair for pair in pairs if pair[0].value == wanted), (None, None))
    return name, value


def _next_line(text: str, position: int) -> int:
    return text.find("\n", position) + 1 or len(text)

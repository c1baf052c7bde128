"""A note's properties, read as text.

Only YAML's events are read. No value is converted (`12:30` stays `12:30`) and no alias is expanded.
"""

import re
from typing import Any, NamedTuple

import yaml

from strata.markdown.lines import text_start
from strata.model import limits
from strata.model.finding import Code
from strata.model.note import Problem, Property

_PARSER: Any = yaml.cyaml.CParser if yaml.__with_libyaml__ else yaml.BaseLoader  # type: ignore[attr-defined]

_OPENING = re.compile(rb"---[ \t]*\r?\n")
# A pattern that starts with a literal is found many times faster than one that starts with `^`.
_CLOSING = re.compile(rb"---(?<=\n---)[ \t]*\r?(?:\n|\Z)")
_STARTS_WITH_KEY = re.compile(rb"(?:[ \t]*(?:#[^\n]*)?\r?\n)*+[ \t]*[\"']?[\w\x80-\xff][^\n:]{0,80}:(?:\s|\Z)")
_TAGS = re.compile(rb"(?im)^[\"']?tags?[\"']?[ \t]*:.*(?:\n(?:[ \t#-].*|\r?(?=\n)))*")
_PRIVATE_FLAG = re.compile(rb"(?im)^[ \t]*(?:private[ \t]*:[ \t\"']*(?:true|yes|on)\b|tags?[ \t]*:.*\bprivate\b)")
_READ_FROM_METADATA = ("type", "private", "tags", "description", "modified", "project")
_PRIVATE = re.compile(rb"(?i)\bprivate\b")

# YAML counts lines from 0, and starts below the opening `---`.
_FIRST_LINE = 2


class Properties(NamedTuple):
    body_start: int
    values: dict[str, Property]
    scalars: list[tuple[str, int]]
    """Every value at any depth that could be a link, with its line."""
    problem: Problem | None = None


class _OverLimitError(Exception):
    pass


def read_properties(data: bytes) -> Properties:
    start = text_start(data)
    opening = _OPENING.match(data, start)
    closing = opening and _CLOSING.search(data, opening.end())
    if not opening or not closing:
        return Properties(start, {}, [])
    block = data[opening.end() : closing.start()]
    try:
        if len(block) > limits.PROPERTIES_BYTES:
            raise _OverLimitError(f"are over {limits.PROPERTIES_BYTES // limits.KB} KB")
        reader = _Reader()
        if reader.read(block):
            return Properties(
                closing.end(), _with_hashtags(_with_metadata(reader.values, reader.metadata), block), reader.scalars
            )
    except _OverLimitError as error:
        problem = Problem(Code.NOTE_OVER_LIMIT, 1, f"The properties {error}, and were not read. Shorten them.")
    except yaml.YAMLError as error:
        cause, line = yaml_fault(error)
        message = f"The properties are not valid YAML: {cause}. Quote the value, or fix the line."
        problem = Problem(Code.NOTE_OVER_LIMIT if "nesting" in cause else Code.FRONTMATTER_INVALID, line + 1, message)
    else:
        return Properties(start, {}, [])
    if not _STARTS_WITH_KEY.match(block):
        # Prose between two rules is no attempt at properties.
        return Properties(start, {}, [])
    # A slip in another property must not make a private note public.
    is_private = _PRIVATE_FLAG.search(block) or any(_PRIVATE.search(tags) for tags in _TAGS.findall(block))
    return Properties(closing.end(), {"tags": Property(("private",), 1)} if is_private else {}, [], problem)


def _with_metadata(values: dict[str, Property], metadata: dict[str, Property]) -> dict[str, Property]:
    """What stands under `metadata` counts as at the top. Tags count from both places, so that neither hides a mark."""
    if not metadata:
        return values
    merged = values | {name: metadata[name] for name in _READ_FROM_METADATA if name in metadata and name not in values}
    for name in {"tags", "private"} & metadata.keys() & values.keys():
        merged[name] = Property(values[name].values + metadata[name].values, values[name].line)
    return merged


def _with_hashtags(values: dict[str, Property], block: bytes) -> dict[str, Property]:
    """To YAML, `tags: #private` is a comment. To whoever typed it, it is a tag."""
    name = "tags" if "tags" in values else "tag"
    if name not in values or b"#" not in block:
        return values
    known, line = values[name].values, values[name].line
    typed = re.findall(r"(?<=[ \t])#([\w/-]+)", b"\n".join(_TAGS.findall(block)).decode())
    return values | {name: Property(tuple(dict.fromkeys([*known, *typed])), line)}


def yaml_fault(error: yaml.YAMLError) -> tuple[str, int]:
    """The cause and the line, without the excerpt, which could hold a secret."""
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return str(error.problem), error.problem_mark.line + 1
    return str(error).partition("\n")[0], 1


class _Reader:
    def __init__(self) -> None:
        self.values: dict[str, Property] = {}
        self.metadata: dict[str, Property] = {}
        self.scalars: list[tuple[str, int]] = []
        self._open: list[tuple[str | None, int]] = []
        """Each list or mapping that is open: its YAML anchor, and the size when it began."""
        self._anchored: dict[str, tuple[int, str | None]] = {}
        """By YAML anchor: how many values it stands for and, if it is a scalar, its text."""
        self._size = 0
        """How many values there would be so far, with every alias expanded."""
        self._key: str | None = None
        self._inner_key = ""
        self._line = 0
        self._items: list[str] = []

    def read(self, block: bytes) -> bool:
        """False if the block is YAML, but no mapping."""
        event: Any
        for event in iter(_PARSER(block).get_event, None):
            kind = type(event)
            if kind is yaml.ScalarEvent and self._open:
                self._count(1, event.anchor, event.value)
                self._take(event.value, event.start_mark.line + _FIRST_LINE)
            elif kind is yaml.MappingStartEvent or (kind is yaml.SequenceStartEvent and self._open):
                self._enter(event)
            elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                self._leave()
            elif not self._open:
                if kind is yaml.SequenceStartEvent or kind is yaml.ScalarEvent:
                    return False
            elif kind is yaml.AliasEvent:
                size, value = self._anchored.get(event.anchor, (1, None))
                self._count(size)
                self._take(value or "", event.start_mark.line + _FIRST_LINE)
        return True

    def _enter(self, event: Any) -> None:
        self._open.append((event.anchor, self._size))
        if len(self._open) > limits.NESTING:
            raise _OverLimitError(f"are nested over {limits.NESTING} deep")

    def _leave(self) -> None:
        anchor, size_before = self._open.pop()
        if anchor:
            self._anchored[anchor] = (self._size - size_before + 1, None)
        if len(self._open) <= 2:
            self._inner_key = ""
        if len(self._open) == 1:
            self._end_of_node("", 1)

    def _count(self, size: int, anchor: str | None = None, value: str | None = None) -> None:
        self._size += size
        if anchor:
            self._anchored[anchor] = (size, value)
        if self._size > limits.PROPERTY_VALUES:
            raise _OverLimitError(f"expand to over {limits.PROPERTY_VALUES:,} values")

    def _take(self, value: str, line: int) -> None:
        if self._key == "metadata":
            self._take_from_metadata(value, line)
        if self._key is not None and value:
            self._items.append(value)
            if value[0] == "[":
                self.scalars.append((value, line))
        if len(self._open) == 1:
            self._end_of_node(value, line)

    def _take_from_metadata(self, value: str, line: int) -> None:
        """Claude Code moves a note's properties there. In that mapping, keys and values take turns too."""
        is_in_the_mapping = len(self._open) == 2
        if not self._inner_key:
            self._inner_key = value.strip().lower() if is_in_the_mapping else ""
            return
        earlier = self.metadata.get(self._inner_key, Property((), line))
        self.metadata[self._inner_key] = Property((*earlier.values, value) if value else earlier.values, earlier.line)
        if is_in_the_mapping:
            self._inner_key = ""

    def _end_of_node(self, value: str, line: int) -> None:
        """At the top, keys and values take turns."""
        if self._key is None:
            self._key, self._line, self._items = value.strip().lower(), line, []
        else:
            self.values[self._key] = Property(tuple(self._items), self._line)
            self._key = None

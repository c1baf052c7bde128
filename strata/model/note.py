"""A note, as Strata reads it. Offsets count bytes; lines count from 1."""

from collections.abc import Iterator, Mapping
from datetime import date
from enum import StrEnum

from msgspec import Struct

from strata.model.finding import Code


class Link(Struct, frozen=True, array_like=True, gc=False):
    target: str
    """The path and fragment, without display text or percent-encoding."""
    line: int
    start: int
    end: int
    commented: bool = False
    """Between `%%` marks, where Obsidian counts it but shows nothing."""


class Heading(Struct, frozen=True, array_like=True, gc=False):
    level: int
    text: str
    line: int
    start: int
    end: int


class Problem(Struct, frozen=True, array_like=True, gc=False):
    code: Code
    line: int | None
    message: str


class Outline(Struct, frozen=True, array_like=True, gc=False):
    """What is known of every note in the vault, and cached."""

    digest: str = ""
    links: tuple[Link, ...] = ()
    headings: tuple[Heading, ...] = ()
    block_ids: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    generated: bool = False
    blank: bool = False
    """It holds headings at most."""
    problems: tuple[Problem, ...] = ()
    may_be_private: bool = False
    """In whole or in part. Only reading its entries tells where."""
    landmarks: int = 0
    """A checksum of all by which links find it: its headings, block ids and aliases."""


class Property(Struct, frozen=True):
    values: tuple[str, ...]
    line: int


class LastUsed(Struct, frozen=True):
    """A `[last_used: …]` tag."""

    day: date | None
    fault: str
    """Why there is no day."""
    line: int
    date_start: int
    date_end: int
    end: int
    mark_end: int
    """The end of the ⚡ that follows it, or `end`."""


class Form(StrEnum):
    ITEM = "item"
    ROW = "row"
    PARAGRAPH = "paragraph"
    SECTION = "section"


class Entry(Struct, frozen=True, eq=False):
    """One memory. Its span is whole lines and takes in its children; its text is its own alone."""

    id: str
    path: str
    kind: Form
    index: int
    line: int
    last_line: int
    start: int
    end: int
    text: str
    """Markdown on one line, without Strata's bookkeeping, comments or secrets."""
    title: str
    headings: tuple[Heading, ...]
    parent: "Entry | None"
    tags: frozenset[str]
    """In lower case: its own, and those of its parents, its headings and its note."""
    fields: Mapping[str, str]
    last_used: tuple[LastUsed, ...]
    block_id: str
    task: str
    """The character in its check box, if it has one."""
    quoted: bool
    secret: bool
    """Its own lines hold a credential."""

    def has_tag(self, name: str) -> bool:
        return bool(self.tags) and any(tag == name or tag.startswith(name + "/") for tag in self.tags)

    def lineage(self) -> Iterator["Entry"]:
        """The entry, then its parents outwards."""
        entry: Entry | None = self
        while entry:
            yield entry
            entry = entry.parent

    @property
    def parent_item(self) -> "Entry | None":
        """The list item of which it is a detail."""
        return self.parent if self.parent and self.parent.kind is Form.ITEM else None

    @property
    def is_outermost(self) -> bool:
        """Whether it is an item, a row or a paragraph that is not inside another."""
        return self.kind is not Form.SECTION and (not self.parent or self.parent.kind is Form.SECTION)

    @property
    def section(self) -> str:
        """The heading that it stands under, unless that is the note's title."""
        return self.headings[-1].text if self.headings and self.headings[-1].level > 1 else ""

    @property
    def private(self) -> bool:
        return self.has_tag("private")

    @property
    def active(self) -> bool:
        return self.fields.get("status") not in ("superseded", "pending-cleanup")


def is_entry_id(name: str) -> bool:
    """Whether it has the form of one: ten hexadecimal digits."""
    return len(name) == 10 and not name.strip("0123456789abcdef")


class Note(Struct, frozen=True, eq=False, dict=True):
    path: str
    data: bytes
    outline: Outline
    shown: bytes = b""
    """`data` with every byte of a secret set to zero. All that is quoted comes from here."""
    body_start: int = 0
    properties: Mapping[str, Property] = {}
    entries: tuple[Entry, ...] = ()
    headings: tuple[Heading, ...] = ()
    """Those that divide it: not in a comment, a list or a quote."""
    private: tuple[tuple[int, int], ...] = ()
    """All that is private, in order: entries, and the headings, code and table heads that go with them."""
    definitions: Mapping[str, tuple[int, int]] = {}
    """The lines of its footnotes and link definitions, by their label in lower case: `^1`, `docs`."""
    asides: tuple[Entry, ...] = ()
    """The code and the HTML that belong to no entry, if they were asked for."""
    is_to_be_divided: bool = False
    """Its host puts `§` between entries, even if it has none yet."""
    dividers: tuple[int, ...] = ()
    """Where those stand. No heading, code or comment reaches past one."""

    def value(self, name: str) -> str:
        """The first value of a property, or nothing."""
        found = self.properties.get(name)
        return found.values[0] if found and found.values else ""

    def family(self, entry: Entry) -> tuple[Entry, ...]:
        """The entry and all that it holds."""
        last = entry.index + 1
        while last < len(self.entries) and self.entries[last].start < entry.end:
            last += 1
        return self.entries[entry.index : last]

    def holds_a_secret(self, start: int, end: int) -> bool:
        return self.shown.find(b"\0", start, end) >= 0

    def bytes_of(self, entry: Entry) -> bytes:
        return self.data[entry.start : entry.end]

    @property
    def is_private(self) -> bool:
        """All of it is."""
        if not self.private:
            return False
        start, end = self.private[0]
        return not self.data[self.body_start : start].strip() and not self.data[end:].strip()

    @property
    def readable(self) -> bool:
        return bool(self.outline.digest)

    @property
    def is_intact(self) -> bool:
        """True if `data` is the file's own bytes, with no stray one replaced. No other note may be edited."""
        return self.readable and all(problem.code is not Code.NOTE_UNREADABLE for problem in self.outline.problems)

    @property
    def is_a_drawing(self) -> bool:
        """True for Excalidraw's, whose lines are the labels of shapes."""
        return "excalidraw-plugin" in self.properties or self.path.lower().endswith(".excalidraw.md")

    @property
    def is_of_conversations(self) -> bool:
        """True for a journal that Strata has made of a host's stored conversations."""
        return "strata_conversations" in self.properties

    @property
    def is_a_board(self) -> bool:
        """True for the Kanban plugin's, whose headings are lanes and whose items are cards."""
        return "kanban-plugin" in self.properties


def name_of_note(path: str) -> str:
    return path.rpartition("/")[2][: -len(".md")]

"""A note as a tree of the parts that can leave it whole: sections, lists with their lead-ins, tables and entries."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from strata.markdown.comments import lone_markers
from strata.markdown.definitions import is_a_footnote
from strata.markdown.extent import end_of_text, home_of, source_of, with_its_code
from strata.markdown.lead_ins import is_a_lead_in
from strata.markdown.lines import Lines, Span, between, next_divider, outside
from strata.markdown.tags import without_bookkeeping
from strata.model.home import Home
from strata.model.note import Entry, Form, Heading, Note

_STARTS_IN_BOLD = re.compile(r"\W{0,3}\*\*")
_MARKER = re.compile(rb"[ \t]*<!--(?! *strata:)(?:(?!-->).)*-->\s*")
_CODE_BLOCK = re.compile(rb"(?ms)^ {0,3}(`{3,}|~{3,}).*?^ {0,3}\1[ \t]*\r?(?:\n|\Z)")
_BLANK_LINES = re.compile(rb"(?:[ \t]*(?:\r\n?|\n))*")


@dataclass(eq=False)
class Part:
    """Its span is whole lines. One with neither an entry nor a heading is a table, a quote, code or the note."""

    note: Note
    lines: Lines
    start: int
    end: int
    entry: Entry | None = None
    heading: Heading | None = None
    parent: "Part | None" = None
    children: list["Part"] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    """All that it holds."""

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def line(self) -> int:
        return self.entry.line if self.entry else self.lines.number(self.start)

    @property
    def last_line(self) -> int:
        return self.lines.number(self.end - 1)

    @property
    def text(self) -> str:
        """Its own words: those of its heading, its lead-in or its item."""
        return self.heading.text if self.heading else self.entry.text if self.entry else ""

    @property
    def is_the_whole(self) -> bool:
        """The note, or what stands under its title."""
        return not self.parent or bool(
            self.heading and self.heading.level == 1 and self.heading == self.note.headings[0]
        )

    @cached_property
    def characters(self) -> int:
        return len(self.note.data[self.start : self.end].decode())

    @property
    def span_with_its_gap(self) -> Span:
        """With the blank lines after it."""
        gap = _BLANK_LINES.match(self.note.data, self.end)
        return self.start, gap.end() if gap else self.end

    def ancestors(self) -> Iterator["Part"]:
        """The nearest first."""
        outer = self.parent
        while outer:
            yield outer
            outer = outer.parent

    def walk(self) -> Iterator["Part"]:
        """Itself, and all within it, in the note's order."""
        yield self
        for child in self.children:
            yield from child.walk()

    def holds(self, other: "Part") -> bool:
        return self.note is other.note and self.start <= other.start and other.end <= self.end

    def source(self) -> bytes:
        """Its lines, verbatim. A row comes under the head of its table."""
        if self.entry and self.entry.kind is Form.ROW:
            return source_of(self.note, self.entry)
        return self.note.data[self.start : self.end]

    def home(self) -> Home:
        if not self.heading and self.entries:
            # A whole table goes back as a block, and not as one row.
            home = home_of(self.note, self.entry or self.entries[0])
            return home if self.entry else Home(home.path, Form.PARAGRAPH, home.headings, follows=home.follows)
        above = [(outer.heading.level, outer.heading.text) for outer in self.ancestors() if outer.heading]
        return Home(self.note.path, Form.SECTION, tuple(reversed(above)))


def parts_of(note: Note) -> Part:
    """Parts are told apart by identity, so a note keeps its one tree for as long as it lives."""
    if "parts" not in vars(note):
        vars(note)["parts"] = _tree_of(note)
    whole: Part = vars(note)["parts"]
    return whole


def _tree_of(note: Note) -> Part:
    lines = Lines(note.data)
    whole = section = Part(note, lines, note.body_start, len(note.data))
    of_entry: dict[Entry, Part] = {}
    entries = (entry for entry in note.entries if entry.kind is not Form.SECTION and not is_a_footnote(entry))
    in_order: list[Heading | Entry] = [*note.headings, *entries]
    for found in sorted(in_order, key=lambda found: found.start):
        while section.parent and (end := next_divider(note.dividers, section.start, found.start)) < found.start:
            section = _closed(section, end)
        if isinstance(found, Heading):
            while section.heading and section.parent and section.heading.level >= found.level:
                section = _closed(section, found.start)
            section = _add(section, Part(note, lines, *lines.around(found.start, found.end), heading=found))
            continue
        part = of_entry[found] = _place(found, of_entry.get(found.parent) if found.parent else None, section)
        for holder in (part, *part.ancestors()):
            holder.entries.append(found)
            holder.end = max(holder.end, part.end, found.end)
    while section.parent:
        section = _closed(section, next_divider(note.dividers, section.start, end_of_text(note)))
    _add_its_code(whole)
    return whole


def found_again(part: Part, note: Note) -> Part | None:
    """In a later state of its note."""
    if note.data == part.note.data:
        return part

    def key(one: Part) -> tuple[object, ...]:
        return one.text, _words_of(one), [outer.text for outer in one.ancestors()]

    same = (other for other in parts_of(note).walk() if other.text == part.text and key(other) == key(part))
    return min(same, key=lambda other: abs(other.line - part.line), default=None)


def head_of(part: Part) -> Part:
    """The part without the list or the table that it heads."""
    if not part.entry or not part.children:
        return part
    _, end = part.lines.around(part.start, part.children[0].start)
    return Part(part.note, part.lines, part.start, end, part.entry, parent=part.parent, entries=[part.entry])


def _words_of(part: Part) -> str:
    return without_bookkeeping(part.source().decode())


def with_what_they_empty(parts: Collection[Part], may_go: Callable[[Part], bool]) -> list[Part]:
    """The outermost of them, in order. A table, a lead-in or a heading that may go does so with its last part."""
    leaving = set(parts)
    holders = {outer for part in parts for outer in part.ancestors()}
    for outer in sorted(holders, key=lambda outer: -sum(1 for _ in outer.ancestors())):
        if _is_emptied(outer, leaving) and may_go(outer):
            leaving.add(outer)
    return sorted((part for part in leaving if leaving.isdisjoint(part.ancestors())), key=lambda part: part.start)


def _is_emptied(part: Part, leaving: set[Part]) -> bool:
    is_only_a_label = (
        not part.entry or part.text.rstrip("*").endswith((":", "：")) or part.text.strip("*") == part.entry.title
    )
    # An empty section within it holds nothing back.
    rest = (child for child in part.children if child not in leaving and (child.children or not child.heading))
    return not part.is_the_whole and is_only_a_label and not any(rest)


def _closed(section: Part, end: int) -> Part:
    """Returns the one that holds it."""
    _, section.end = section.lines.around(section.start, end)
    # A marker at its foot closes, or opens, something larger.
    while (last := lone_markers(section.source())[-1:]) and not section.source()[last[0].end() :].strip():
        _, section.end = section.lines.around(section.start, section.start + last[0].start())
    _add_its_code(section)
    return section.parent or section


def _add_its_code(section: Part) -> None:
    """The blocks that follow no paragraph, and so belong to none."""
    data = section.note.data
    if data.find(b"```", *section.span) >= 0 or data.find(b"~~~", *section.span) >= 0:
        rest = outside([child.span for child in section.children], *section.span)
        gaps = [gap for span in rest for gap in between(section.note.dividers, *span)]
        for code in (
            code
            for gap in gaps
            if b"<!--" not in data[slice(*gap)] and b"%%" not in data[slice(*gap)]
            for code in _CODE_BLOCK.finditer(data, *gap)
        ):
            _add(section, Part(section.note, section.lines, *code.span()))
        section.children.sort(key=lambda child: child.start)


def _add(parent: Part, part: Part) -> Part:
    part.parent = parent
    parent.children.append(part)
    return part


def _place(entry: Entry, holder: Part | None, section: Part) -> Part:
    """The part that it makes, or the quote that it belongs to."""
    note, lines = section.note, section.lines
    if holder:
        return _add(holder, Part(note, lines, entry.start, entry.end, entry)) if holder.entry else holder
    above = section.children[-1] if section.children else None
    if entry.quoted:
        return _place_in_a_quote(entry, above, section)
    if entry.kind is Form.ROW:
        return _add(_table_of(entry, above, section), Part(note, lines, entry.start, entry.end, entry))
    start = _start_with_its_marker(note, lines, entry)
    parent = above if above and _introduces(above, entry, start) else section
    return _add(parent, Part(note, lines, start, with_its_code(note, entry).end, entry))


def _place_in_a_quote(entry: Entry, above: Part | None, section: Part) -> Part:
    """A quote of several entries is only taken whole."""
    note = section.note
    if above and above.entries[-1].quoted and all(map(bytes.strip, note.data[above.end : entry.start].splitlines())):
        above.entry = None
        return above
    return _add(
        section, Part(note, section.lines, entry.start, entry.end, entry if len(note.family(entry)) == 1 else None)
    )


def _table_of(row: Entry, above: Part | None, section: Part) -> Part:
    last = above.children[-1] if above and above.entry and above.children else above
    if last and last.children and not last.entry and last.end == row.start:
        return last
    start = section.lines.start_of(row.line - 2)
    parent = above if above and _introduces(above, row, start) else section
    return _add(parent, Part(section.note, section.lines, start, row.end))


def _introduces(above: Part, entry: Entry, start: int) -> bool:
    """A paragraph owns the list or the table after it if it ends in a colon, is a title in bold, or touches it."""
    lead_in, between = above.entry, above.note.data[above.end : start]
    if (
        not lead_in
        or lead_in.kind is not Form.PARAGRAPH
        or lead_in.quoted
        or entry.kind is Form.PARAGRAPH
        or between.strip()
    ):
        return False
    is_a_title = bool(_STARTS_IN_BOLD.match(lead_in.text)) and lead_in.text.endswith("**")
    return bool(above.children) or not between or is_a_title or is_a_lead_in(lead_in)


def _start_with_its_marker(note: Note, lines: Lines, entry: Entry) -> int:
    """A comment on the line above an item is a host's note about that item."""
    above = lines.start_of(max(1, entry.line - 1))
    is_marked = entry.kind is Form.ITEM and _MARKER.fullmatch(note.data, above, entry.start)
    return above if is_marked and not (entry.index and note.entries[entry.index - 1].end > above) else entry.start

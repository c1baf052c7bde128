"""How far an entry or a section reaches, and where it stands."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable

from msgspec.structs import replace

from strata.markdown.lines import Lines, Span, next_divider, with_line_feeds
from strata.model.home import Home
from strata.model.note import Entry, Form, Heading, Note

_CODE_BLOCK = re.compile(rb"(?ms)\s*?^(`{3,}|~{3,}).*?^\1[ \t]*(?:\r?\n|\Z)")
_PROMOTION = b"<!-- openclaw-memory-promotion:"
_REST_OF_A_MARKER = re.compile(rb"[^\r\n]*-->[ \t]*(?:\r\n?|\n)")


def home_of(note: Note, entry: Entry) -> Home:
    def neighbour(near: Iterable[Entry]) -> str:
        return next(
            (other.id for other in near if other.parent is entry.parent and other.headings == entry.headings), ""
        )

    headings = entry.headings[:-1] if entry.kind is Form.SECTION else entry.headings
    after = entry.index + len(note.family(entry))
    return Home(
        path=entry.path,
        kind=entry.kind,
        headings=tuple((heading.level, heading.text) for heading in headings),
        parent=entry.parent.id if entry.parent else "",
        follows=neighbour(note.entries[entry.index - 1].lineage()) if entry.index else "",
        precedes=neighbour(note.entries[after : after + 1]),
    )


def source_of(note: Note, entry: Entry) -> bytes:
    """An entry's lines, verbatim. A row comes under the head of its table, without which it is no row."""
    if entry.kind is not Form.ROW:
        return note.bytes_of(entry)
    first = entry
    while first.index and (row := note.entries[first.index - 1]).kind is Form.ROW and row.end == first.start:
        first = row
    head = note.data[: first.start].splitlines(keepends=True)[-2:]
    return b"".join(head).removeprefix(BOM_UTF8) + note.bytes_of(entry)


def with_its_code(note: Note, entry: Entry) -> Entry:
    """A paragraph such as `Run this:` travels with the code block that follows it."""
    if entry.kind is not Form.PARAGRAPH or entry.quoted:
        return entry
    code = _CODE_BLOCK.match(note.data, entry.end, next_divider(note.dividers, entry.start, len(note.data)))
    return replace(entry, end=code.end()) if code else entry


def with_its_marker(note: Note, entry: Entry) -> Entry:
    """OpenClaw owns the bullet below its marker, and may delete it. Left behind, the marker would claim another."""
    if entry.kind is not Form.ITEM or _PROMOTION not in note.data:
        return entry
    above = note.data.rfind(_PROMOTION, 0, entry.start)
    is_right_above = above >= 0 and _REST_OF_A_MARKER.fullmatch(note.data, above, entry.start)
    return replace(entry, start=above) if is_right_above and note.data[above - 1 : above] in b"\r\n" else entry


def section_span(note: Note, heading: Heading) -> Span:
    """A heading and all that stands under it."""
    return Lines(note.data).around(heading.start, section_end(note, heading))


def end_of_words(note: Note, entry: Entry) -> int:
    """Where marks can be added: at the end of the entry's first paragraph, before its block id."""
    family = note.family(entry)
    own = with_line_feeds(note.data[entry.start : family[1].start if len(family) > 1 else entry.end])
    paragraph = re.split(rb"\n[ \t>]*(?:\r?\n|```|~~~)", own)[0].rstrip()
    ending = rb"\s*\|\Z" if entry.kind is Form.ROW else rb"\s+\^[A-Za-z0-9-]+\Z"
    return entry.start + len(re.sub(ending, b"", paragraph))


def section_end(note: Note, heading: Heading | None) -> int:
    """Where a new heading can go within a section, without taking anything under itself."""
    if not heading:
        return end_of_text(note)
    later = (other for other in note.headings if other.start > heading.start)
    end = next((other.start for other in later if other.level <= heading.level), end_of_text(note))
    return next_divider(note.dividers, heading.start, end)


def end_of_text(note: Note) -> int:
    """The note's end or, in a board, the start of its settings, which the plugin finds only if they come last."""
    settings = note.data.rfind(b"%% kanban:settings") if note.is_a_board else -1
    return settings if settings >= 0 else len(note.data)

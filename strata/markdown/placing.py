"""Where new lines go in a note, as a splice that leaves every other byte alone."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from strata.markdown.extent import end_of_text, section_end, source_of, with_its_marker
from strata.markdown.lines import DIVIDER, Lines, newline_of, next_divider, text_start, with_newlines
from strata.markdown.removal import is_divided
from strata.markdown.tags import without_bookkeeping
from strata.model.change import Splice
from strata.model.home import Home
from strata.model.note import Entry, Form, Heading, Note


def at_end(note: Note, text: str) -> Splice:
    carries_on_a_list = _ends_a_list(note, len(note.data.rstrip())) and text.startswith("- ") and not is_divided(note)
    return _insert(note, end_of_text(note), text, tight=carries_on_a_list)


def above(note: Note, position: int, text: str) -> Splice:
    """A block of its own, above the line that starts there."""
    return _insert(note, position, text, tight=False)


def after_title(note: Note, text: str) -> Splice:
    """A paragraph of its own, below the note's title."""
    headings = note.headings
    titled = headings and headings[0].level == 1 and not note.data[note.body_start : headings[0].start].strip()
    return _insert(note, _line_end(note, headings[0]) if titled else note.body_start, text, tight=False)


def in_section(note: Note, heading: Heading, items: str) -> Iterator[Splice]:
    """The places for list items under a heading, the better first."""
    yield _in_section(note, heading, Form.ITEM, items)
    yield _insert(note, _line_end(note, heading), items, tight=False)


def in_item(note: Note, parent: Entry, items: str) -> Splice:
    """List items as its last children, as far indented as the others."""
    family = note.family(parent)
    indent = re.match(r"[ \t]*", note.bytes_of(family[:2][-1]).decode())
    margin = (indent[0] if indent else "") + ("" if len(family) > 1 else "\t")
    return _insert(note, parent.end, textwrap.indent(items, margin), tight=True)


def ways_home(note: Note, home: Home, source: str) -> Iterator[Splice]:
    """The places for an entry, the best first: beside its old neighbours, in its parent, under its old heading."""
    yield from _beside_a_neighbour(note, home, source)
    parent = next((entry for entry in note.entries if entry.id == home.parent), None)
    if parent and parent.kind is Form.ITEM and home.kind is Form.ITEM:
        yield _insert(note, parent.end, source, tight=True)
    text = dedented(source)
    found, missing = deepest_heading(note, home.headings)
    if missing:
        headings = "".join(f"{'#' * level} {name}\n\n" for level, name in missing)
        yield _insert(note, section_end(note, found), headings + text, tight=False)
    else:
        yield _in_section(note, found, home.kind, text)
        if home.kind is not Form.SECTION:
            yield _insert(note, _line_end(note, found) if found else note.body_start, text, tight=False)


def dedented(source: str) -> str:
    return textwrap.dedent(source.replace("\r\n", "\n"))


def _beside_a_neighbour(note: Note, home: Home, source: str) -> Iterator[Splice]:
    _, section = home.headings[-1] if home.headings else (0, "")
    neighbours = (entry for entry in note.entries if entry.id in (home.follows, home.precedes))
    nearby = {entry.id: entry for entry in neighbours if _name(_nearest_heading(entry)) == _name(section)}
    above, below = nearby.get(home.follows), nearby.get(home.precedes)
    if home.kind in (Form.ITEM, Form.ROW):
        lines = source.splitlines(keepends=True)[-1] if home.kind is Form.ROW else source
        if above and above.kind is home.kind and _shares_a_head(note, above, source):
            yield _insert(note, above.end, lines, tight=True)
        if below and below.kind is home.kind and _shares_a_head(note, below, source):
            yield _insert(note, with_its_marker(note, below).start, lines, tight=True)
    if above and home.kind is not Form.ROW and not above.parent:
        yield _insert(note, above.end, source, tight=False)
    if below and home.kind is Form.PARAGRAPH and below.kind is Form.PARAGRAPH and not below.parent:
        yield _insert(note, below.start, source, tight=False)


def _name(heading: str) -> str:
    """A heading that was made private, or public, is still that heading."""
    return without_bookkeeping(heading.casefold().replace("#private", ""))


def _nearest_heading(entry: Entry) -> str:
    return entry.headings[-1].text if entry.headings else ""


def _shares_a_head(note: Note, entry: Entry, source: str) -> bool:
    """A row belongs only in a table with its own head."""
    if entry.kind is not Form.ROW:
        return True
    return source_of(note, entry).decode().split("\n")[0].split() == source.split("\n")[0].split()


def deepest_heading(note: Note, chain: Sequence[tuple[int, str]]) -> tuple[Heading | None, list[tuple[int, str]]]:
    """The innermost of these headings that the note still has, and those below it that it lacks."""
    found, missing = None, list(chain)
    for position, (_, name) in enumerate(chain):
        later = (heading for heading in note.headings if not found or heading.start > found.start)
        namesakes = (heading for heading in later if _name(heading.text) == _name(name))
        if match := next(namesakes, None):
            found, missing = match, list(chain[position + 1 :])
    # A note that was only given a new title needs no second one.
    return found, [(level, name) for level, name in missing if level > 1 or not note.headings]


def _in_section(note: Note, heading: Heading | None, kind: Form, text: str) -> Splice:
    if kind is Form.SECTION:
        return _insert(note, section_end(note, heading), text, tight=False)
    start = _line_end(note, heading) if heading else note.body_start
    end = next((other.start for other in note.headings if other.start >= start), end_of_text(note))
    if heading:
        end = next_divider(note.dividers, heading.start, end)
    peers = [
        entry
        for entry in note.entries
        if start <= entry.start < end and entry.kind is kind and not entry.quoted and not entry.parent_item
    ]
    if kind is not Form.PARAGRAPH and (peers := [entry for entry in peers if _shares_a_head(note, entry, text)]):
        row_only = text.splitlines(keepends=True)[-1] if kind is Form.ROW else text
        return _insert(note, peers[-1].end, row_only, tight=True)
    content = note.data[start:end]
    if not content.strip():
        first_blank_line = b"".join(content.splitlines(keepends=True)[:1])
        return _insert(note, start + len(first_blank_line), text, tight=False)
    _, content_end = Lines(note.data).around(start, end)
    if kind is Form.ROW:
        # A row comes with its table's head and rule. A table that lost all its rows still ends in that rule.
        lines = text.splitlines()
        rule, row = lines[1], lines[-1]
        if content.rstrip().endswith(rule.strip().encode()):
            return _insert(note, content_end, row, tight=True)
    return _insert(note, content_end, text, tight=False)


def _line_end(note: Note, heading: Heading) -> int:
    _, end = Lines(note.data).around(heading.start, heading.end)
    return end


def _ends_a_list(note: Note, position: int) -> bool:
    return any(entry.kind is Form.ITEM and entry.start < position <= entry.end for entry in note.entries[-1:])


def _insert(note: Note, position: int, text: str, *, tight: bool) -> Splice:
    """Whole lines at a line's start, set off as the note does it unless they carry on a list or a table."""
    above = with_newlines(note.data[max(note.body_start, position - 200) : position], b"\n")
    below = note.data[position : position + 200]
    is_in_mid_line = position > text_start(note.data) and note.data[position - 1] not in b"\r\n"
    lead, trail = b"\n" if is_in_mid_line else b"", b""
    if not tight and is_divided(note):
        lead += DIVIDER + b"\n" if above.strip() and above.split()[-1] != DIVIDER else b""
        trail = DIVIDER + b"\n" if below.strip() and below.split()[0] != DIVIDER else b""
    elif not tight:
        lead += b"\n" if above.strip() and not re.search(rb"\n[ \t]*\n\Z", above) else b""
        trail = b"\n" if below and below.splitlines()[0].strip() else b""
    lines = lead + text.rstrip("\r\n").encode() + b"\n" + trail
    return Splice(position, position, with_newlines(lines, newline_of(note.data)))

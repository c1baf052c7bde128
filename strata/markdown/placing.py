"""Where new lines go in a note, as a splice that leaves every other byte alone."""

import re
import textwrap
from collections.abc import Sequence

from strata.markdown.extent import section_end, source_of
from strata.markdown.lines import Lines, newline_of, text_start, with_newlines
from strata.markdown.tags import without_bookkeeping
from strata.model.change import Splice
from strata.model.home import Home
from strata.model.note import Entry, Heading, Kind, Note


def at_end(note: Note, text: str) -> Splice:
    carries_on_a_list = _ends_a_list(note, len(note.data.rstrip())) and text.startswith("- ")
    return _insert(note, len(note.data), text, tight=carries_on_a_list)


def after_title(note: Note, text: str) -> Splice:
    """A paragraph of its own, below the note's title."""
    headings = note.headings
    titled = headings and headings[0].level == 1 and not note.data[note.body_start : headings[0].start].strip()
    return _insert(note, _line_end(note, headings[0]) if titled else note.body_start, text, tight=False)


def under_heading(note: Note, names: Sequence[str], text: str) -> Splice:
    """List items, at the end of the first section with one of these names, which is added if need be."""
    for name in names:
        for heading in note.headings:
            if heading.level > 1 and re.search(rf"(?<![a-z]){re.escape(name.lower())}(?![a-z])", heading.text.lower()):
                return _in_section(note, heading, Kind.ITEM, text)
    return at_end(note, f"## {names[0]}\n\n{text}")


def back_home(note: Note, home: Home, source: str) -> Splice:
    """An entry, beside its old neighbours or in its parent if they are still there, else under its old heading."""
    if splice := _beside_a_neighbour(note, home, source):
        return splice
    parent = next((entry for entry in note.entries if entry.id == home.parent), None)
    if parent and parent.kind is Kind.ITEM and home.kind is Kind.ITEM:
        return _insert(note, parent.end, source, tight=True)
    text = textwrap.dedent(source.replace("\r\n", "\n"))
    if not home.headings:
        return _in_section(note, None, home.kind, text)
    found, missing = _deepest_heading(note, home.headings)
    if not missing:
        return _in_section(note, found, home.kind, text)
    headings = "".join(f"{'#' * level} {name}\n\n" for level, name in missing)
    return _insert(note, section_end(note, found), headings + text, tight=False)


def _beside_a_neighbour(note: Note, home: Home, source: str) -> Splice | None:
    _, section = home.headings[-1] if home.headings else (0, "")
    nearby = {entry.id: entry for entry in note.entries if _nearest_heading(entry) == section}
    above, below = nearby.get(home.follows), nearby.get(home.precedes)
    if home.kind in (Kind.ITEM, Kind.ROW):
        lines = source.splitlines(keepends=True)[-1] if home.kind is Kind.ROW else source
        if above and above.kind is home.kind and _shares_a_head(note, above, source):
            return _insert(note, above.end, lines, tight=True)
        if below and below.kind is home.kind and _shares_a_head(note, below, source):
            return _insert(note, below.start, lines, tight=True)
    if above and home.kind is not Kind.ROW and not above.parent:
        return _insert(note, above.end, source, tight=False)
    return None


def _nearest_heading(entry: Entry) -> str:
    return entry.headings[-1].text if entry.headings else ""


def _shares_a_head(note: Note, entry: Entry, source: str) -> bool:
    """A row belongs only in a table with its own head."""
    if entry.kind is not Kind.ROW:
        return True
    return source_of(note, entry).decode().split("\n")[0].split() == source.split("\n")[0].split()


def _deepest_heading(note: Note, chain: Sequence[tuple[int, str]]) -> tuple[Heading | None, list[tuple[int, str]]]:
    """The innermost of these headings that the note still has, and those below it that it lacks."""
    found, missing = None, list(chain)
    for position, (_, name) in enumerate(chain):
        wanted = without_bookkeeping(name).casefold()
        later = (heading for heading in note.headings if not found or heading.start > found.start)
        namesakes = (heading for heading in later if without_bookkeeping(heading.text).casefold() == wanted)
        if match := next(namesakes, None):
            found, missing = match, list(chain[position + 1 :])
    # A note that was only given a new title needs no second one.
    return found, [(level, name) for level, name in missing if level > 1 or not note.headings]


def _in_section(note: Note, heading: Heading | None, kind: Kind, text: str) -> Splice:
    if kind is Kind.SECTION:
        return _insert(note, section_end(note, heading), text, tight=False)
    start = _line_end(note, heading) if heading else note.body_start
    end = next((other.start for other in note.headings if other.start >= start), len(note.data))
    peers = [
        entry
        for entry in note.entries
        if start <= entry.start < end and entry.kind is kind and not entry.quoted and not entry.parent_item
    ]
    if kind is not Kind.PARAGRAPH and (peers := [entry for entry in peers if _shares_a_head(note, entry, text)]):
        row_only = text.splitlines(keepends=True)[-1] if kind is Kind.ROW else text
        return _insert(note, peers[-1].end, row_only, tight=True)
    content = note.data[start:end]
    if not content.strip():
        first_blank_line = b"".join(content.splitlines(keepends=True)[:1])
        return _insert(note, start + len(first_blank_line), text, tight=False)
    _, content_end = Lines(note.data).around(start, end)
    if kind is Kind.ROW:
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
    return any(entry.kind is Kind.ITEM and entry.start < position <= entry.end for entry in note.entries[-1:])


def _insert(note: Note, position: int, text: str, *, tight: bool) -> Splice:
    """Whole lines at a line's start, set off by blank lines unless they carry on a list or a table."""
    above = with_newlines(note.data[max(note.body_start, position - 200) : position], b"\n")
    below = note.data[position : position + 200]
    is_in_mid_line = position > text_start(note.data) and note.data[position - 1] not in b"\r\n"
    lead = b"\n" if is_in_mid_line else b""
    if not tight and above.strip() and not re.search(rb"\n[ \t]*\n\Z", above):
        lead += b"\n"
    trail = b"\n" if not tight and below and below.splitlines()[0].strip() else b""
    lines = lead + text.rstrip("\r\n").encode() + b"\n" + trail
    return Splice(position, position, with_newlines(lines, newline_of(note.data)))

"""Lines that speak for the list, table or code that follows them: `Never run these:`."""

import re
from collections.abc import Iterator
from itertools import takewhile

from strata.model.note import Entry, Form, Note

_ENDS_IN_A_COLON = re.compile(r"[:：](?:[*_]|</private>)*(?: #\S+)*$")
_ONLY_TAGS = re.compile(r"#\S+(?: #\S+)*")
_TABLE = re.compile(rb"\s*(?:[ \t]*\|[^\r\n]*(?:\r\n?|\n|\Z))+")
_BLOCK_FOLLOWS = re.compile(rb"\s*(?:[-*+]\s|\d+[.)]\s|\||```|~~~)")


def introduces_a_block(note: Note, entry: Entry) -> bool:
    return is_a_lead_in(entry) and bool(_BLOCK_FOLLOWS.match(note.data, entry.end))


def introduced_items(note: Note) -> Iterator[tuple[Entry, Entry]]:
    """Each item of a list under a lead-in, with that lead-in."""
    lead_in, end = None, 0
    for entry in note.entries:
        if not entry.is_outermost:
            continue
        if lead_in and entry.kind is Form.ITEM and not note.data[end : entry.start].strip():
            yield entry, lead_in
        else:
            lead_in = entry if is_a_lead_in(entry) else None
        end = entry.end


def is_a_lead_in(entry: Entry) -> bool:
    return entry.kind is Form.PARAGRAPH and bool(_ENDS_IN_A_COLON.search(entry.text[-200:]))


def is_only_tags(entry: Entry) -> bool:
    return entry.kind is Form.PARAGRAPH and bool(_ONLY_TAGS.fullmatch(entry.text))


def rows_under(note: Note, lead_in: Entry) -> list[Entry]:
    """Those of the table that follows it."""
    table = _TABLE.match(note.data, lead_in.end)
    end = table.end() if table else 0
    return list(takewhile(lambda row: row.kind is Form.ROW and row.start < end, note.entries[lead_in.index + 1 :]))

"""Lines that speak for what follows them: `Never run these:`, a table's head, or tags alone under a heading."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from strata.markdown.tags import hashtags
from strata.model.note import Entry, Heading, Kind, Note

_ENDS_IN_A_COLON = re.compile(r"[:：][*_]*(?: #\S+)*$")
_ONLY_TAGS = re.compile(r"#\S+(?: #\S+)*")
_BLOCK_FOLLOWS = re.compile(rb"\s*(?:[-*+]\s|\d+[.)]\s|\||```|~~~)")


def introduces_a_block(note: Note, entry: Entry) -> bool:
    return _is_a_lead_in(entry) and bool(_BLOCK_FOLLOWS.match(note.data, entry.end))


def introduced_items(note: Note) -> Iterator[tuple[Entry, Entry]]:
    """Each item of a list under a lead-in, with that lead-in."""
    lead_in, end = None, 0
    for entry in note.entries:
        if not entry.is_outermost:
            continue
        if lead_in and entry.kind is Kind.ITEM and not note.data[end : entry.start].strip():
            yield entry, lead_in
        else:
            lead_in = entry if _is_a_lead_in(entry) else None
        end = entry.end


class Privacy:
    """Hands `#private` down from such a line. It is shown a note's entries in order."""

    def __init__(self, data: bytes, headings: list[Heading]) -> None:
        self._data = data
        self._headings = headings
        self._last: Entry | None = None
        self._in_private_block = False
        self._private_until = 0

    def applied_to(self, entry: Entry) -> Entry:
        if not entry.is_outermost:
            return entry
        inherited = self._continues_a_private_block(entry)
        self._in_private_block = inherited or (entry.private and _is_a_lead_in(entry))
        if entry.private and self._tags_its_section(entry):
            self._private_until = max(self._private_until, self._section_end(entry))
        self._last = entry
        is_private = inherited or entry.start < self._private_until
        return replace(entry, tags=entry.tags | {"private"}) if is_private else entry

    def _continues_a_private_block(self, entry: Entry) -> bool:
        between = self._data[self._last.end if self._last else 0 : entry.start].strip().splitlines()
        if entry.kind is Kind.ROW and len(between) > 1:
            # A table's first row: the two lines above it are the head and the rule.
            is_introduced = self._last is not None and _is_a_lead_in(self._last) and len(between) == 2
            return "private" in hashtags(between[-2].decode()) or (self._in_private_block and is_introduced)
        return self._in_private_block and entry.kind in (Kind.ITEM, Kind.ROW) and not between

    def _tags_its_section(self, entry: Entry) -> bool:
        is_first = not self._last or self._last.headings != entry.headings
        return is_first and entry.kind is Kind.PARAGRAPH and bool(_ONLY_TAGS.fullmatch(entry.text))

    def _section_end(self, entry: Entry) -> int:
        level = entry.headings[-1].level if entry.headings else 0
        later = (heading.start for heading in self._headings if heading.start > entry.start and heading.level <= level)
        return next(later, len(self._data))


def _is_a_lead_in(entry: Entry) -> bool:
    return entry.kind is Kind.PARAGRAPH and bool(_ENDS_IN_A_COLON.search(entry.text[-200:]))

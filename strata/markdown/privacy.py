"""What in a note is private: `#private`, with all that it is handed down to, and `<private>…</private>`."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import islice

from msgspec.structs import replace

from strata.markdown.definitions import labels_in
from strata.markdown.lead_ins import is_a_lead_in, is_only_tags
from strata.markdown.lines import Lines, Span, merged, overlaps
from strata.model.note import Entry, Heading, Kind

_TAG = re.compile(rb"(?i)(?<![A-Za-z0-9&/#\[\\_-])(?<!\]\()#private(?![\w-])")
_ELEMENT_TAG = re.compile(rb"(?i)<(/?)private(?: [^<>\n]{0,200})?>")
_ONLY_BOLD = re.compile(r"(\*\*|__)(?:(?!\1).)+\1(?: #\S+)*")
_BLANK_LINES_OR_TABLE = re.compile(rb"(?:[ \t>]*+(?:\|[^\n]*+)?\r?\n)*+")
_BLANK_LINES = re.compile(rb"(?:[ \t>]*+\r?(?:\n|\Z))*+")


def private_elements(outside_code: bytes, lines: Lines) -> list[Span]:
    """One that is left open at the start of a line hides the rest of the note; within a line, only itself."""
    spans, opened = [], []
    for tag in _ELEMENT_TAG.finditer(outside_code):
        if not tag[1]:
            opened.append(tag.span())
        elif opened:
            spans.append((opened.pop()[0], tag.end()))
    for start, end in opened:
        starts_its_line = not outside_code[lines.start_of(lines.number(start)) : start].strip()
        spans.append((start, len(outside_code) if starts_its_line else end))
    return merged(spans)


class Privacy:
    """Is shown a note's entries in order. It tags those that are private by their place, and notes what is private."""

    def __init__(
        self,
        prose: bytes,
        lines: Lines,
        outside_code: bytes,
        elements: Sequence[Span],
        headings: Sequence[Heading],
        definitions: Mapping[str, Span],
    ) -> None:
        self._prose = prose
        self._lines = lines
        self._headings = headings
        self._marks = merged([*elements, *(tag.span() for tag in _TAG.finditer(outside_code))])
        self._definitions = definitions
        self._footnote_at = {start: label for label, (start, _) in definitions.items()}
        self._sections = merged(self._section(head) for head in headings if self._is_marked(head.start, head.end))
        marked = ((lines.number(start), lines.number(end - 1)) for start, end in self._marks)
        self._spans = [*self._sections, *((lines.start_of(first), lines.start_of(last + 1)) for first, last in marked)]
        self._private_until = 0
        self._last: Entry | None = None
        self._last_sibling: dict[Entry | None, Entry] = {}
        self._in_private_block: set[Entry] = set()
        self._is_cited_in_public: dict[str, bool] = {}

    @property
    def spans(self) -> tuple[Span, ...]:
        cited = (self._definitions[label] for label, in_public in self._is_cited_in_public.items() if not in_public)
        return tuple(merged([*self._spans, *cited]))

    def applied_to(self, entry: Entry, own_spans: Sequence[Span]) -> Entry:
        above = self._last_sibling.get(entry.parent)
        block_start = self._start_of_private_block(entry, above)
        if label := self._footnote_at.get(entry.start):
            self._hide_if_cited_in_private_only(label)
        is_private = (
            entry.private
            or block_start is not None
            or entry.start < self._private_until
            or overlaps(self._sections, entry.start, entry.start + 1)
            or any(self._is_marked(*span) for span in own_spans)
        )
        if is_private:
            entry = replace(entry, tags=entry.tags | {"private"})
            self._hand_down(entry, block_start)
        self._note_citations(entry, own_spans)
        self._last = self._last_sibling[entry.parent] = entry
        return entry

    def _is_marked(self, start: int, end: int) -> bool:
        return overlaps(self._marks, start, end)

    def _start_of_private_block(self, entry: Entry, above: Entry | None) -> int | None:
        """For an item or a row that a private line introduces, where the text between the two starts."""
        if entry.kind not in (Kind.ITEM, Kind.ROW):
            return None
        gap_start = above.end if above else 0
        if entry.kind is Kind.ROW and not (above and above.kind is Kind.ROW and above.end == entry.start):
            # A table's first row: the two lines above it are the head and the rule.
            head = self._lines.start_of(max(1, entry.line - 2))
            is_introduced = above in self._in_private_block and above.kind is Kind.PARAGRAPH
            if self._is_marked(head, entry.start) or (is_introduced and self._is_blank(gap_start, head)):
                return head
            return None
        return gap_start if above in self._in_private_block and self._is_blank(gap_start, entry.start) else None

    def _hand_down(self, entry: Entry, block_start: int | None) -> None:
        start, end = entry.start if block_start is None else block_start, entry.end
        if block_start is not None:
            self._in_private_block.add(entry)
        elif entry.kind is Kind.PARAGRAPH:
            introduces = is_a_lead_in(entry) or _ONLY_BOLD.fullmatch(entry.text)
            # Code is blank here, so the code that follows goes with it.
            if following := (_BLANK_LINES_OR_TABLE if introduces else _BLANK_LINES).match(self._prose, end):
                end = following.end()
            if introduces:
                self._in_private_block.add(entry)
            if self._tags_its_section(entry):
                start, end = self._section(entry.headings[-1]) if entry.headings else (0, len(self._prose))
                self._private_until = max(self._private_until, end)
        self._spans.append((start, end))

    def _tags_its_section(self, entry: Entry) -> bool:
        is_first = not self._last or self._last.headings != entry.headings
        return is_first and entry.is_outermost and is_only_tags(entry) and self._is_marked(entry.start, entry.end)

    def _note_citations(self, entry: Entry, own_spans: Sequence[Span]) -> None:
        for span in own_spans if self._definitions else ():
            for label in labels_in(self._prose[slice(*span)]):
                if label in self._definitions and self._definitions[label][0] != entry.start:
                    self._is_cited_in_public[label] = self._is_cited_in_public.get(label) or not entry.private

    def _hide_if_cited_in_private_only(self, label: str) -> None:
        if not self._is_cited_in_public.get(label, True):
            self._private_until = max(self._private_until, self._definitions[label][1])

    def _section(self, heading: Heading) -> Span:
        first = bisect_right(self._headings, heading.start, key=lambda other: other.start)
        ends = (other.start for other in islice(self._headings, first, None) if other.level <= heading.level)
        return heading.start, next(ends, len(self._prose))

    def _is_blank(self, start: int, end: int) -> bool:
        return not self._prose[start:end].strip(b" \t\r\n>")

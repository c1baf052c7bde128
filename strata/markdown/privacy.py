"""What in a note is private: `#private`, with all that it is handed down to, and `<private>…</private>`."""

import re
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from strata.markdown.definitions import label_defined_by, labels_in
from strata.markdown.lead_ins import is_a_lead_in, is_only_tags
from strata.markdown.lines import Lines, Span, merged, overlaps
from strata.markdown.private_marks import private_stretches, private_tags
from strata.model.note import Entry, Form, Heading

_ONLY_BOLD = re.compile(r"(\*\*|__)(?:(?!\1).)+\1(?: #\S+)*")
_BLANK_LINES_OR_TABLE = re.compile(rb"(?:[ \t>]*+(?:\|[^\n]*+)?\r?\n)*+")
_BLANK_LINES = re.compile(rb"(?:[ \t>]*+\r?(?:\n|\Z))*+")


class Privacy:
    """Is shown a note's entries in order. It tags those that are private by their place, and notes what is private."""

    def __init__(
        self,
        data: bytes,
        prose: bytes,
        lines: Lines,
        outside_code: bytes,
        elements: Sequence[Span],
        headings: Sequence[Heading],
        definitions: Mapping[str, Span],
        dividers: Sequence[int],
    ) -> None:
        self._prose = prose
        self._lines = lines
        self._marks = merged([*elements, *private_tags(outside_code)])
        self._definitions = definitions
        self._sections = private_stretches(data, outside_code, headings, self._marks, dividers)
        marked = ((lines.number(start), lines.number(end - 1)) for start, end in self._marks)
        self._spans = [*self._sections, *((lines.start_of(first), lines.start_of(last + 1)) for first, last in marked)]
        self._private_until = 0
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
        if not self._is_cited_in_public.get(label_defined_by(entry), True):
            self._private_until = max(self._private_until, entry.end, self._end_of_definition(entry))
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
        self._last_sibling[entry.parent] = entry
        return entry

    def _is_marked(self, start: int, end: int) -> bool:
        return overlaps(self._marks, start, end)

    def _start_of_private_block(self, entry: Entry, above: Entry | None) -> int | None:
        """For an item or a row that a private line introduces, where the text between the two starts."""
        if entry.kind not in (Form.ITEM, Form.ROW):
            return None
        gap_start = above.end if above else 0
        if entry.kind is Form.ROW and not (above and above.kind is Form.ROW and above.end == entry.start):
            # A table's first row: the two lines above it are the head and the rule.
            head = self._lines.start_of(max(1, entry.line - 2))
            is_introduced = above in self._in_private_block and above.kind is Form.PARAGRAPH
            if self._is_marked(head, entry.start) or (is_introduced and self._is_blank(gap_start, head)):
                return head
            return None
        return gap_start if above in self._in_private_block and self._is_blank(gap_start, entry.start) else None

    def _hand_down(self, entry: Entry, block_start: int | None) -> None:
        start, end = entry.start if block_start is None else block_start, entry.end
        if block_start is not None:
            self._in_private_block.add(entry)
        elif entry.kind is Form.PARAGRAPH:
            introduces = is_a_lead_in(entry) or is_only_tags(entry) or _ONLY_BOLD.fullmatch(entry.text)
            # Code is blank here, so the code that follows goes with it.
            if following := (_BLANK_LINES_OR_TABLE if introduces else _BLANK_LINES).match(self._prose, end):
                end = following.end()
            if introduces:
                self._in_private_block.add(entry)
        self._spans.append((start, end))

    def _note_citations(self, entry: Entry, own_spans: Sequence[Span]) -> None:
        for span in own_spans if self._definitions else ():
            for label in labels_in(self._prose[slice(*span)]):
                if label in self._definitions and label != label_defined_by(entry):
                    self._is_cited_in_public[label] = self._is_cited_in_public.get(label) or not entry.private

    def _end_of_definition(self, entry: Entry) -> int:
        """A footnote may have further paragraphs."""
        return self._definitions[label_defined_by(entry)][1]

    def _is_blank(self, start: int, end: int) -> bool:
        return not self._prose[start:end].strip(b" \t\r\n>")

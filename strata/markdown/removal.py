"""The splices that take entries out of a note, and leave the rest whole."""

from collections.abc import Iterable

from strata.markdown.definitions import cited_by
from strata.markdown.extent import with_its_marker
from strata.markdown.lines import DIVIDER, DIVIDER_LINE, Span, blanked, merged, outside, text_start, with_line_feeds
from strata.markdown.parts import Part
from strata.model.change import Splice
from strata.model.note import Entry, Note


def removal(note: Note, entries: Iterable[Entry]) -> list[Splice]:
    return removal_of_spans(note, [(with_its_marker(note, entry).start, entry.end) for entry in entries])


def removal_of_parts(note: Note, parts: Iterable[Part]) -> list[Splice]:
    """Blank lines would pile up, so where there is one above, those below go too."""
    spans: list[Span] = []
    for part in sorted(parts, key=lambda part: part.start):
        start = spans.pop()[0] if spans and not note.data[spans[-1][1] : part.start].strip() else part.start
        is_set_off = not start or not note.data[max(0, start - 80) : start].splitlines()[-1].strip()
        spans.append((start, part.span_with_its_gap[1] if is_set_off else part.end))
    return removal_of_spans(note, spans)


def removal_of_spans(note: Note, spans: list[Span]) -> list[Splice]:
    """With them go the footnotes that nothing else cites, and each `§` that has nothing left to divide."""
    if not spans:
        return []
    if note.definitions:
        spans = _with_their_own_definitions(note, spans)
    if DIVIDER in note.data:
        spans = merged([*spans, *_idle_dividers(note, spans)])
    return [Splice(*span) for span in sorted(spans)]


def is_divided(note: Note) -> bool:
    """Whether `§` stands between its entries."""
    return note.is_to_be_divided or bool(_dividers(note))


def _with_their_own_definitions(note: Note, spans: list[Span]) -> list[Span]:
    """One that stands inside a span stays, if something outside cites it. One that is named itself goes."""
    gone = b"\n".join(note.data[start:end] for start, end in spans)
    staying = blanked(note.data, [*spans, *note.definitions.values()])
    still_cited = merged(span for span in cited_by(note, staying) if all(span[0] != start for start, _ in spans))
    return [part for span in merged([*spans, *cited_by(note, gone)]) for part in outside(still_cited, *span)]


def _idle_dividers(note: Note, spans: list[Span]) -> list[Span]:
    """Each stretch that is emptied takes the divider below it or, at the note's end, the one above."""
    dividers, rest = _dividers(note), blanked(note.data, spans)
    starts = [max(note.body_start, text_start(note.data)), *(end for _, end in dividers)]
    ends = [*(start for start, _ in dividers), len(note.data)]
    idle, is_text_below = [], False
    for number, (start, end) in reversed(list(enumerate(zip(starts, ends, strict=True)))):
        if rest[start:end].strip():
            is_text_below = True
        elif note.data[start:end].strip() and (is_text_below or number):
            idle.append(dividers[number if is_text_below else number - 1])
    return idle


def _dividers(note: Note) -> list[Span]:
    """Not those in an entry's code, which the entry's span takes in."""
    if DIVIDER not in note.data:
        return []
    between_entries = blanked(with_line_feeds(note.data), [(entry.start, entry.end) for entry in note.entries])
    return [line.span() for line in DIVIDER_LINE.finditer(between_entries)]

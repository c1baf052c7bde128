"""The marks that say `private`, and the stretches of a note that they cover whatever entries stand there."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice

from strata.markdown.lines import DIVIDER_LINE, Lines, Span, between, dividers_in, merged, next_divider, overlaps
from strata.model.note import Heading

_TAG = re.compile(rb"(?i)(?<![A-Za-z0-9&/#\[\\_-])(?<!\]\()#private(?![\w-])|\[!private\]")
_ELEMENT_TAG = re.compile(rb"(?i)<(/?)private(?: [^<>\n]{0,200})?>")
_LINE_OF_TAGS = re.compile(
    rb"(?im)^(?:\xef\xbb\xbf)?(?:[*_]{0,2}tags?[*_]{0,2}::?[*_]{0,2}(?P<names>(?:[ \t,\[\]]++[^\s,\[\]]++){1,20}+)\]?"
    rb"|(?:#[^\s#]++[ \t,]*+)++)[ \t]*+\r?$"
)
_FOLD = re.compile(rb"(?i)<details\b[^<>]{0,200}>(?:\s*<summary\b[^\n]{0,400}?</summary>)?|(?P<closes></details>)")
_ONLY_FRONT_MATTER = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s++|---|[\w-]++::? [^\n]*+)*+")
_LIST_OR_TABLE = re.compile(rb"\s*(?:[-*+]\s|\d+[.)]\s|\|)")


def private_elements(outside_code: bytes, lines: Lines, dividers: Sequence[int]) -> list[Span]:
    """One that is left open at the start of a line hides all up to the next divider; within a line, only itself."""
    spans, opened = [], []
    for tag in _ELEMENT_TAG.finditer(outside_code):
        if not tag[1]:
            opened.append(tag.span())
        elif opened:
            spans.append((opened.pop()[0], tag.end()))
    for start, end in opened:
        starts_its_line = not outside_code[lines.start_of(lines.number(start)) : start].strip()
        spans.append((start, next_divider(dividers, start, len(outside_code)) if starts_its_line else end))
    return merged(spans)


def private_tags(outside_code: bytes) -> list[Span]:
    """After `Tags:`, a name needs no `#`."""
    lists = (line for line in _LINE_OF_TAGS.finditer(outside_code) if line["names"])
    named = (line.span() for line in lists if b"private" in re.split(rb"[\s,\[\]]", line["names"].lower()))
    return [*(tag.span() for tag in _TAG.finditer(outside_code)), *named]


def private_stretches(
    data: bytes, outside_code: bytes, headings: Sequence[Heading], marks: Sequence[Span], dividers: Sequence[int]
) -> list[Span]:
    """Under a marked heading, around a marked line of tags, in a marked fold, and between two `§`.

    To a host that writes `§`, all between two of them is one entry. A note with no headings is taken for such a one.
    """
    if not dividers and not headings and (dividers := dividers_in(data)):
        first_line = _LINE_OF_TAGS.search(outside_code, 0, dividers[0])
        if first_line and overlaps(marks, *first_line.span()) and _is_at_the_top(outside_code, first_line):
            return [(0, len(data))]
    if dividers:
        entries = between(dividers, 0, len(data))
        stretches = [_after_its_divider(data, *span) for span in entries if overlaps(marks, *span)]
    else:
        stretches = [_section(headings, head, len(data)) for head in headings if overlaps(marks, head.start, head.end)]
        stretches += _tagged(outside_code, headings, marks)
    return merged([*stretches, *_folded(data, marks)])


def _folded(data: bytes, marks: Sequence[Span]) -> Iterator[Span]:
    """A `<details>` is marked in its summary, or in the line above it. If it is never closed, it runs to the end."""
    opened: list[tuple[int, bool]] = []
    for tag in _FOLD.finditer(data):
        if not tag["closes"]:
            above = data[max(0, tag.start() - 300) : tag.start()]
            start_of_line_above = tag.start() - len(above) + above.rstrip().rfind(b"\n") + 1
            is_a_title = above.rstrip().replace(b"#private", b"").rstrip().endswith((b"**", b":"))
            opened.append((tag.start(), overlaps(marks, start_of_line_above if is_a_title else tag.start(), tag.end())))
        elif opened and (fold := opened.pop())[1]:
            yield fold[0], tag.end()
    yield from ((start, len(data)) for start, is_marked in opened if is_marked)


def _tagged(outside_code: bytes, headings: Sequence[Heading], marks: Sequence[Span]) -> Iterator[Span]:
    """A line of tags speaks for its section, unless it ends an entry, or heads a list further down."""
    for line in _LINE_OF_TAGS.finditer(outside_code):
        if not overlaps(marks, *line.span()):
            continue
        above = bisect_right(headings, line.start(), key=lambda heading: heading.start)
        heading = headings[above - 1] if above else None
        if _is_at_the_top(outside_code, line):
            yield 0, len(outside_code)
            continue
        is_first = heading and _ONLY_FRONT_MATTER.fullmatch(outside_code, heading.end, line.start())
        is_apart = re.search(rb"\n[ \t\r]*\n\Z", outside_code[max(0, line.start() - 80) : line.start()])
        if not is_first and (not is_apart or _LIST_OR_TABLE.match(outside_code, line.end())):
            continue
        if heading:
            yield _section(headings, heading, len(outside_code))
        else:
            yield 0, headings[0].start if headings else len(outside_code)


def _is_at_the_top(outside_code: bytes, line: re.Match[bytes]) -> bool:
    """Properties that are out of place may stand above it."""
    return bool(_ONLY_FRONT_MATTER.fullmatch(outside_code, 0, line.start()))


def _after_its_divider(data: bytes, start: int, end: int) -> Span:
    divider = DIVIDER_LINE.match(data, start)
    return divider.end() if divider else start, end


def _section(headings: Sequence[Heading], heading: Heading, end_of_note: int) -> Span:
    first = bisect_right(headings, heading.start, key=lambda other: other.start)
    ends = (other.start for other in islice(headings, first, None) if other.level <= heading.level)
    return heading.start, next(ends, end_of_note)

"""Lines of a note, by byte offset. A line ends in LF, CRLF or a lone CR."""

import re
from bisect import bisect_left, bisect_right
from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

Span = tuple[int, int]

DIVIDER = "§".encode()
DIVIDER_LINE = re.compile(rb"(?m)^[ \t]*%b[ \t]*\r?(?:\n|\Z)" % DIVIDER)
"""On a line of its own, it stands between the entries of a Hermes memory."""

_LINE_END = re.compile(rb"\r\n?|\n")
_LONE_CR = re.compile(rb"\r(?!\n)")
_PASTED_MARKER = re.compile(rb"(?m)^([ \t]*(?:[-*+]|\d{1,9}[.)]|#{1,6}))\xc2\xa0")
_ONLY_DIVIDES = re.compile(rb"(?im)(?:^|(?<=\A\xef\xbb\xbf))[ \t]*+(?:\xc2\xa7|</?private>)[ \t]*+(?=\r?$)")
_BLANK_ALL_BUT_LINE_ENDS = bytes(byte if byte in b"\r\n" else ord(" ") for byte in range(256))


def with_line_feeds(data: bytes) -> bytes:
    """The same offsets, with every line ending in LF, since the parser mishandles a lone CR."""
    return _LONE_CR.sub(b"\n", data) if b"\r" in data else data


def as_meant(data: bytes, *, may_say_private: bool = True) -> bytes:
    """The same offsets, for a parser.

    A stray NUL, or a pasted no-break space after a marker, is a space. A line that holds only `§`, `<private>` or
    `</private>` is a blank line. A caller that has looked for that word, and not found it, can spare a second search.
    """
    data = with_line_feeds(data).replace(b"\0", b" ")
    # One byte is found many times faster than two.
    has_a_sign = b"\xc2" in data
    if (has_a_sign and DIVIDER in data) or (may_say_private and b"private>" in data.lower()):
        data = _ONLY_DIVIDES.sub(lambda line: b" " * len(line[0]), data)
    return _PASTED_MARKER.sub(rb"\1  ", data) if has_a_sign and b"\xc2\xa0" in data else data


def dividers_in(data: bytes) -> tuple[int, ...]:
    """Where each line starts that holds only `§`."""
    return tuple(line.start() for line in DIVIDER_LINE.finditer(with_line_feeds(data)))


def between(dividers: Sequence[int], start: int, end: int) -> list[Span]:
    """The stretches into which these offsets cut the one from `start` to `end`."""
    return list(pairwise([start, *(divider for divider in dividers if start < divider < end), end]))


def next_divider(dividers: Sequence[int], start: int, end: int) -> int:
    """The first after `start`, or `end` if that comes sooner."""
    following = bisect_right(dividers, start)
    return min(end, dividers[following]) if following < len(dividers) else end


def text_start(data: bytes) -> int:
    return len(BOM_UTF8) if data.startswith(BOM_UTF8) else 0


def newline_of(data: bytes) -> bytes:
    found = _LINE_END.search(data)
    return found[0] if found else b"\n"


def with_newlines(data: bytes, newline: bytes) -> bytes:
    return _LINE_END.sub(newline, data)


def blanked(data: bytes, spans: Iterable[Span]) -> bytes:
    """The same offsets and lines, with these spans turned to spaces."""
    result = bytearray(data)
    for start, end in spans:
        result[start:end] = data[start:end].translate(_BLANK_ALL_BUT_LINE_ENDS)
    return bytes(result)


def merged(spans: Iterable[Span]) -> list[Span]:
    """In order, with those that touch or overlap joined."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = result[-1][0], max(end, result[-1][1])
        else:
            result.append((start, end))
    return result


def overlaps(spans: Sequence[Span], start: int, end: int) -> bool:
    """The spans are `merged`."""
    last = bisect_left(spans, (end,)) - 1
    return last >= 0 and spans[last][1] > start


def outside(spans: Sequence[Span], start: int, end: int) -> list[Span]:
    """What these `merged` spans leave of the stretch from `start` to `end`."""
    parts = []
    for first, last in spans[max(0, bisect_left(spans, (start,)) - 1) : bisect_left(spans, (end,))]:
        parts.append((start, first))
        start = max(start, last)
    return [(first, last) for first, last in [*parts, (start, end)] if first < last]


class Lines:
    """Finds the line around any offset. The BOM is no part of the first line."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._starts = [text_start(data), *accumulate(map(len, data.splitlines(keepends=True)))]

    def number(self, offset: int) -> int:
        return bisect_right(self._starts, offset, 1, len(self._starts) - 1)

    def start_of(self, number: int) -> int:
        return self._starts[min(number, len(self._starts)) - 1]

    def around(self, start: int, end: int) -> Span:
        """The whole lines that hold the span's content, without blank ones at either end."""
        content = self._data[start:end]
        first = end - len(content.lstrip())
        # A bare `>` is a blank line of a quote.
        last = max(first, start + len(content.rstrip(b" \t\r\n>")) - 1)
        return self.start_of(self.number(first)), self.start_of(self.number(last) + 1)


def has_a_fence(data: bytes) -> bool:
    return b"```" in data or b"~~~" in data


def with_plain_spaces(line: str) -> str:
    """Pasted text has no-break spaces. Each character keeps its place."""
    return line if line.isascii() else re.sub(r"[\xa0\u2009\u202f\u3000]", " ", line)

"""Before an edit, a second parser confirms that the rest of the note will read as it did."""

import re
from bisect import bisect_right
from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from strata.markdown.lines import Lines, Span, as_meant, between, dividers_in, with_line_feeds
from strata.markdown.properties import read_properties
from strata.markdown.tags import without_bookkeeping
from strata.model import limits
from strata.model.change import Splice, in_order, new_spans, spliced

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# The parser is quadratic in the number of times a quote stops and starts again without a blank line.
_MOST_QUOTE_RESTARTS = 500


_NO_WORDS = {"", "§", "⚡", "⚡\ufe0f"}
_FOOTNOTE_MARKER = re.compile(rb"(?m)^ {0,3}\[\^[^\[\]\n]+\]:")
_LINK_TARGET = re.compile(r"(?<=\]\()[^()]*|(?<=\[\[)[^\[\]|]*\||(?<=!\[\[)[^\[\]|]*|(?<=\[\^)[^\[\]]*")
_DEFINED_TARGET = re.compile(r"^( *\[[^^\]][^\]]*\]:)\s*[^\s:]+(?!\S)")


class _Leaf(NamedTuple):
    start: int
    end: int
    nesting: tuple[str, ...]
    content: str


def objection(before: bytes, splices: tuple[Splice, ...], *, is_divided: bool = False) -> str:
    """Why the edit would change more than it names, or nothing if it would not."""
    after = spliced(before, splices)
    if _is_too_slow(before):
        return f"it has over {_MOST_QUOTE_RESTARTS} quotes with no blank line between them, too many to check"
    old_spans, spans_after = [(splice.start, splice.end) for splice in in_order(splices)], new_spans(splices)
    if any(_cuts_a_comment(before[start:end]) for start, end in old_spans):
        return "the entry holds one end of a comment"
    within_a_line = [
        not re.search(rb"[\r\n]", before[slice(*old)] + after[slice(*new)]) and not _is_last_line(before, old)
        for old, new in zip(old_spans, spans_after, strict=True)
    ]
    if _rest(_leaves(before, is_divided), old_spans, within_a_line) != _rest(
        _leaves(after, is_divided), spans_after, within_a_line
    ):
        return "the text around the edit would read differently (look for an unclosed fence or a stray indent)"
    return ""


def loses_text(before: bytes, splices: tuple[Splice, ...], destination: bytes) -> bool:
    """Whether the edit removes a line that the destination does not hold. Bookkeeping may differ."""
    removed = [
        before[splice.start : splice.end]
        for splice in splices
        if not splice.new or len(before[splice.start : splice.end].splitlines()) > 1
    ]
    lines = {_essence(line) for text in removed if text not in destination for line in text.splitlines()} - _NO_WORDS
    return bool(lines) and not lines <= {_essence(line) for line in destination.splitlines()}


def _essence(line: bytes) -> str:
    text = without_bookkeeping(line.decode(errors="replace"))
    # What moves may be tagged to stay private, and its links may be spelled for their new place.
    text = _DEFINED_TARGET.sub(r"\1", text)
    text = " ".join(_LINK_TARGET.sub("", text.replace("#private", "")).split())
    return re.sub(r"^[>\s]*(?:(?:[-*+]|\d+[.)])(?: |$))?", "", text)


def _is_last_line(data: bytes, span: Span) -> bool:
    """Whether the span is all of a last line that has no line end."""
    start, end = span
    byte_before = data[start - 1 : start]
    return start < end == len(data) and byte_before in (b"", b"\n", b"\r", BOM_UTF8[-1:])


def _cuts_a_comment(removed: bytes) -> bool:
    prose = re.sub(rb"`[^`\n]*`", b"", removed)
    return prose.count(b"%%") % 2 == 1 or prose.count(b"<!--") > prose.count(b"-->")


def _is_too_slow(data: bytes) -> bool:
    stretches = re.split(rb"\n[ \t\r]*\n", with_line_feeds(data))
    restarts = (len(re.findall(rb"(?m)^[ \t]*>.*\n[ \t]*+(?!>)", stretch)) for stretch in stretches)
    return sum(count * (count - 1) for count in restarts) > _MOST_QUOTE_RESTARTS**2


def _rest(leaves: list[_Leaf], spans: list[Span], within_a_line: list[bool]) -> list[tuple[tuple[str, ...], str]]:
    """The blocks outside the edit. One that is edited within a line must keep its place, not its words."""
    whole = [span for span, small in zip(spans, within_a_line, strict=True) if not small]
    touched = [start for (start, _), small in zip(spans, within_a_line, strict=True) if small]
    whole_starts = [start for start, _ in whole]
    whole_ends = [end for _, end in whole]
    rest = []
    for leaf in leaves:
        around = bisect_right(whole_starts, leaf.start) - 1
        if around < 0 or leaf.end > whole_ends[around]:
            is_touched = bisect_right(touched, leaf.end) > bisect_right(touched, leaf.start - 1)
            rest.append((leaf.nesting, "" if is_touched else leaf.content))
    return rest


@lru_cache(maxsize=4)
def _leaves(original: bytes, is_divided: bool) -> list[_Leaf]:
    # This parser knows no footnotes. As headings, they are blocks of their own, as they should be.
    data = _FOOTNOTE_MARKER.sub(lambda marker: b"#".ljust(len(marker[0])), as_meant(original))
    properties, lines = read_properties(data), Lines(data)
    has_properties = b"\n" in data[: properties.body_start]
    leaves = [_Leaf(0, properties.body_start, ("properties", *properties.values), "")] if has_properties else []
    for span in between(dividers_in(original) if is_divided else (), properties.body_start, len(data)):
        leaves += _leaves_within(data, lines, span)
    return leaves


def _leaves_within(data: bytes, lines: Lines, span: Span) -> Iterator[_Leaf]:
    first_line = data.count(b"\n", 0, span[0]) + 1
    nesting: list[str] = []
    start = end = 0
    for token in _parser().parse(data[slice(*span)].decode(errors="replace")):
        if token.map:
            start, end = (lines.start_of(first_line + line) for line in token.map)
        if token.nesting > 0:
            nesting.append(token.tag)
        elif token.nesting < 0:
            nesting.pop()
        else:
            text_end = start + len(data[start:end].rstrip(b"\r\n"))
            yield _Leaf(start, text_end, (*nesting, token.type), token.content.rstrip())


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # A list level is two tokens deep.
    options = {"maxNesting": 2 * limits.NESTING + 8}
    return MarkdownIt("commonmark", options).enable("table").disable(["inline", "text_join"])

"""One pass of the parser over a note's body: where its blocks, links and code are."""

from collections.abc import Sequence
from typing import Any

from pyromark import Markdown, Options

from strata.markdown.lines import Span, between
from strata.model import limits

_PARSER = Markdown(
    options=Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_MATH | Options.ENABLE_WIKILINKS
)


class TooDeepError(Exception):
    pass


class Structure:
    """Spans in the note's own bytes. A block's span may take in white space at either end."""

    __slots__ = ("_containers", "blocks", "code", "fences", "footnotes", "headings", "html", "links", "math")

    def __init__(self, data: bytes, body_start: int, dividers: Sequence[int] = ()) -> None:
        self.blocks: list[tuple[str, int, int, int]] = []
        """Items, paragraphs, rows and quotes in order: kind, start, end, depth."""
        self.headings: list[tuple[int, int, int, int]] = []
        """Level, start, end, depth."""
        self.links: list[tuple[bool, str, int, int]] = []
        """Of those that may lead to a note: whether it is a wikilink, destination, start, end."""
        self.code: list[Span] = []
        self.fences: list[Span] = []
        self.footnotes: list[tuple[str, int, int]] = []
        """Label, start, end."""
        self.html: list[Span] = []
        self.math: list[Span] = []
        self._containers: list[int] = []

        for start, end in between(dividers, body_start, len(data)):
            self._read(data[start:end].decode(), start)

    def _read(self, text: str, offset: int) -> None:
        event: Any
        # This loop is most of the cost of reading a vault, so the commonest events come first, and need no call.
        for event, span in _PARSER.events_with_range(text):
            if "End" in event or "Text" in event:
                continue
            if "Start" not in event:
                if "Html" not in event and type(event) is dict:
                    self._note_inline(event, (span["start"] + offset, span["end"] + offset))
            elif type(tag := event["Start"]) is dict:
                if link := tag.get("Link") or tag.get("Image"):
                    form, destination = link["link_type"], link["dest_url"]
                    # A wikilink is the only form that the parser gives as a dict.
                    is_wikilink = type(form) is dict
                    if is_wikilink or (form == "Inline" and destination[:6] != "https:"):
                        self.links.append((is_wikilink, destination, span["start"] + offset, span["end"] + offset))
                elif "List" not in tag:
                    self._open(tag, span["start"] + offset, span["end"] + offset)
            elif tag == "Paragraph" or tag == "TableRow":
                end = span["end"] + offset
                self.blocks.append((tag, span["start"] + offset, end, self._depth(end) if self._containers else 0))
            elif tag == "HtmlBlock":
                self.html.append((span["start"] + offset, span["end"] + offset))
            elif tag == "Item":
                self._contain(tag, span["start"] + offset, span["end"] + offset)

    def _note_inline(self, event: dict[str, Any], span: Span) -> None:
        if "InlineHtml" in event:
            self.html.append(span)
        elif "Code" in event:
            self.code.append(span)
        elif "InlineMath" in event or "DisplayMath" in event:
            self.math.append(span)

    def _open(self, tag: dict[str, Any], start: int, end: int) -> None:
        if "Heading" in tag:
            self.headings.append((int(tag["Heading"]["level"][1]), start, end, self._depth(end)))
        elif "CodeBlock" in tag:
            self.fences.append((start, end))
        elif "FootnoteDefinition" in tag:
            self.footnotes.append((tag["FootnoteDefinition"], start, end))
        elif "BlockQuote" in tag:
            self._contain("BlockQuote", start, end)

    def _depth(self, end: int) -> int:
        containers = self._containers
        while containers and containers[-1] < end:
            containers.pop()
        return len(containers)

    def _contain(self, kind: str, start: int, end: int) -> None:
        depth = self._depth(end)
        if depth >= limits.NESTING:
            raise TooDeepError
        self.blocks.append((kind, start, end, depth))
        self._containers.append(end)

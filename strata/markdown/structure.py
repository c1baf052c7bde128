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
        """Whether it is a wikilink, destination, start, end."""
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
        for event, span in _PARSER.events_with_range(text):
            if "Text" in event or "End" in event or event.__class__ is str:
                continue
            start, end = span["start"] + offset, span["end"] + offset
            if tag := event.get("Start"):
                self._open(tag, start, end)
            elif "Code" in event:
                self.code.append((start, end))
            elif "InlineHtml" in event:
                self.html.append((start, end))
            elif "InlineMath" in event or "DisplayMath" in event:
                self.math.append((start, end))

    def _open(self, tag: Any, start: int, end: int) -> None:
        if tag.__class__ is str:
            if tag == "Paragraph" or tag == "TableRow":
                self.blocks.append((tag, start, end, self._depth(end)))
            elif tag == "Item":
                self._contain(tag, start, end)
            elif tag == "HtmlBlock":
                self.html.append((start, end))
        elif link := tag.get("Link") or tag.get("Image"):
            form = link["link_type"]
            # A wikilink is the only form that the parser gives as a dict.
            if form == "Inline" or form.__class__ is dict:
                self.links.append((form != "Inline", link["dest_url"], start, end))
        elif "Heading" in tag:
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

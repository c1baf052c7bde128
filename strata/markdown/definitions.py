"""Footnotes and link definitions. They stand apart from the entry that cites them, and are part of what it says."""

import re
import textwrap
from collections.abc import Iterable

from strata.markdown.lines import Lines, Span, blanked, newline_of, overlaps
from strata.model.note import Entry, Note

_CITATION = re.compile(rb"\[([^\[\]\n]{1,100})\](?!\()")
_REFERENCE = re.compile(
    r"\[(?P<footnote>\^[^\[\]]+)\]|(?<!\[)\[(?P<text>[^\[\]]+)\](?:\[(?P<label>[^\[\]^]*)\])?(?![(\]])"
)
_LINK_DEFINITION = re.compile(rb"(?m)^ {0,3}\[([^\[\]^\n]{1,100})\]:[ \t]*+\S++(?:[ \t]++[\"'(].*[\"')])?[ \t]*+\r?$")


def definitions_in(prose: bytes, footnotes: Iterable[tuple[str, int, int]], lines: Lines) -> dict[str, Span]:
    """Of two with one label, the first counts."""
    found = [(f"^{label}", start, end) for label, start, end in footnotes]
    if b"]:" in prose:
        found += [(link[1].decode(), *link.span()) for link in _LINK_DEFINITION.finditer(prose)]
    return {label.lower(): lines.around(start, end) for label, start, end in reversed(found)}


def labels_in(source: bytes) -> list[str]:
    """All that could cite a definition."""
    return [label.decode(errors="replace").lower() for label in _CITATION.findall(source)]


def label_defined_by(entry: Entry) -> str:
    """For a footnote. Else nothing."""
    label = re.match(r"\[(\^[^\[\]]+)\]:", entry.text) if entry.text.startswith("[^") else None
    return label[1].lower() if label else ""


def is_a_footnote(entry: Entry) -> bool:
    return bool(label_defined_by(entry))


def cited_by(note: Note, source: bytes) -> list[Span]:
    """The note's definitions that these lines cite, be it through another.

    Less one that is private by its place alone, which would be public anywhere else.
    """
    cited: set[Span] = set()
    labels = labels_in(source) if note.definitions else []
    in_public = set(labels_in(blanked(note.data, note.private))) if labels and note.private else set()
    while labels:
        span = note.definitions.get(label := labels.pop())
        if span and span not in cited and not (label in in_public and overlaps(note.private, *span)):
            cited.add(span)
            labels += labels_in(note.data[slice(*span)])
    return sorted(cited)


def with_definitions(note: Note, source: bytes) -> bytes:
    """Lines of the note and, below them and as far indented, the definitions that they cite and lack."""
    cited = (note.data[slice(*span)] for span in cited_by(note, source))
    indent, newline = source[: len(source) - len(source.lstrip(b" \t"))], newline_of(note.data)
    for definition in [definition for definition in cited if definition not in source]:
        indented = textwrap.indent(definition.decode(), indent.decode()).encode()
        source = source.rstrip(b"\r\n") + 2 * newline + indented
    return source


def with_definitions_inline(note: Note, text: str) -> str:
    """One line that needs no definition: a footnote stands in brackets, and a link has its address."""

    def said(label: str) -> str:
        span = note.definitions.get(label.lower())
        if not span or overlaps(note.private, *span) or note.holds_a_secret(*span):
            return ""
        return " ".join(note.data[slice(*span)].decode().partition("]:")[2].split())

    def inline(found: re.Match[str]) -> str:
        if found["footnote"]:
            return f" ({words})" if (words := said(found["footnote"])) else ""
        address = said(found["label"] or found["text"])
        return f"[{found['text']}]({address})" if address else found[0]

    return _REFERENCE.sub(inline, text) if note.definitions else text

"""The internal links of a note or a canvas, as Obsidian finds them."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

import msgspec

from strata.markdown.lines import blanked
from strata.markdown.properties import Properties
from strata.markdown.structure import Structure
from strata.model.note import Link

_WIKILINK = re.compile(rb"!?\[\[((?:(?!\[\[|\]\])[^\n])+)\]\]")
_NAMELESS_WIKILINK = re.compile(rb"(?<!\\)\[\[\|[^\n\[\]]*\]\]")
_MATH_BLOCK = re.compile(rb"^[ \t>]*\$\$[ \t]*\r?$.*?\$\$", re.MULTILINE | re.DOTALL)
_PROPERTY_WIKILINK = re.compile(r"\[\[((?:(?!\]\]).)+)\]\]")
_PROPERTY_MARKDOWN_LINK = re.compile(r"\[[^\]]*\]\((?:<([^<>]+)>|(\S+))\)")
# Obsidian decodes as JavaScript's decodeURI does, which leaves ; / ? : @ & = + $ , # alone.
_RESERVED_ESCAPE = re.compile(r"%(?=2[346BCF]|3[ABDF]|40)", re.IGNORECASE)
_DIRECTIVE = re.compile(r"reply_to_current|reply_to\s*:.*|audio_as_voice", re.IGNORECASE)
"""OpenClaw's, which only look like links. Each has a `_`, so a target without one is not tried."""

_Found = tuple[int, int, str]
"""A link's start, end and target."""


def note_links(data: bytes, properties: Properties, structure: Structure) -> tuple[Link, ...]:
    links = list(_in_properties(data, properties)) if properties.scalars else []
    found = list(_in_body(data, structure))
    # One byte is found many times faster than two.
    if structure.math or b"[[|" in data or (b"$" in data and b"$$" in data):
        found = _as_obsidian_differs(data, properties.body_start, structure, found)
    line, position, comment_marks = 1, 0, 0
    for start, end, target in sorted(found):
        line += data.count(b"\n", position, start)
        comment_marks += data.count(b"%%", position, start)
        position = start
        links.append(Link(target, line, start, end, comment_marks % 2 == 1))
    return tuple(links)


def _in_body(data: bytes, structure: Structure) -> Iterator[_Found]:
    for is_wikilink, destination, start, end in structure.links:
        if is_wikilink:
            target = _wikilink_target(destination)
            is_a_directive = "_" in target and _DIRECTIVE.fullmatch(target)
            if target and not is_a_directive and data.find(b"\n", start, end) < 0:
                yield start, end, target
        elif target := _markdown_target(destination):
            yield start, end, target


def _as_obsidian_differs(data: bytes, body_start: int, structure: Structure, found: list[_Found]) -> list[_Found]:
    """Corrects the three places where Obsidian's reading is not the parser's."""
    prose = blanked(data, [(0, body_start), *structure.code, *structure.fences, *structure.html])
    # `$5/[[a]]/$9` is no formula, because it closes before a digit.
    for start, end in structure.math:
        if data[end : end + 1].isdigit():
            found += [
                (*link.span(), _wikilink_target(link[1].decode())) for link in _WIKILINK.finditer(prose, start, end)
            ]
    found += [(*link.span(), link[0][2:-2].decode()) for link in _NAMELESS_WIKILINK.finditer(prose)]
    # A `$$` block goes on over blank lines.
    outside_math = blanked(prose, [block.span() for block in _MATH_BLOCK.finditer(prose)])
    blank = ord(" ")
    return [(start, end, target) for start, end, target in found if outside_math[start] != blank]


def _in_properties(data: bytes, properties: Properties) -> Iterator[Link]:
    position = 0
    for value, line in properties.scalars:
        if wikilink := _PROPERTY_WIKILINK.fullmatch(value):
            target = _wikilink_target(wikilink[1])
        elif markdown := _PROPERTY_MARKDOWN_LINK.fullmatch(value):
            target = _markdown_target(markdown[1] or markdown[2])
        else:
            continue
        start = data.find(value.encode(), position, properties.body_start)
        # A value written with escapes has no span, and so is never rewritten.
        if start < 0:
            start = position
        else:
            position = start + len(value.encode())
        if target:
            yield Link(target, line, start, position)


def _wikilink_target(inner: str) -> str:
    return inner.partition("|")[0].removesuffix("\\").strip()


def _markdown_target(destination: str) -> str:
    """The decoded target, or nothing if the link leads out of the vault."""
    if ":" in destination.partition("#")[0] and not destination.startswith(("./", "../")):
        return ""
    if destination.startswith("//"):
        return ""
    return unquote(_RESERVED_ESCAPE.sub("%25", destination)).strip() if "%" in destination else destination.strip()


class _Card(msgspec.Struct):
    file: str = ""
    subpath: str = ""
    text: str = ""


class _Canvas(msgspec.Struct):
    nodes: list[_Card] = []


def canvas_links(data: bytes) -> tuple[Link, ...]:
    """File cards, and the links in text cards. Raises msgspec.DecodeError on a damaged canvas."""
    if not data.strip():
        return ()
    links = []
    line, position = 1, 0
    for card in msgspec.json.decode(data, type=_Canvas).nodes:
        content = card.file or card.text
        if content and (found := data.find(msgspec.json.encode(content), position)) >= 0:
            line += data.count(b"\n", position, found)
            position = found
        if card.file:
            targets = [card.file + card.subpath]
        else:
            text = card.text.encode()
            targets = [target for _, _, target in _in_body(text, Structure(text, 0))]
        links += [Link(target, line, 0, 0) for target in targets]
    return tuple(links)

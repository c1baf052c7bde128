"""Bytes to an outline: what the link checks need of every note."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import msgspec

from strata.markdown.comments import MANAGED_BEGIN, MANAGED_END
from strata.markdown.lines import as_meant, blanked, dividers_in
from strata.markdown.links import canvas_links, note_links
from strata.markdown.properties import Properties, read_properties
from strata.markdown.secrets import Secret, find_secrets, masked, readable
from strata.markdown.structure import Structure, TooDeepError
from strata.markdown.suspects import find_suspects
from strata.model import limits
from strata.model.change import digest_of
from strata.model.finding import Code
from strata.model.note import Heading, Link, Outline, Problem

# Looser than Obsidian's documented rule (an id may be glued on, or end a cell), to raise no false alarm.
_BLOCK_ID = re.compile(rb"\^([A-Za-z0-9-]+)[ \t]*(?:\||\r?$)", re.MULTILINE)
_MERGE_MARKER = re.compile(rb"^(?:\xef\xbb\xbf)?(?:<{7}|>{7}(?= \w))(?: [^\n]*)?\r?$", re.MULTILINE)
_ATX_HEADING = re.compile(r"#{1,6}(?:[ \t]+|$)(.*)")
_CONTENT = re.compile(rb"^[ \t]*+(?!#{1,6}(?:\s|$)|(?:[-*+_=>]|\d+\.|\[ \]|[ \t])*+\r?$)\S", re.MULTILINE)


_STARTS_WITH_A_WORD = re.compile(rb"(?:[-*+] )?[A-Za-z]")
_MOST_BLOCKS_IN_A_TEMPLATE = 50

_MARK_OF_PRIVACY = re.compile(rb"[#<!]private|tags?[*_]{0,2}:[^\n]{0,400}private")


class Parsed(NamedTuple):
    outline: Outline
    text: bytes
    """The note as valid UTF-8."""
    data: bytes
    """The same, with every line ending in LF."""
    properties: Properties
    structure: Structure
    secrets: list[Secret]
    suspects: list[Secret]


class UnreadableError(Exception):
    def __init__(self, message: str, code: Code = Code.NOTE_UNREADABLE) -> None:
        super().__init__(message)
        self.outline = Outline(problems=(Problem(code, None, message),))


def read_outline(path: str, data: bytes, *, with_secrets: bool) -> Outline:
    try:
        if path.lower().endswith(".canvas"):
            return _canvas_outline(data)
        return parse(data, with_secrets=with_secrets).outline
    except UnreadableError as error:
        return error.outline


def parse(original: bytes, *, with_secrets: bool, with_suspects: bool = False, is_divided: bool = False) -> Parsed:
    """If it `is_divided`, nothing that begins before a `§` reaches past it."""
    text, stray_byte = _as_utf8(original)
    says_private = b"private" in text.lower()
    data = as_meant(text, may_say_private=says_private)
    properties = read_properties(data)
    structure = _structure_of(data, properties.body_start, dividers_in(text) if is_divided else ())
    secrets = find_secrets(data) if with_secrets else []
    suspects = find_suspects(data) if with_suspects else []
    problems = [stray_byte, properties.problem, _merge_marker(data, structure), *(secret.problem for secret in secrets)]
    named = properties.values.get("aliases") or properties.values.get("alias")
    aliases = named.values if named else ()
    hidden = [*secrets, *suspects]
    headings = _headings(masked(data, hidden) if hidden else data, structure)
    block_ids, is_generated = _block_ids(data, structure), "strata" in properties.values
    landmarks = [(heading.level, heading.text) for heading in headings], block_ids, aliases, is_generated
    outline = Outline(
        digest=digest_of(original),
        links=_without_secrets(data, secrets, _outside_managed_block(data, note_links(data, properties, structure))),
        headings=headings,
        block_ids=block_ids,
        aliases=aliases,
        generated=is_generated,
        blank=_is_blank(data, properties.body_start, structure),
        problems=tuple(filter(None, problems)),
        may_be_private=says_private and _may_be_a_mark(text.lower(), properties.body_start),
        landmarks=crc32(msgspec.msgpack.encode(landmarks)),
    )
    return Parsed(outline, text, data, properties, structure, secrets, suspects)


def _may_be_a_mark(lower: bytes, body_start: int) -> bool:
    """Whether the word "private" stands where it could mark something."""
    return b"private" in lower[:body_start] or bool(_MARK_OF_PRIVACY.search(lower))


def _as_utf8(data: bytes) -> tuple[bytes, Problem | None]:
    """The text with each stray byte replaced, and the problem if there was one."""
    if len(data) > limits.NOTE_BYTES:
        raise UnreadableError(
            f"It is over {limits.NOTE_BYTES // limits.MB} MB, and was not read. Split it.", Code.NOTE_OVER_LIMIT
        )
    if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) or (b"\0" in data and data.count(b"\0") > 1 + len(data) // 10):
        raise UnreadableError("It is UTF-16 or binary, not UTF-8. Save it again as UTF-8.")
    text = data if data.isascii() else data.decode(errors="replace").encode()
    if text == data:
        return data, None
    pairs = zip(data.splitlines(), text.splitlines(), strict=True)
    line = next(number for number, (found, read) in enumerate(pairs, 1) if found != read)
    message = f"It is not UTF-8 on line {line}. The rest is read, but it is not edited. Save it again as UTF-8."
    return text, Problem(Code.NOTE_UNREADABLE, line, message)


def _structure_of(data: bytes, body_start: int, dividers: Sequence[int]) -> Structure:
    try:
        return Structure(data, body_start, dividers)
    except TooDeepError:
        message = f"Its lists or quotes are nested over {limits.NESTING} deep, and it was not read. Flatten them."
        raise UnreadableError(message, Code.NOTE_OVER_LIMIT) from None
    except BaseException as error:
        # A Rust panic is no Exception, and its class cannot be imported.
        if type(error).__name__ != "PanicException":
            raise
        raise UnreadableError("The Markdown parser failed on it. Look for a malformed link.") from None


def _canvas_outline(data: bytes) -> Outline:
    text, stray_byte = _as_utf8(data)
    try:
        links = canvas_links(text.removeprefix(BOM_UTF8))
        return Outline(digest_of(data), links, problems=(stray_byte,) if stray_byte else ())
    except (msgspec.DecodeError, TooDeepError, RecursionError) as error:
        raise UnreadableError(f"It is not a valid canvas ({error}). Restore it from a backup.") from None


def _outside_managed_block(data: bytes, links: tuple[Link, ...]) -> tuple[Link, ...]:
    """A host's AGENTS.md may lie in the vault, and what Strata wrote into it is never Strata's input."""
    start = data.find(MANAGED_BEGIN.encode())
    end = data.find(MANAGED_END.encode(), start) if start >= 0 else -1
    return tuple(link for link in links if not start < link.start < end) if end >= 0 else links


def _without_secrets(data: bytes, secrets: list[Secret], links: tuple[Link, ...]) -> tuple[Link, ...]:
    """A link's target is quoted wherever the link is listed."""
    values: dict[int, list[str]] = {}
    for secret in secrets:
        values.setdefault(secret.line, []).append(data[secret.start : secret.end].decode())
    if not values:
        return links
    return tuple(link for link in links if not any(value in link.target for value in values.get(link.line, ())))


def _headings(data: bytes, structure: Structure) -> tuple[Heading, ...]:
    headings = []
    line, position = 1, 0
    for level, start, end, _ in structure.headings:
        line += data.count(b"\n", position, start)
        position = start
        source = readable(data[start:end]).strip()
        if atx := _ATX_HEADING.fullmatch(source):
            text = _without_closing_marks(atx[1]) if source[-1] == "#" else atx[1]
        else:
            text = " ".join(source.rpartition("\n")[0].split())
        headings.append(Heading(level, text.strip(), line, start, end))
    return tuple(headings)


def _without_closing_marks(heading: str) -> str:
    unclosed = heading.rstrip("#")
    return unclosed if unclosed[-1:] in ("", " ", "\t") else heading


def _block_ids(data: bytes, structure: Structure) -> tuple[str, ...]:
    if b"^" not in data:
        return ()
    return tuple(name.decode().lower() for name in _BLOCK_ID.findall(blanked(data, structure.fences)))


def _merge_marker(data: bytes, structure: Structure) -> Problem | None:
    if b"<<<<<<<" not in data and b">>>>>>> " not in data:
        return None
    marker = _MERGE_MARKER.search(blanked(data, structure.fences))
    if not marker:
        return None
    line = data.count(b"\n", 0, marker.start()) + 1
    return Problem(
        Code.NOTE_CONFLICTED, line, "It holds merge conflict markers. Resolve them; until then it is not edited."
    )


def _is_blank(data: bytes, body_start: int, structure: Structure) -> bool:
    """Whether it holds no more than a template leaves: headings, comments and empty bullets."""
    if len(structure.blocks) > _MOST_BLOCKS_IN_A_TEMPLATE:
        return False
    # Most notes soon have a block that starts with a word, which spares working out where the comments are.
    for _, start, _, depth in structure.blocks:
        if not depth and _STARTS_WITH_A_WORD.match(data, start) and data.count(b"%%", 0, start) % 2 == 0:
            return False
    comments = [(start, end) for start, end in structure.html if data.startswith(b"<!--", start)]
    headings = [(start, end) for _, start, end, _ in structure.headings]
    rest = blanked(data, [(0, body_start), *headings, *comments])
    return not _CONTENT.search(re.sub(rb"(?s)%%.*?%%", b"", rest))

"""What a reader sees in a note besides its entries: properties, HTML, and code that no entry holds or introduces.

Each is shaped like an entry, so that it is found and shown by the same rules. It has no id, since nothing edits it.
"""

import html
import re
from collections.abc import Iterator

from strata.markdown.lines import Span, overlaps
from strata.markdown.secrets import redact
from strata.markdown.tags import note_tags
from strata.model.note import Entry, Heading, Kind, Note

_TAG = re.compile(r"(?is)<(script|style)\b.*?(?:</\1>|\Z)|</?[a-z][^<>]*>")
_FENCE = re.compile(r"(?m)^[ \t>]*(?:```|~~~).*")
_SAYS_NOTHING = re.compile(r"[\W\dTZ]*|true|false|yes|no|null", re.IGNORECASE)
_ABOUT_ITS_LOOKS = ("cssclass", "cssclasses")


def aside(
    path: str, text: str, span: Span, lines: tuple[int, int], headings: tuple[Heading, ...], tags: frozenset[str]
) -> Entry:
    return Entry(
        "", path, Kind.PARAGRAPH, -1, *lines, *span, text, "", headings, None, tags, {}, (), "", "", False, False
    )


def words_of_html(source: str) -> str:
    return " ".join(html.unescape(_TAG.sub(" ", source)).split())


def words_of_code(source: str) -> str:
    code = " ".join(_FENCE.sub("", source).split())
    return f"`{code}`" if code and "`" not in code else code


def properties_of(note: Note) -> Iterator[Entry]:
    """Those that have words, as one."""
    said = {
        name: words
        for name, found in note.properties.items()
        if name not in _ABOUT_ITS_LOOKS and (words := [one for one in found.values if not _SAYS_NOTHING.fullmatch(one)])
    }
    if said:
        text = redact("\n".join(f"{name}: {', '.join(words)}" for name, words in said.items())).replace("\n", "; ")
        line, tags = min(note.properties[name].line for name in said), note_tags(note.properties)
        is_private = note.is_private or overlaps(note.private, 0, note.body_start) or "#private" in text.lower()
        tags |= {"private"} if is_private else set()
        yield aside(note.path, " ".join(text.split()), (0, note.body_start), (line, line), (), tags)

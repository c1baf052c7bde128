"""What a reader sees in a note besides its entries: properties, HTML, and code that no entry holds or introduces.

Each is shaped like an entry, so that it is found and shown by the same rules. It has no id, since nothing edits it.
"""

import html
import re
from collections.abc import Iterator

from strata.markdown.lines import Span, overlaps
from strata.markdown.secret_labels import is_a_label
from strata.markdown.secrets import redact
from strata.markdown.tags import note_tags
from strata.model.note import Entry, Form, Heading, Note

_TAG = re.compile(r"(?is)<(script|style)\b.*?(?:</\1>|\Z)|</?[a-z][^<>]*>")
_FENCE = re.compile(r"(?m)^[ \t>]*(?:```|~~~).*")
_SAYS_NOTHING = re.compile(r"[\W\dTZ]*|true|false|yes|no|null", re.IGNORECASE)
_ABOUT_ITS_LOOKS = ("cssclass", "cssclasses")


def aside(
    path: str, text: str, span: Span, lines: tuple[int, int], headings: tuple[Heading, ...], tags: frozenset[str]
) -> Entry:
    return Entry(
        "", path, Form.PARAGRAPH, -1, *lines, *span, text, "", headings, None, tags, {}, (), "", "", False, False
    )


def words_of_html(source: str) -> str:
    return " ".join(html.unescape(_TAG.sub(" ", source)).split())


def words_of_code(source: str) -> str:
    """On one line, with a sign where each of its own ends: a comment must not seem to take in the next command."""
    code = " ⏎ ".join(filter(None, map(str.strip, _FENCE.sub("", source).splitlines())))
    return f"`{code}`" if code and "`" not in code else code


def properties_of(note: Note) -> Iterator[Entry]:
    """Those that have words, as one."""
    said = {
        name: words
        for name, found in note.properties.items()
        if not _is_left_out(name, found.values)
        and (words := [one for one in found.values if not _SAYS_NOTHING.fullmatch(one)])
    }
    if said:
        text = redact("\n".join(f"{name}: {', '.join(words)}" for name, words in said.items())).replace("\n", "; ")
        line, tags = min(note.properties[name].line for name in said), note_tags(note.properties)
        is_private = note.is_private or overlaps(note.private, 0, note.body_start) or "#private" in text.lower()
        # A description sums up all of its note.
        is_private = is_private or ("description" in said and bool(note.private))
        tags |= {"private"} if is_private else set()
        yield aside(note.path, " ".join(text.split()), (0, note.body_start), (line, line), (), tags)


def _is_left_out(name: str, values: tuple[str, ...]) -> bool:
    """A list or a table of credentials has its label apart from its values, where no pattern would find them."""
    return name in _ABOUT_ITS_LOOKS or (len(values) > 1 and any(map(is_a_label, values))) or is_a_label(name)

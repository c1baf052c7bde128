"""Gives a link another target. What the reader sees stays the same."""

import re
from urllib.parse import quote

from strata.model.change import Splice
from strata.model.note import Link, Note

_WIKILINK = re.compile(r"(!?)\[\[(.*?)(\\?\|.*)?\]\]", re.DOTALL)
_DESTINATION = re.compile(r"\]\(\s*(<[^<>]*>|\S+?)(?:\s+(?:\"[^\"]*\"|'[^']*'))?\s*\)$")


def retargeted(note: Note, link: Link, target: str) -> Splice | None:
    """None for a link that is written in a way that cannot be edited."""
    source = note.data[link.start : link.end].decode()
    if link.start < note.body_start:
        # In a property the link stands in a YAML string, whose own quote must be escaped.
        mark = chr(note.data[link.start - 1])
        target = target.replace(mark, {"'": "''", '"': '\\"'}.get(mark, mark))
    if wikilink := _WIKILINK.fullmatch(source):
        embed, old, label = wikilink.groups("")
        if not label and not embed:
            bar = "\\|" if _is_in_a_table(note, link) else "|"
            label = bar + old.strip()
        return Splice(link.start, link.end, f"{embed}[[{target}{label}]]".encode())
    if destination := _DESTINATION.search(source):
        encoded = re.sub(r"[ %()<>]", lambda found: quote(found[0]), target)
        start, end = (link.start + len(source[:index].encode()) for index in destination.span(1))
        return Splice(start, end, encoded.encode())
    return None


def _is_in_a_table(note: Note, link: Link) -> bool:
    """Whether the run of lines around the link has a table's rule."""
    above = re.split(rb"\n[ \t>\r]*\n", note.data[: link.start])[-1]
    below = note.data[link.start :].split(b"\n", 2)[:2]
    return bool(re.search(rb"(?m)^[ \t>]*(?=.*\|)[ \t|:]*-[ \t|:-]*\r?$", above + b"\n".join(below)))

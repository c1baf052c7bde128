"""Text that goes to another note keeps its links leading where they led."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from strata.links.resolver import resolver_of
from strata.markdown.definitions import with_definitions
from strata.markdown.entries import read_note
from strata.markdown.retargeting import retargeted
from strata.model.change import Splice, spliced
from strata.model.note import Note
from strata.vault.snapshot import Snapshot

_ABOVE = "# Text\n\n"
"""Stands above the text as it is read, so that it is not taken for properties."""
_DEFINED_PATH = re.compile(rb" *\[[^^\]][^\]]*\]:[ \t]*<?(?!//)([^\s:#<>]+)(?![^\s#>])")


def for_another_note(vault: Snapshot, note: Note, lines: bytes, destination: Note) -> str:
    """Lines of a note with all that they need elsewhere: their footnotes, and links that lead to the same places."""
    return relinked(vault, with_definitions(note, lines).decode(), note.path, destination.path)


def relinked(vault: Snapshot, text: str, source: str, destination: str) -> str:
    if not any(mark in text for mark in ("[[", "](", "]:")):
        return text
    note = read_note(source, (_ABOVE + text).encode())
    splices = list(_in_link_definitions(vault, note, destination))
    for link in note.outline.links:
        name, mark, fragment = link.target.partition("#")
        is_a_wikilink = note.data.startswith((b"[[", b"![["), link.start)
        spelling = (_for_a_wikilink if is_a_wikilink else _for_a_markdown_link)(vault, name, source, destination)
        if spelling != name and (splice := retargeted(note, link, spelling + mark + fragment)):
            splices.append(splice)
    # A picture can stand inside a link, whose own splice is only its address, so none overlap.
    return spliced(note.data, splices).decode().removeprefix(_ABOVE)


def _in_link_definitions(vault: Snapshot, note: Note, destination: str) -> Iterator[Splice]:
    for span in note.definitions.values():
        if path := _DEFINED_PATH.match(note.data, *span):
            name = unquote(path[1].decode())
            if (spelling := _for_a_markdown_link(vault, name, note.path, destination)) != name:
                yield Splice(*path.span(1), re.sub(r"[ %<>]", lambda found: quote(found[0]), spelling).encode())


def _for_a_wikilink(vault: Snapshot, name: str, source: str, destination: str) -> str:
    file = resolver_of(vault).file
    meant = file(name, source)
    if not meant or meant == file(name, destination):
        return name
    path = meant.removesuffix(".md")
    return path if file(path, destination) == meant else f"/{path}"


def _for_a_markdown_link(vault: Snapshot, name: str, source: str, destination: str) -> str:
    """A path from the note's own folder stays one, since other programs than Obsidian know no other kind."""
    file = resolver_of(vault).file
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(source), name))
    meant = file(name, source)
    if name.startswith(("./", "../")) or (not name.startswith("/") and posixpath.lexists(vault.root / beside) and name):
        meant = beside
    elif not meant or meant == file(name, destination):
        return name
    if name and posixpath.dirname(source) == posixpath.dirname(destination):
        return name
    path = posixpath.relpath(vault.root / meant, (vault.root / destination).parent)
    return path if path.startswith("../") else f"./{path}"

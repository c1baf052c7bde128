"""Notes renamed or moved outside Obsidian, known again by their content."""

import posixpath
import re
from collections import Counter
from collections.abc import Mapping

from strata.links.resolver import folded, links_of
from strata.vault.snapshot import Snapshot

NOT_A_LETTER = re.compile(r"[\W_]+")
_ASCII_MARKS = bytes(byte for byte in range(128) if not chr(byte).isalnum())


def moved_notes(vault: Snapshot, earlier: Mapping[str, str]) -> dict[str, list[str | None]]:
    """For each way to spell a link target that is gone, the one new note with its content, if there is one."""
    gone = {path: digest for path, digest in earlier.items() if not vault.exists(path)}
    if not gone:
        return {}
    holders: dict[str, list[str]] = {digest: [] for digest in gone.values()}
    for path in vault.authored:
        if (digest := vault.outlines[path].digest) in holders:
            holders[digest].append(path)
    moved: dict[str, list[str | None]] = {}
    for path, digest in gone.items():
        new_path = holders[digest][0] if len(holders[digest]) == 1 else None
        parts = folded(path).removesuffix(".md").split("/")
        for first in range(len(parts)):
            moved.setdefault("/".join(parts[first:]), []).append(new_path)
    return moved


def link_targets(vault: Snapshot, earlier: Mapping[str, str]) -> dict[str, str]:
    """The digests to remember: of notes that links lead to, and of those that broken links once led to."""
    outlines = vault.outlines
    copies = Counter(outlines[path].digest for path in vault.authored)
    linked = {link.resolved for link in links_of(vault) if link.resolved and link.resolved in outlines}
    # A blank note, or one with a twin, cannot be known by its content.
    known = (path for path in linked if copies[outlines[path].digest] == 1 and not outlines[path].blank)
    now = {path: outlines[path].digest for path in known}
    wanted = {_name(link.target.partition("#")[0]) for link in links_of(vault) if not link.resolved}
    lost = {path: digest for path, digest in earlier.items() if not vault.exists(path) and _name(path) in wanted}
    return dict(sorted((lost | now).items()))


def letters_of(text: str) -> str:
    """A name without its case, spaces and marks."""
    if text.isascii():
        return text.encode().lower().translate(None, _ASCII_MARKS).decode()
    return NOT_A_LETTER.sub("", folded(text))


def _name(path: str) -> str:
    return letters_of(posixpath.basename(path).removesuffix(".md"))

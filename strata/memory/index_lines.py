"""Where MEMORY.md is an index: which topic notes it lists. Its host finds no other."""

import re
from collections.abc import Set

from strata.links.resolver import links_of
from strata.model.note import Entry, Note
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot, remembered

SECOND_INDEX = "More memories"
"""The topic note that takes the lines for which MEMORY.md has no room."""

_LISTED = (Role.TOPIC, Role.PROCEDURE)
_STARTS_WITH_A_LINK = re.compile(r"[*_]*\[")
_TYPES_OF_A_RULE = ("user", "feedback")


def unlisted_topics(vault: Snapshot) -> list[str]:
    """A note that a listed one links to can be found too. One with no entry is no loss."""
    if not vault.layout.kind.is_an_index:
        return []
    listed = {link.resolved for link in links_of(vault) if link.path == vault.layout.paths.memory}
    listed |= {link.resolved for link in links_of(vault) if link.path in listed}
    topics = (path for path in vault.paths_of(*_LISTED) if path not in listed)
    return [path for path in topics if vault.note(path).entries]


def topic_listed_by(vault: Snapshot, entry: Entry) -> Note | None:
    """If it is a line of the index, and so only sums that note up."""
    if not vault.layout.kind.is_an_index or not _STARTS_WITH_A_LINK.match(entry.text):
        return None
    path = _first_links(vault).get((entry.path, entry.line))
    if not path or vault.layout.role(path) not in _LISTED or len(vault.note(entry.path).family(entry)) > 1:
        return None
    return vault.note(path)


def lines_left_with_nothing(vault: Snapshot, gone: Set[Entry]) -> list[Entry]:
    """Those whose note has no other entry than these."""
    return [
        line
        for line, topic in lines_and_their_notes(vault)
        if topic.entries and gone >= set(topic.entries) and line not in gone
    ]


def holds_rules(note: Note) -> bool:
    """By the type that Claude Code gives it."""
    return note.value("type") in _TYPES_OF_A_RULE


def lines_and_their_notes(vault: Snapshot) -> list[tuple[Entry, Note]]:
    if not vault.layout.kind.is_an_index:
        return []
    entries = (entry for path in filter(vault.exists, _indexes(vault)) for entry in vault.note(path).entries)
    return [(entry, topic) for entry in entries if (topic := topic_listed_by(vault, entry))]


def _indexes(vault: Snapshot) -> tuple[str, str]:
    return vault.layout.paths.memory, vault.layout.topic_named(SECOND_INDEX)


@remembered
def _first_links(vault: Snapshot) -> dict[tuple[str, int], str | None]:
    indexes = _indexes(vault)
    return {(link.path, link.line): link.resolved for link in reversed(links_of(vault)) if link.path in indexes}

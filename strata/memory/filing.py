"""The note and the heading under which something belongs."""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from strata.language.words import phrase_key
from strata.model.note import Entry, name_of_note
from strata.model.statement import Kind
from strata.vault.layout import Role
from strata.vault.snapshot import Project, Snapshot

MILESTONES: tuple[str, ...] = ("Milestones", "Done", "Completed", "里程碑", "已完成")
PREFERENCES: tuple[str, ...] = ("Preferences", "偏好")
LESSONS: tuple[str, ...] = ("Lessons", "经验教训")
DECISIONS: tuple[str, ...] = ("Decisions", "决策")
FACTS: tuple[str, ...] = ("Context", "Facts", "Notes")
CORE_FACTS: tuple[str, ...] = ("Facts", "事实", "Notes")
STEPS: tuple[str, ...] = ("Steps", "How", "步骤")
NOTES: tuple[str, ...] = ("Notes", "Facts", "备注")
"""The headings that fit, of which the first is added to a note that has none."""

GENERAL = "general"
FEWEST_ENTRIES_OF_A_PAGE = 3
"""For fewer, Strata makes no topic note of its own accord."""


class Destination(NamedTuple):
    path: str
    sections: tuple[str, ...]


class Shelf(NamedTuple):
    """Where one kind of statement is kept."""

    sections: tuple[str, ...]
    note: str
    """The name of the topic note for one that names no subject."""
    in_a_core: bool = False
    """One that names a project goes to its core, and not to its status note."""
    in_memory: bool = False
    """One that names no project goes to MEMORY.md."""


SHELVES = {
    Kind.RULE: Shelf(PREFERENCES, "Preferences", in_a_core=True, in_memory=True),
    Kind.LESSON: Shelf(LESSONS, "Lessons", in_a_core=True, in_memory=True),
    Kind.DECISION: Shelf(DECISIONS, "Decisions", in_a_core=True),
    Kind.MILESTONE: Shelf(MILESTONES, "Milestones"),
    Kind.FACT: Shelf(NOTES, "Facts"),
}


def destinations(vault: Snapshot, entry: Entry, kind: Kind, project: Project | None, name: str) -> list[Destination]:
    """The best first. The last is a status note or a topic note, which is given this name if it must be made."""
    shelf = SHELVES[kind]
    if project:
        higher = project.core if shelf.in_a_core else None
    else:
        higher = vault.layout.paths.memory if shelf.in_memory and vault.layout.kind.has_memory else None
    return [Destination(path, shelf.sections) for path in (higher, note_for(vault, entry, project, name=name)) if path]


def note_for(vault: Snapshot, entry: Entry, project: Project | None, *, name: str = GENERAL) -> str:
    """Its project's dev-status; else the topic note that it links to, is tagged with or names; else one of this name.

    It passes a board and a drawing by and, if it is public, a private note.
    """
    fitting = (path for path in _notes_for(vault, entry, project, name) if path)
    return next(path for path in fitting if takes_entries(vault, path, private=entry.private))


def _notes_for(vault: Snapshot, entry: Entry, project: Project | None, new_name: str) -> Iterator[str | None]:
    if project:
        yield from (project.status, project.core)
    topics = {phrase_key(name_of_note(path)): path for path in vault.paths_of(Role.TOPIC)}
    linked = [name.rpartition("/")[2] for name in re.findall(r"\[\[([^\[\]|#]+)", entry.text)]
    subject = entry.fields.get("subject", "").partition(":")[0]
    yield from (topics.get(phrase_key(name)) for name in [*linked, *sorted(entry.tags), subject])
    words = phrase_key(entry.text)
    mentioned = [key for key in topics if key.strip() and key in words]
    yield from (topics[key] for key in sorted(mentioned, key=len, reverse=True))
    yield from _topics_named(vault, new_name)


def public_topic(vault: Snapshot, name: str) -> str:
    return next(path for path in _topics_named(vault, name) if takes_entries(vault, path))


def _topics_named(vault: Snapshot, name: str) -> Iterator[str]:
    yield topic_path(vault, name)
    yield from (topic_path(vault, f"{name[:50]} {number}") for number in count(2))


def takes_entries(vault: Snapshot, path: str, *, private: bool = False) -> bool:
    """False for a plugin's note and, unless the entries are private too, for a private one."""
    if not vault.exists(path):
        return True
    note = vault.note(path)
    return not note.is_a_board and not note.is_a_drawing and (private or not note.is_private)


def topic_path(vault: Snapshot, name: str) -> str:
    return vault.layout.topic_named(safe_name(name))


def safe_name(name: str) -> str:
    """For a note, on any file system."""
    return " ".join(re.sub(r"(?!(?<=\d)\.\d)[^\w -]", " ", re.sub("['’]", "", name)).split())[:60].strip() or GENERAL

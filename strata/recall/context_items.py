"""All that the context could give, in order of need, and each once."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from enum import Enum
from textwrap import indent
from typing import NamedTuple

from strata.language.compare import Relation, compare
from strata.markdown.lead_ins import introduced_items
from strata.markdown.tags import without_bookkeeping
from strata.memory.facts import field_date
from strata.memory.lifetimes import lifetimes
from strata.memory.pins import is_pinned
from strata.memory.projects import owner_of
from strata.memory.visibility import View
from strata.model.note import Entry, Note
from strata.recall.excerpts import lead_in_of, rendered
from strata.vault.layout import Role
from strata.vault.snapshot import Project, Snapshot

_FRESH_DAYS = 7
_FEW_CHARACTERS = 20


class Section(Enum):
    PINNED = "Anchors and preferences"
    SNAPSHOT = "Where you left off"
    PROJECT = "The project"
    FRESH = "Fresh captures"
    MORE = "More"


class Item(NamedTuple):
    section: Section
    entry: Entry
    text: str
    of_project: bool
    lead_in: str
    """The line above its list, or the head of its table."""

    @property
    def label(self) -> str:
        """Says what a line such as `Decision: postgres` is about."""
        headings = (without_bookkeeping(heading.text) for heading in self.entry.headings if heading.level > 1)
        return f"### {' › '.join([self.entry.path.rpartition('/')[2][:-3], *headings])}"


def context_items(view: View, project: Project | None) -> list[Item]:
    return list(_without_repeats(_items(view, project)))


def _items(view: View, project: Project | None) -> Iterator[Item]:
    vault = view.vault
    own = [vault.note(path) for path in (project.core, project.status) if path] if project else []
    memory, snapshots = vault.notes(Role.MEMORY), vault.notes(Role.CONTEXT)
    rest = [*memory, *vault.notes(Role.INBOX, Role.TOPIC, Role.FEEDBACK)]
    introductions = {item: line for note in (*own, *rest, *snapshots) for item, line in introduced_items(note)}
    introducing = set(introductions.values())

    def holds_a_pin(entry: Entry) -> bool:
        members = (*vault.note(entry.path).family(entry), introductions.get(entry, entry))
        return any(is_pinned(member, vault.settings) for member in members)

    sections = {
        Section.PINNED: list(filter(holds_a_pin, _outermost([*memory, *own]))),
        Section.SNAPSHOT: _outermost(snapshots),
        # By turns, so that a long core note does not crowd the status out.
        Section.PROJECT: sorted(_outermost(own), key=lambda entry: entry.index),
        Section.FRESH: [entry for entry in reversed(_outermost(rest)) if _is_fresh(vault, entry)],
        Section.MORE: sorted(_outermost(rest), key=lambda entry: _need(vault, entry), reverse=True),
    }
    for section, entries in sections.items():
        for entry in entries:
            text = "" if entry in introducing else rendered(view, entry)
            lead_in = lead_in_of(view, entry, introductions.get(entry)) if text else None
            if lead_in is not None:
                yield Item(
                    section, entry, indent(text, "  ") if lead_in else text, bool(owner_of(vault, entry)), lead_in
                )


def _outermost(notes: Iterable[Note]) -> list[Entry]:
    return [entry for note in notes for entry in note.entries if entry.is_outermost and entry.text]


def _is_fresh(vault: Snapshot, entry: Entry) -> bool:
    if vault.layout.role(entry.path) is Role.INBOX:
        return True
    recorded = field_date(entry, "recorded")
    return recorded is not None and (vault.today - recorded).days <= _FRESH_DAYS


def _need(vault: Snapshot, entry: Entry) -> tuple[bool, date, int]:
    """L1 first; then by the last use, and by how often."""
    used = lifetimes(vault).recorded_uses(entry)
    days = [*used, *(tag.day for tag in entry.last_used), field_date(entry, "recorded")]
    last = max(filter(None, days), default=None) or vault.modified(entry.path)
    return vault.layout.role(entry.path) is Role.MEMORY, last, len(used)


def _without_repeats(items: Iterable[Item]) -> Iterator[Item]:
    """A statement is given once, but a few words, such as `Status: accepted`, are news under each heading."""
    given: dict[tuple[str, str], list[Item]] = {}
    for item in items:
        words = " ".join(re.findall(r"\w+", item.text.casefold()))
        alike = given.setdefault((words, item.lead_in), [])
        repeats = (other for other in alike if _say_the_same(item, other))
        if len(words) <= _FEW_CHARACTERS:
            repeats = (other for other in repeats if not _is_about_another_thing(item, other))
        if not any(repeats):
            alike.append(item)
            yield item


def _say_the_same(item: Item, other: Item) -> bool:
    """Of two with the same words, which can still differ in a sign: `-5` and `5`, `C++` and `C#`."""
    return item.text == other.text or compare(item.entry.text, other.entry.text) in (Relation.SAME, Relation.UNSURE)


def _is_about_another_thing(item: Item, other: Item) -> bool:
    are_neighbours = (item.entry.path, item.section) == (other.entry.path, other.section)
    is_in_a_subsection = max(item.label.count("›"), other.label.count("›")) > 1
    return item.label != other.label and (are_neighbours or is_in_a_subsection)

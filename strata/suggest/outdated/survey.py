"""The memories that are searched for outdated entries, and what is found among them."""

import math
from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from strata.markdown.parts import Part, parts_of
from strata.markdown.quoting import plain
from strata.memory.visibility import SUGGESTION, View
from strata.model.note import Entry
from strata.model.statement import Statement
from strata.model.suggestion import Place, Suggestion
from strata.records.review_note import notes_in_doubt
from strata.statements.store import statement_at, statements_in
from strata.timeline.timeline import MEMORIES
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot
from strata.work.status import kept_lines

_BYTES_A_DAY = 30_000
"""How much of the core and topic notes, which only grow, a daily run searches."""


class Memory(NamedTuple):
    """An entry of a memory note, with what would leave the note with it and with what it says."""

    part: Part
    entry: Entry
    statement: Statement

    @property
    def text(self) -> str:
        """Its statement as plain text."""
        return plain(self.statement.text)

    @property
    def above(self) -> list[Part]:
        """The headings, lead-ins and items that it stands under, the nearest first."""
        return [outer for outer in self.part.ancestors() if outer.text and not outer.is_the_whole]

    def overlaps(self, other: "Memory") -> bool:
        return self.part.holds(other.part) or other.part.holds(self.part)


class Fault(NamedTuple):
    """Why a part of a note is outdated."""

    kind: str
    part: Part
    reason: str
    grounds: tuple[Place, ...] = ()
    certain: bool = False
    replacement: str | None = None
    relies_on: Part | None = None
    """The memory that must stay if this one goes."""
    since: date = date.min
    """A rejection before this day does not cover it."""


class Outdated(NamedTuple):
    """A suggestion to archive, with the parts that it is about."""

    suggestion: Suggestion
    part: Part
    relies_on: Part | None
    """The memory that is its grounds, if a memory is."""
    further_parts: tuple[Part, ...] = ()
    """Those that a model would have go with it."""
    is_proposed: bool = False
    """By a model. It is then applied with the rest of its round."""

    @property
    def parts(self) -> tuple[Part, ...]:
        return self.part, *self.further_parts

    @property
    def entries(self) -> list[Entry]:
        return [entry for part in self.parts for entry in part.entries]

    @property
    def grounds(self) -> tuple[Place, ...]:
        """The evidence less its own places, with which that starts."""
        return self.suggestion.evidence[len(self.parts) :]

    @property
    def entries_of_its_twin(self) -> list[Entry]:
        """The entries that must stay, since they are why this copy can go."""
        return self.relies_on.entries if self.relies_on and self.suggestion.kind == "duplicate" else []


class Survey:
    """Some memory notes, and those of their entries that may be suggested."""

    def __init__(self, vault: Snapshot, paths: Iterable[str]) -> None:
        self.vault = vault
        paths = list(paths)
        self.notes = [note for note in map(vault.note, paths) if not (note.outline.generated or note.is_a_drawing)]
        statements_in(vault, (note.path for note in self.notes))
        view = View(vault, SUGGESTION)
        memories = (memory for note in self.notes for memory in memories_in(vault, parts_of(note)))
        # The autopilot keeps those current by itself.
        projects = (project for project in vault.projects if vault.settings.autopilot and project.status in paths)
        followed = {entry for project in projects for entry in kept_lines(vault, project)}
        self.memories = [memory for memory in memories if view.shows(memory.entry) and memory.entry not in followed]

    @classmethod
    def of(cls, vault: Snapshot, *, everything: bool) -> "Survey":
        """A survey of all memory notes, or of as many as a daily run has time for."""
        skipped = set() if everything else _notes_skipped_today(vault)
        return cls(vault, (path for path in vault.paths_of(*MEMORIES) if path not in skipped))


def memories_in(vault: Snapshot, whole: Part) -> Iterator[Memory]:
    for part in whole.walk():
        if part.entry and part.text and (statement := statement_at(vault, part.note.path, part.line)):
            yield Memory(part, part.entry, statement)


def place_of_part(part: Part) -> Place:
    return Place(part.note.path, part.line, part.last_line)


def _notes_skipped_today(vault: Snapshot) -> set[str]:
    """The core and topic notes whose turn is another day. None that the review note has a suggestion about."""
    paths = vault.paths_of(Role.CORE, Role.TOPIC)
    days = math.ceil(sum(map(vault.size, paths)) / _BYTES_A_DAY)
    if days <= 1:
        return set()
    todays = paths[vault.today.toordinal() % days :: days]
    return {*paths} - {*todays} - notes_in_doubt(vault)

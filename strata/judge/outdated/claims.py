"""A memory as the rules for outdated ones see it: its words, what it stands under, and the day that it speaks of."""

import posixpath
import re
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple

from strata.judge.subjects import subject_in
from strata.language.days import days_in
from strata.language.key_words import key_words
from strata.language.signals import Signal
from strata.markdown.dates import date_in_name
from strata.markdown.parts import Part
from strata.markdown.quoting import plain
from strata.markdown.tags import source_named
from strata.memory.lifetimes import lifetimes
from strata.model.note import Entry, Kind
from strata.model.suggestion import Place, Suggestion
from strata.records.history import history_of
from strata.vault.layout import Role
from strata.vault.snapshot import Project, Snapshot, remembered

_DATE_STAMP = Signal("date_stamp")
_ANY_SECTION = Signal("section_of_any_memory")
_DATES_ITS_TEXT = re.compile(r"^\W*$|[(（][^()（）]{0,30}$|\b(?:as of|updated|stand)\W*$", re.IGNORECASE)
_LONGEST_STAMP = 120
_LONGEST_DATE = 22


class Fault(NamedTuple):
    kind: str
    part: Part
    reason: str
    grounds: tuple[Place, ...] = ()
    certain: bool = False
    replacement: str | None = None
    relies_on: Part | None = None
    """The memory that must stay if this one goes."""


class Outdated(NamedTuple):
    suggestion: Suggestion
    part: Part
    relies_on: Part | None
    """The memory that is its grounds, if a memory is."""
    further_parts: tuple[Part, ...] = ()
    """Those that a model would have go with it."""

    @property
    def parts(self) -> tuple[Part, ...]:
        return self.part, *self.further_parts

    @property
    def entries(self) -> list[Entry]:
        return [entry for part in self.parts for entry in part.entries]

    @property
    def grounds(self) -> tuple[Place, ...]:
        """A rewrite's evidence starts with each of its parts."""
        return self.suggestion.evidence[len(self.parts) if self.suggestion.is_a_rewrite else 1 :]

    @property
    def entries_of_its_twin(self) -> list[Entry]:
        """They must stay, since they are why a copy can go."""
        return self.relies_on.entries if self.relies_on and self.suggestion.kind == "duplicate" else []


@dataclass(eq=False)
class Claim:
    vault: Snapshot
    part: Part
    entry: Entry

    @cached_property
    def text(self) -> str:
        return plain(self.entry.text[:1_000])

    @property
    def words(self) -> frozenset[str]:
        return key_words(self.entry.text)

    @property
    def place(self) -> Place:
        return place_of(self.part)

    @property
    def role(self) -> Role:
        return self.vault.layout.role(self.entry.path)

    @cached_property
    def project(self) -> Project | None:
        return self.vault.project_at(self.entry.path)

    @cached_property
    def above(self) -> list[Part]:
        """The headings, lead-ins and items that it stands under, the nearest first."""
        return [outer for outer in self.part.ancestors() if outer.text and not outer.is_the_whole]

    @cached_property
    def setting(self) -> frozenset[str]:
        """The words that it need not say, since its place says them."""
        head = self.part.source().partition(b"\n")[0].decode() if self.entry.kind is Kind.ROW else ""
        return key_words(f"{self._note_name} {head}").union(*(key_words(outer.text) for outer in self.above))

    @cached_property
    def subject(self) -> frozenset[str]:
        """What its place says that it is about, if anything."""
        names = (outer.entry.title or outer.text if outer.entry else outer.text for outer in self.above)
        subjects = (key_words(_ANY_SECTION.removed_from(subject_in(name))) for name in names)
        return next(filter(None, subjects), frozenset())

    @cached_property
    def day(self) -> date | None:
        """When it was written, by its own date, its source or what it stands under."""
        note = self.part.note
        if source := date_in_name(source_named(note.bytes_of(self.entry).partition(b"\n")[0])):
            return source
        recorded = days_in(self.entry.fields.get("recorded", ""), self.vault.today)
        return recorded[0].day if recorded else day_of(self.vault, self.part)

    @property
    def is_filed(self) -> bool:
        """Strata wrote it, from a journal."""
        return bool(source_named(self.part.note.bytes_of(self.entry)))

    def overlaps(self, other: "Claim") -> bool:
        return self.part.holds(other.part) or other.part.holds(self.part)

    def is_known_before(self, day: date) -> bool:
        return (self.day or lifetimes(self.vault).of(self.entry).last_changed or day) < day

    def is_known_after(self, day: date) -> bool:
        """What the first run saw may be of any age."""
        if self.day:
            return self.day > day
        first_run, changed = _day_of_the_first_run(self.vault), lifetimes(self.vault).of(self.entry).last_changed
        return bool(first_run and changed and changed > max(first_run, day + timedelta(1)))

    @property
    def _note_name(self) -> str:
        if self.project:
            return self.project.name
        return posixpath.basename(self.entry.path).removesuffix(".md") if self.role is Role.TOPIC else ""


def place_of(part: Part) -> Place:
    return Place(part.note.path, part.line, part.last_line)


def day_of(vault: Snapshot, part: Part) -> date | None:
    """The nearest date that says when it was written. One at the top of the note says too little of any one entry."""
    outwards = (outer for outer in (part, *part.ancestors()) if not outer.is_the_whole)
    return next(filter(None, (own_day(vault, outer) for outer in outwards)), None)


def own_day(vault: Snapshot, part: Part) -> date | None:
    """In its heading or in a stamp under that; in an entry, only at its start, in brackets or after `as of`."""
    text = plain(part.text[:300])
    if part.heading:
        text = " ".join([text, *map(_stamp_in, [*part.children[:1], *part.children[-1:]])])
    stamp = _stamp_in(part)
    # A heading's `03-01` is of the past, and may be most of a year old.
    named = days_in(stamp or text, vault.today - timedelta(150))
    days = (day.day for day in named if part.heading or stamp or _DATES_ITS_TEXT.search(day.before))
    return max((day for day in days if day <= vault.today), default=None)


def _stamp_in(part: Part) -> str:
    """`Last updated: 2026-03-01`, if it starts so."""
    text = plain(part.text[:_LONGEST_STAMP])
    stamp = _DATE_STAMP.match(text) if part.entry else None
    return text[: stamp.end() + _LONGEST_DATE] if stamp else ""


def is_a_stamp(part: Part) -> bool:
    return len(part.text) <= _LONGEST_STAMP and bool(_stamp_in(part))


@remembered
def _day_of_the_first_run(vault: Snapshot) -> date | None:
    return min(
        (lifetime.first_seen for lifetime in history_of(vault).state.lifetimes if lifetime.first_seen), default=None
    )

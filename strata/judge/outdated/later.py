"""The texts that can show a memory to be outdated: the news of recent journals, and other memories."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from strata.judge.kinds import is_anothers_order
from strata.judge.outdated.claims import Claim
from strata.judge.passages import Passage, passages_in
from strata.judge.readings import is_done, readings
from strata.judge.retelling import retold
from strata.judge.subjects import subject_of
from strata.judge.voices import is_from_outside
from strata.language.key_words import key_words, size_of
from strata.markdown.parts import Part
from strata.memory.projects import project_of
from strata.memory.visibility import SUGGESTION, View
from strata.model.suggestion import Place
from strata.vault.snapshot import Project, Snapshot, remembered

_DAYS_OF_NEWS = 90
"""Days with a journal. The daily run would else grow with the years."""
_LINES_OF_ONE_THOUGHT = 2


class Later(NamedTuple):
    day: date | None
    path: str
    line: int
    text: str
    words: frozenset[str]
    is_news_of_work_done: bool = False
    is_an_undoing: bool = False
    claim: Claim | None = None
    """If it is a memory."""

    @property
    def is_done(self) -> bool:
        """It says that a piece of work was done, or given up."""
        return is_done(self.claim.entry, self.text) if self.claim else self.is_news_of_work_done

    @property
    def order(self) -> tuple[date, bool, int]:
        return self.day or date.min, bool(self.claim), self.line

    def age(self, vault: Snapshot) -> int:
        return (vault.today - (self.day or vault.today)).days


class Witness(NamedTuple):
    """A later text, read in its place."""

    place: Place
    setting: frozenset[str]
    subject: frozenset[str]
    project: Project | None
    retold: str
    part: Part | None

    def may_be_about(self, claim: Claim) -> bool:
        return not claim.project or self.project in (None, claim.project)


def later_texts(vault: Snapshot, claims: Iterable[Claim]) -> list[Later]:
    """Oldest first, and those with no date before them."""
    return sorted([*_news(vault), *map(_as_a_later_text, claims)], key=lambda later: later.order)


@remembered
def _news(vault: Snapshot) -> list[Later]:
    days = [(day, paths) for day, paths in vault.journals.items() if day <= vault.today][-_DAYS_OF_NEWS:]
    read = readings(vault, since=days[0][0]) if days else {}
    return [
        Later(day, path, one.line, one.text, frozenset(one.words.split()), one.is_done, one.is_an_undoing)
        for day, paths in days
        for path in paths
        if path in read
        for one in read[path].news()
    ]


def _as_a_later_text(claim: Claim) -> Later:
    entry = claim.entry
    return Later(claim.day, entry.path, entry.line, entry.text, claim.words, claim=claim)


def witness_of(vault: Snapshot, later: Later) -> Witness | None:
    """None if it may not be shown, or is no word of the journal's own."""
    if claim := later.claim:
        return Witness(claim.place, claim.setting, claim.subject, claim.project, claim.entry.text, claim.part)
    view = View(vault, SUGGESTION)
    passage = next((one for one in passages_in(vault.note(later.path)) if one.line == later.line), None)
    if not passage or not passage.text.startswith(later.text):
        return None
    if not view.shows(passage.entry) or is_from_outside(passage) or is_anothers_order(vault, passage):
        return None
    retelling = retold(passage, later.day, lambda part: view.shows(part.entry) and not part.is_the_hosts)
    return Witness(
        place=Place(later.path, passage.line, passage.last_line),
        setting=frozenset[str]().union(*map(key_words, _texts_above(passage))),
        subject=key_words(subject_of(passage)),
        project=project_of(vault, passage.entry),
        retold=retelling.text,
        part=None,
    )


def _texts_above(passage: Passage) -> Iterator[str]:
    yield from (lead_in.text for lead_in in passage.lead_ins())
    yield from (heading.text for heading in passage.entry.headings)


def is_said_again(claim: Claim, after: date) -> bool:
    """A later journal has most of its words."""
    vault = claim.vault
    entries = (entry for _, note in vault.recent_journals((vault.today - after).days - 1) for entry in note.entries)
    return any(size_of(claim.words & key_words(entry.text)) > size_of(claim.words) * 2 / 3 for entry in entries)


def was_undone(vault: Snapshot, later: Later, matter: frozenset[str]) -> bool:
    """It says so itself; or the next lines of its journal do; or a later text on the same matter does."""

    def is_about_it(undoing: Later) -> bool:
        is_next = undoing.path == later.path and 0 <= undoing.line - later.line <= _LINES_OF_ONE_THOUGHT
        return is_next or (undoing.order > later.order and 2 * size_of(matter & undoing.words) >= size_of(matter) > 0)

    return any(map(is_about_it, _undoings(vault)))


@remembered
def _undoings(vault: Snapshot) -> list[Later]:
    return [later for later in _news(vault) if later.is_an_undoing]

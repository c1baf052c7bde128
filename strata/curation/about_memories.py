"""The memories that a model is shown, each with what bears on it: those most likely to be outdated first."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from zlib import crc32

from strata.curation.questions import Line, Question, marked
from strata.judge.outdated.claims import Claim, Outdated
from strata.judge.outdated.collect import outdated
from strata.judge.outdated.later import Later, witness_of
from strata.judge.outdated.proposed import retirements
from strata.judge.outdated.survey import Survey
from strata.language.changes import is_of_the_past, tells_of_a_change
from strata.language.key_words import WordIndex, size_of, value_words
from strata.language.signals import Signal
from strata.markdown.quoting import plain
from strata.markdown.suspects import without_suspects
from strata.memory.visibility import View
from strata.model.note import Entry
from strata.vault.layout import Role

_PASSES = tuple(map(Signal, ("is_open", "open_heading", "is_ahead", "of_the_moment", "snapshot_heading", "date_stamp")))
_MOST_COMPARED = 12
_MOST_LATER = 2
_MOST_OF_A_DOUBT = 4
_LEAST_BEARING = 0.35
_LEAST_TO_QUOTE = 0.5
"""A journal's line costs room that other memories could have, so it must bear more."""
_OF_A_CHANGE = 0.2
_OF_A_DOUBT = 1.0
_IF_IT_PASSES = 0.3
_IF_A_RECORD = -0.3
_BY_ROLE = {Role.MEMORY: 1.0, Role.STATUS: 0.5, Role.CORE: 0.3}
"""What every session loads matters most."""


class _Bearing(NamedTuple):
    strength: float
    later: Later


def about_memories(view: View) -> list[Question]:
    """Answered or not."""
    memories = _Memories(view)
    return [question for _, question in sorted(map(memories.question, memories.claims), key=lambda pair: -pair[0])]


class _Memories:
    def __init__(self, view: View) -> None:
        survey, self._view = Survey.of(view.vault, everything=True), view
        proposed, every = retirements(view.vault), outdated(view.vault)
        own = [one for one in every if not one.suggestion.certain and one not in proposed and one.entries]
        self._doubts = {one.entries[0]: one for one in own if view.shows_suggestion(one.suggestion)}
        # What is suggested already is asked about only as a doubt, by its first entry.
        spoken_for = {entry for one in every for entry in one.entries} - self._doubts.keys()
        self._claim_of = {claim.entry: claim for claim in survey.claims if view.shows(claim.entry)}
        self.claims = [
            claim for entry, claim in self._claim_of.items() if view.may_change(entry) and entry not in spoken_for
        ]
        self._index = WordIndex((later.words, later) for later in survey.later_texts)
        self._counts = Counter(word for later in survey.later_texts for word in later.words)
        self._total = len(survey.later_texts) + 20

    def question(self, claim: Claim) -> tuple[float, Question]:
        """With how likely it is to be outdated. It is asked again when it changes, or a journal has news of it."""
        bearings, doubt = self._bearing_on(claim), self._doubts.get(claim.entry)
        news = [one.later for one in bearings if not one.later.claim and one.strength >= _LEAST_TO_QUOTE]
        others = [one.later.claim.entry for one in bearings if one.later.claim]
        if doubt:
            others += [*doubt.entries[1:_MOST_OF_A_DOUBT], *(doubt.relies_on.entries[:1] if doubt.relies_on else ())]
        line = self._line(claim.entry)._replace(
            later=[f"{later.day}: {later.text}" for later in news], doubt=self._told(doubt) if doubt else ""
        )
        shown = (outer for entry in (claim.entry, *others) for outer in self._with_its_lead_ins(entry))
        lines = [line, *(self._line(entry) for entry in dict.fromkeys(shown) if entry is not claim.entry)]
        keys = [claim.entry.id, *(f"{crc32(f'{claim.entry.id} {later.text}'.encode()):08x}" for later in news)]
        place = " ".join([claim.text, *(plain(outer.text) for outer in claim.above)])
        suspicion = (
            max((one.strength for one in bearings), default=0)
            + (_OF_A_DOUBT if doubt else 0)
            + (_IF_IT_PASSES if claim.entry.task == " " or any(signal.search(place) for signal in _PASSES) else 0)
            + (_IF_A_RECORD if is_of_the_past(claim.entry.text) else 0)
        )
        is_promising = suspicion > 0 or claim.role is Role.MEMORY
        return suspicion + _BY_ROLE.get(claim.role, 0), Question(lines, keys, is_promising)

    def _bearing_on(self, claim: Claim) -> list[_Bearing]:
        near = (later for later in self._index.near(claim.words)[:_MOST_COMPARED] if _may_be_later(later, claim))
        weighed = sorted((_Bearing(self._strength(later, claim), later) for later in near), key=lambda one: -one[0])
        strong = [one for one in weighed[:_MOST_LATER] if one.strength >= _LEAST_BEARING]
        return [one for one in strong if self._may_be_shown(one.later, claim)]

    def _strength(self, later: Later, claim: Claim) -> float:
        """The share of its words that the other has, each by its rarity. A journal that only agrees is no news."""
        shared = self._weight(claim.words & later.words)
        share = shared / (self._weight(claim.words) + 1)
        has_other_values = value_words(claim.text) - later.words and value_words(later.text) - claim.words
        if has_other_values or tells_of_a_change(later.text) or (later.is_done and not is_of_the_past(claim.text)):
            return share + _OF_A_CHANGE * min(1, shared / 2)
        return share if later.claim else 0

    def _weight(self, words: frozenset[str]) -> float:
        return math.fsum(
            size_of([word]) * math.log(self._total / (self._counts[word] + 1), self._total) for word in words
        )

    def _may_be_shown(self, later: Later, claim: Claim) -> bool:
        witness = witness_of(self._view.vault, later)
        return bool(witness and witness.may_be_about(claim) and self._view.shows_place(later.path, later.line))

    def _with_its_lead_ins(self, entry: Entry) -> Iterator[Entry]:
        if claim := self._claim_of.get(entry):
            yield entry
            yield from (outer.entry for outer in claim.above if outer.entry and outer.entry in self._claim_of)

    def _line(self, entry: Entry) -> Line:
        depth = sum(1 for outer in self._claim_of[entry].above if outer.entry)
        return Line(entry, entry.line, marked(entry, self._masked(entry.path, entry.text), depth), has_an_id=True)

    def _masked(self, path: str, text: str) -> str:
        return without_suspects(self._view.vault.note(path).data, text)

    def _told(self, doubt: Outdated) -> str:
        twin = next((entry.id for entry in doubt.entries_of_its_twin if entry in self._claim_of), "")
        extent = f", as the first of a block of {len(doubt.entries)}" if len(doubt.entries) > 1 else ""
        return f"duplicate of {twin}{extent}" if twin else f"{doubt.suggestion.kind}{extent}. {doubt.suggestion.reason}"


def _may_be_later(later: Later, claim: Claim) -> bool:
    if later.claim:
        return not claim.overlaps(later.claim)
    return not (later.day and claim.is_known_after(later.day))

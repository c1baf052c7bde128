"""The passages of all journals, best first, and each point once. Only as many are worked out as are asked for."""

import heapq
from collections.abc import Callable, Container, Iterator
from typing import NamedTuple

from strata.judge.past import OFTEN, Past, Said
from strata.judge.scores import CUT, sum_of
from strata.language.key_words import likeness

_BATCH = 300
# What a passage loses by each better one of its journal, its section and its list, and by having the words of one.
_SAME_JOURNAL = 0.15
_SAME_SECTION = 1.0
_SAME_LIST = 0.5
_SAME_WORDS = 4.0
_LIKENESS_BY_CHANCE = 0.1


class Ranked(NamedTuple):
    said: Said
    score: float
    told_by: Said | None = None
    """A better passage that brings it, or is part of it."""


def ranked(past: Past, settled: Container[str], is_wanted: Callable[[Said], bool]) -> Iterator[Ranked]:
    """Other days move a score only a little, so they are looked at for one batch at a time.

    What has a verdict is passed over unread, or each year's run would be slower than the last.
    """
    hopeful, chosen = [], _Chosen()
    for said in past.said:
        if settled and said.key in settled:
            chosen.add(said)
        elif is_wanted(said) and (said.mention.may_rise or _is_a_repeated_statement(past, said)):
            hopeful.append(said)
    hopeful.sort(key=lambda said: (-past.days_recalled(said), -said.mention.score, -said.day.toordinal()))
    for first in range(0, len(hopeful), _BATCH):
        batch = [
            Ranked(said, said.mention.score + sum_of(past.features(said))) for said in hopeful[first : first + _BATCH]
        ]
        yield from chosen.in_order([one for one in batch if one.score > CUT or _is_exempt(past, one.said)])


def _is_a_repeated_statement(past: Past, said: Said) -> bool:
    return said.mention.is_a_statement and past.may_recur(said)


def _is_exempt(past: Past, said: Said) -> bool:
    return said.mention.is_stated or past.days_recalled(said) >= OFTEN or _is_a_repeated_statement(past, said)


class _Chosen:
    def __init__(self) -> None:
        self._by_path: dict[str, list[Said]] = {}
        self._words: list[frozenset[str]] = []

    def add(self, said: Said) -> None:
        self._by_path.setdefault(said.path, []).append(said)

    def in_order(self, batch: list[Ranked]) -> Iterator[Ranked]:
        """A loss only grows, so it is worked out anew just for whichever passage comes to the top."""
        self._words = self._words[-_BATCH:]
        waiting = [(-one.score, number) for number, one in enumerate(batch)]
        heapq.heapify(waiting)
        while waiting:
            _, number = heapq.heappop(waiting)
            said = batch[number].said
            if better := self._that_overlaps(said):
                yield batch[number]._replace(told_by=better)
            elif waiting and (place := (self._loss(said) - batch[number].score, number)) > waiting[0]:
                heapq.heappush(waiting, place)
            else:
                self.add(said)
                self._words.append(said.words)
                yield batch[number]

    def _that_overlaps(self, said: Said) -> Said | None:
        others = self._by_path.get(said.path, ())
        first, last = said.mention.span
        return next((one for one in others if one.mention.span[0] <= last and first <= one.mention.span[1]), None)

    def _loss(self, said: Said) -> float:
        own, words = said.mention, said.words
        journal = [other.mention for other in self._by_path.get(said.path, ())]
        section = [other for other in journal if other.section == own.section]
        in_its_list = sum(1 for other in section if own.lead_in and other.lead_in == own.lead_in)
        likenesses = (likeness(words, other) for other in self._words)
        crowding = _SAME_JOURNAL * len(journal) + _SAME_SECTION * len(section) + _SAME_LIST * in_its_list
        return crowding + _SAME_WORDS * max(0, max(likenesses, default=0) - _LIKENESS_BY_CHANCE)

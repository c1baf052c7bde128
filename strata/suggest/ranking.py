"""Ranks the passages of all journals, each point once, and tells which stand out enough to be certain."""

import heapq
import math
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import groupby
from statistics import mean
from typing import NamedTuple

from strata.language.key_words import likeness
from strata.model.statement import Kind, Statement
from strata.statements.scores import CUT, sum_of
from strata.statements.store import journal_statements
from strata.suggest.recurrence import OFTEN, Recurrence
from strata.vault.snapshot import Snapshot, remembered

_BATCH_SIZE = 300
# What a passage loses by each better one of its journal, its section and its list, and by having the words of one.
_SAME_JOURNAL = 0.15
_SAME_SECTION = 1.0
_SAME_LIST = 0.5
_SAME_WORDS = 4.0
_LIKENESS_BY_CHANCE = 0.1

_LOWEST_BAR = -0.5
_BASE_BAR = -0.4
_USUAL_SCORE_WEIGHT = 0.6
_PER_BETTER_SECTION = 0.15
"""The bar rises with what the best lines of a day usually score, and with each better section of the same journal."""
_FOR_A_SECOND_OF_ITS_SECTION = 0.8
_LESS_FOR_A_LESSON = 0.5
_BEST_OF_A_DAY = 3
_USUAL_SCORE_DAYS = 30


class Ranked(NamedTuple):
    statement: Statement
    score: float
    told_by: Statement | None = None
    """A better passage that brings it, or is part of it."""


def ranked(recurrence: Recurrence, settled: Container[str], is_wanted: Callable[[Statement], bool]) -> Iterator[Ranked]:
    """The wanted passages, best first. Only as many are worked out as are asked for.

    Other days move a score only a little, so they are looked at for one batch at a time. What has a verdict is passed
    over unread, or each year's run would be slower than the last.
    """
    candidates, chosen = [], _Chosen()
    for statement in recurrence.statements:
        if settled and statement.key in settled:
            chosen.add(statement)
        elif is_wanted(statement) and (statement.worth.may_rise or recurrence.may_recur(statement)):
            candidates.append(statement)
    candidates.sort(
        key=lambda statement: (
            -recurrence.days_recalled(statement),
            -statement.worth.score,
            -statement.order[0].toordinal(),
        )
    )
    for first in range(0, len(candidates), _BATCH_SIZE):
        batch = [
            Ranked(statement, statement.worth.score + sum_of(recurrence.features(statement)))
            for statement in candidates[first : first + _BATCH_SIZE]
        ]
        passing = [item for item in batch if item.score > CUT or _is_exempt_from_cut(recurrence, item.statement)]
        yield from chosen.in_order(passing)


def stands_out(vault: Snapshot, statement: Statement, score: float, kind: Kind) -> bool:
    """True if it scores high enough to be certain. The best passage of a section needs less than the rest."""
    bar = _bars(vault).get((statement.path, statement.line), math.inf)
    return score >= max(_LOWEST_BAR, bar - _LESS_FOR_A_LESSON * (kind is Kind.LESSON))


def _is_exempt_from_cut(recurrence: Recurrence, statement: Statement) -> bool:
    return statement.worth.is_stated or recurrence.days_recalled(statement) >= OFTEN or recurrence.may_recur(statement)


class _Chosen:
    def __init__(self) -> None:
        self._by_path: dict[str, list[Statement]] = {}
        self._words: list[frozenset[str]] = []

    def add(self, statement: Statement) -> None:
        self._by_path.setdefault(statement.path, []).append(statement)

    def in_order(self, batch: list[Ranked]) -> Iterator[Ranked]:
        """The batch, best first after losses. A loss only grows, so only the top passage's is worked out anew."""
        self._words = self._words[-_BATCH_SIZE:]
        waiting = [(-item.score, number) for number, item in enumerate(batch)]
        heapq.heapify(waiting)
        while waiting:
            _, number = heapq.heappop(waiting)
            statement = batch[number].statement
            if better := self._overlapping(statement):
                yield batch[number]._replace(told_by=better)
            elif waiting and (place := (self._loss(statement) - batch[number].score, number)) > waiting[0]:
                heapq.heappush(waiting, place)
            else:
                self.add(statement)
                self._words.append(statement.words)
                yield batch[number]

    def _overlapping(self, statement: Statement) -> Statement | None:
        chosen = self._by_path.get(statement.path, ())
        first, last = statement.worth.span
        return next((other for other in chosen if other.worth.span[0] <= last and first <= other.worth.span[1]), None)

    def _loss(self, statement: Statement) -> float:
        worth, words = statement.worth, statement.words
        journal = [other.worth for other in self._by_path.get(statement.path, ())]
        section = [other for other in journal if other.section == worth.section]
        in_its_list = sum(1 for other in section if worth.lead_in and other.lead_in == worth.lead_in)
        likenesses = (likeness(words, other) for other in self._words)
        crowding = _SAME_JOURNAL * len(journal) + _SAME_SECTION * len(section) + _SAME_LIST * in_its_list
        return crowding + _SAME_WORDS * max(0, max(likenesses, default=0) - _LIKENESS_BY_CHANCE)


@remembered
def _bars(vault: Snapshot) -> dict[tuple[str, int], float]:
    """By path and line, the score from which a passage is certain.

    Only in recent journals: what is older may have been overtaken in words that Strata misses.
    """
    by_day = groupby(journal_statements(vault), lambda statement: statement.order[0])
    days = [(day, [statement for statement in of_a_day if statement.worth.may_rise]) for day, of_a_day in by_day]
    bars: dict[tuple[str, int], float] = {}
    for count, (day, rising) in enumerate(days, 1):
        if (vault.today - day).days <= vault.settings.recent_days:
            latest = days[max(0, count - _USUAL_SCORE_DAYS) : count]
            usual = _usual_score([statement.worth.score for _, daily in latest for statement in daily], len(latest))
            for path, of_a_journal in groupby(rising, lambda statement: statement.path):
                lines, bar = list(of_a_journal), _BASE_BAR + _USUAL_SCORE_WEIGHT * usual
                bars |= {(path, statement.line): bar + _FOR_A_SECOND_OF_ITS_SECTION for statement in lines}
                for rank, best in enumerate(_best_of_each_section(lines)):
                    bars[path, best.line] = bar + _PER_BETTER_SECTION * rank
    return bars


def _usual_score(scores: list[float], days: int) -> float:
    """What the best few passages of a day score. A day with fewer counts as low."""
    wanted = _BEST_OF_A_DAY * days
    return mean([*sorted(scores, reverse=True)[:wanted], *[CUT] * (wanted - len(scores))])


def _best_of_each_section(statements: Iterable[Statement]) -> list[Statement]:
    """Each section's best statement, best first. The rest of a section mostly tells the same matter."""
    best: dict[int, Statement] = {}
    for statement in sorted(statements, key=lambda statement: -statement.worth.score):
        best.setdefault(statement.worth.section or -statement.line, statement)
    return list(best.values())

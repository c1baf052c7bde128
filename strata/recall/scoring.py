"""How well each row answers a query: by the rare terms that it has, and by those that stand around it."""

import sqlite3
from collections import Counter, defaultdict
from datetime import timedelta

from strata.language.periods import Period
from strata.recall.filters import Condition
from strata.recall.found import Found, Scores, rows_numbered
from strata.recall.matching import Match, Matcher
from strata.recall.query import Query
from strata.recall.terms import terms_in

_LOSS_BY_LENGTH = 0.005
"""For each term."""
_LOOKED_UP = 4
_MEANING = 0.5
# By the distance to another row of its section: the share of that row's score, and of the terms that only that has.
_NEIGHBOURS = {-2: 0.1, -1: 0.17, 1: 0.1, 2: 0.05}
_TERMS_OF_NEIGHBOURS = {-2: 0.3, -1: 0.4, 1: 0.3, 2: 0.2}
_BEST_OF_ITS_SECTION = 0.5
_EACH_BETTER_ONE_THERE = 0.9
_LABEL = 1.3
_LONGEST_LABEL = 40
_IN_THE_PERIOD = 2.0
_SOON_AFTER = 1.4
_SOON = timedelta(7)


class Scorer:
    def __init__(self, database: sqlite3.Connection, query: Query, condition: Condition, meaning: Scores) -> None:
        self._database = database
        self._query = query
        self._condition = condition
        self._meaning = meaning
        matcher = Matcher(database)
        self._words = list(map(matcher.word, query.words))
        self._sums = _summed([*self._words, *map(matcher.phrase, query.phrases)])
        self._own: Scores = {}
        self._best = 1.0

    def __len__(self) -> int:
        return len(self._sums) + len(self._meaning)

    def best(self, most: int) -> dict[Found, float]:
        """So many of those that are best by themselves, each scored in its place."""
        rows = {row.number: row for row in rows_numbered(self._database, self._hopeful(most))}
        best_in: defaultdict[tuple[str, int], float] = defaultdict(float)
        for row in rows.values():
            best_in[row.path, row.section] = max(best_in[row.path, row.section], self._own[row.number])
        scores = {}
        for row in rows.values():
            score = self._own[row.number] + self._from_neighbours(row, rows)
            score = (score + _BEST_OF_ITS_SECTION * best_in[row.path, row.section]) / (1 + _BEST_OF_ITS_SECTION)
            scores[row] = (
                score * _by_day(self._query.period, row.day) * (_LABEL if self._names_the_label(row.text) else 1)
            )
        return _spread_over_sections(scores)

    def _hopeful(self, most: int) -> list[int]:
        """Length moves a score so little that it is looked up for only a few times as many. The day may move it far."""
        sums, period = self._sums, self._query.period
        numbers = sums if period else sorted(sums, key=sums.__getitem__, reverse=True)[: _LOOKED_UP * most]
        listed = ",".join(map(str, [*numbers, *self._meaning]))
        sql = f"SELECT number, size, day FROM entries WHERE number IN ({listed}) AND {self._condition.sql}"
        rows = self._database.execute(sql, self._condition.values).fetchall()
        by_words = {number: sums.get(number, 0) / (1 + _LOSS_BY_LENGTH * size) for number, size, _ in rows}
        self._best = max(by_words.values(), default=0) or 1
        self._own = {one: by_words[one] / self._best + _MEANING * self._meaning.get(one, 0) for one in by_words}
        rows.sort(key=lambda row: (self._own[row[0]] * _by_day(period, row[2]), row[2]), reverse=True)
        return [number for number, _, _ in rows[:most]]

    def _from_neighbours(self, row: Found, rows: dict[int, Found]) -> float:
        """The answer often stands next to the line that has the question's words."""
        number = row.number
        steps = [step for step in _NEIGHBOURS if number + step in rows and rows[number + step].section == row.section]
        gain = sum(_NEIGHBOURS[step] * self._own[number + step] for step in steps)
        for weight, strengths in self._words if steps else ():
            nearby = max(_TERMS_OF_NEIGHBOURS[step] * strengths.get(number + step, 0) for step in steps)
            gain += weight * max(0, nearby - strengths.get(number, 0)) / self._best
        return gain

    def _names_the_label(self, text: str) -> bool:
        """The few words before a colon, which say what or whom an entry is about."""
        label, colon, _ = text[:_LONGEST_LABEL].replace("：", ":").partition(":")
        terms = set(terms_in(label)) if colon else set()
        return bool(terms) and terms <= self._query.telling


def _summed(matches: list[Match]) -> Scores:
    sums: Scores = {}
    for weight, strengths in matches:
        sums |= {number: sums.get(number, 0) + weight * strength for number, strength in strengths.items()}
    return sums


def _by_day(period: Period | None, day: str) -> float:
    """What happened on a day is often told on a later one."""
    if not period or day < str(period.first):
        return 1
    if day <= str(period.last):
        # Nothing but the days is left of `yesterday`, while a date is among the words too.
        return _IN_THE_PERIOD * (_IN_THE_PERIOD if period.is_relative else 1)
    return _SOON_AFTER if day <= str(period.last + _SOON) else 1


def _spread_over_sections(scores: dict[Found, float]) -> dict[Found, float]:
    """All lines under a heading have its words, and would else fill the page."""
    better: Counter[tuple[str, int]] = Counter()
    spread = {}
    for row in sorted(scores, key=lambda row: -scores[row]):
        spread[row] = scores[row] * _EACH_BETTER_ONE_THERE ** min(5, better[row.path, row.section])
        better[row.path, row.section] += bool(row.section)
    return spread

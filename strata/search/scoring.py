"""Finds the rows that have a query's terms, and scores each by their rarity, its neighbours and its day."""

import math
import sqlite3
from collections import Counter, defaultdict
from datetime import timedelta
from typing import NamedTuple

import msgspec

from strata.language.periods import Period
from strata.search.filters import Condition
from strata.search.index import Found, Scores, rows_numbered
from strata.search.query import Query, Term
from strata.search.terms import is_unspaced, stem_in, terms_in

_LOSS_BY_LENGTH = 0.005
"""For each term."""
_LOOKUPS_PER_CANDIDATE = 4
_MEANING_WEIGHT = 0.5
# By the distance to another row of its section: the share of that row's score, and of the terms that only that has.
_NEIGHBOURS = {-2: 0.1, -1: 0.17, 1: 0.1, 2: 0.05}
_TERMS_OF_NEIGHBOURS = {-2: 0.3, -1: 0.4, 1: 0.3, 2: 0.2}
_BEST_OF_ITS_SECTION = 0.5
_FACTOR_PER_BETTER_ROW = 0.9
_LABEL_FACTOR = 1.3
_IDENTIFIER_FACTOR = 1.6
"""A row that has the very name beats one that has its words, even as a label."""
_LONGEST_LABEL = 40
_PERIOD_FACTOR = 2.0
_SOON_AFTER_FACTOR = 1.4
_SOON = timedelta(7)

_IN_THE_CONTEXT = 0.6
_IN_TEXT_AND_CONTEXT = 1.2
_ANOTHER_FORM = 0.6
_SHORTEST_STEM = 4
_MOST_FORMS_OF_A_WORD = 20
_LANGUAGES = ("german", "french", "spanish", "italian", "portuguese", "dutch", "swedish")


class Scorer:
    def __init__(self, database: sqlite3.Connection, query: Query, condition: Condition, meaning: Scores) -> None:
        self._database = database
        self._query = query
        self._condition = condition
        self._meaning = meaning
        matcher = _Matcher(database)
        self._words = list(map(matcher.word, query.words))
        self._sums = _summed([*self._words, *map(matcher.phrase, query.phrases)])
        self._own_scores: Scores = {}
        self._best_word_score = 1.0

    def __len__(self) -> int:
        return len(self._sums) + len(self._meaning)

    def best(self, most: int) -> dict[Found, float]:
        """The `most` rows that are best by themselves, each then scored with its neighbours, section and day."""
        rows = {row.number: row for row in rows_numbered(self._database, self._candidates(most))}
        best_in: defaultdict[tuple[str, int], float] = defaultdict(float)
        for row in rows.values():
            best_in[row.path, row.section] = max(best_in[row.path, row.section], self._own_scores[row.number])
        scores = {}
        for row in rows.values():
            score = self._own_scores[row.number] + self._from_neighbours(row, rows)
            score = (score + _BEST_OF_ITS_SECTION * best_in[row.path, row.section]) / (1 + _BEST_OF_ITS_SECTION)
            label_factor = _LABEL_FACTOR if self._names_the_label(row.text) else 1
            name_factor = _IDENTIFIER_FACTOR if any(name in row.text.lower() for name in self._query.as_typed) else 1
            scores[row] = score * _day_factor(self._query.period, row.day) * label_factor * name_factor
        return _spread_over_sections(scores)

    def _candidates(self, most: int) -> list[int]:
        """The numbers of the `most` rows that are best by themselves. Sets `_own_scores` and `_best_word_score`."""
        sums, period = self._sums, self._query.period
        # Length moves a score so little that it is looked up for only a few times as many. The day may move it far.
        numbers = sums if period else sorted(sums, key=sums.__getitem__, reverse=True)[: _LOOKUPS_PER_CANDIDATE * most]
        listed = ",".join(map(str, [*numbers, *self._meaning]))
        sql = f"SELECT number, size, day FROM entries WHERE number IN ({listed}) AND {self._condition.sql}"
        rows = self._database.execute(sql, self._condition.values).fetchall()
        by_words = {number: sums.get(number, 0) / (1 + _LOSS_BY_LENGTH * size) for number, size, _ in rows}
        self._best_word_score = max(by_words.values(), default=0) or 1
        self._own_scores = {
            number: score / self._best_word_score + _MEANING_WEIGHT * self._meaning.get(number, 0)
            for number, score in by_words.items()
        }
        rows.sort(key=lambda row: (self._own_scores[row[0]] * _day_factor(period, row[2]), row[2]), reverse=True)
        return [number for number, _, _ in rows[:most]]

    def _from_neighbours(self, row: Found, rows: dict[int, Found]) -> float:
        """What a row gains from those around it. The answer often stands next to the line with the question's words."""
        number = row.number
        steps = [step for step in _NEIGHBOURS if number + step in rows and rows[number + step].section == row.section]
        gain = sum(_NEIGHBOURS[step] * self._own_scores[number + step] for step in steps)
        for weight, strengths in self._words if steps else ():
            nearby = max(_TERMS_OF_NEIGHBOURS[step] * strengths.get(number + step, 0) for step in steps)
            gain += weight * max(0, nearby - strengths.get(number, 0)) / self._best_word_score
        return gain

    def _names_the_label(self, text: str) -> bool:
        """True if the query has all of the few words before a colon, which say what or whom an entry is about."""
        label, colon, _ = text[:_LONGEST_LABEL].replace("：", ":").partition(":")
        terms = set(terms_in(label)) if colon else set()
        return bool(terms) and terms <= self._query.telling


class _Match(NamedTuple):
    weight: float
    """The rarer the term, the more."""
    strengths: dict[int, float]
    """By the row's number. It is 1 where the row's own text has the very term."""


class _Matcher:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        [(self._total,)] = database.execute("SELECT total(last - first) FROM notes")

    def word(self, term: Term) -> _Match:
        in_the_text = self._rows("text", term.text)
        strengths = dict.fromkeys(self._rows("context", term.text), _IN_THE_CONTEXT)
        in_both = strengths.keys() & in_the_text
        strengths |= dict.fromkeys(in_the_text, 1.0) | dict.fromkeys(in_both, _IN_TEXT_AND_CONTEXT)
        exact = len(strengths)
        if forms := self._other_forms(term):
            loosely = dict.fromkeys(self._rows("context", *forms), _ANOTHER_FORM * _IN_THE_CONTEXT)
            strengths = loosely | dict.fromkeys(self._rows("text", *forms), _ANOTHER_FORM) | strengths
        return _Match(term.weight * self._rarity(exact or len(strengths)), strengths)

    def phrase(self, term: Term) -> _Match:
        numbers = self._rows("text", term.text)
        return _Match(term.weight * self._rarity(len(numbers)), dict.fromkeys(numbers, 1.0))

    def _rows(self, column: str, *terms: str) -> list[int]:
        either = " OR ".join(f'"{term}"' for term in terms)
        # A common word has tens of thousands, and one text of them is read far faster than so many rows.
        sql = "SELECT json_group_array(rowid) FROM words WHERE words MATCH ?"
        [(numbers,)] = self._database.execute(sql, [f"{column} : ({either})"])
        return msgspec.json.decode(numbers, type=list[int])

    def _rarity(self, count: int) -> float:
        return math.log(1 + (self._total - count + 0.5) / (count + 0.5))

    def _other_forms(self, term: Term) -> list[str]:
        """The terms that start with it, and those that are the same word in another language than English."""
        if len(term.text) < _SHORTEST_STEM or not term.text.isalpha() or is_unspaced(term.text):
            return []
        stems = {name: stem for name in _LANGUAGES if len(stem := stem_in(name, term.word)) >= _SHORTEST_STEM}
        start = min([term.text, *stems.values()], key=len)
        sql = "SELECT term FROM vocabulary WHERE term >= ? AND term < ? AND term != ? ORDER BY length(term) LIMIT 200"
        others = (other for (other,) in self._database.execute(sql, [start, f"{start}\U0010ffff", term.text]))

        def is_a_form(other: str) -> bool:
            return other.startswith(term.text) or any(
                stem in (other, stem_in(name, other)) for name, stem in stems.items()
            )

        return list(filter(is_a_form, others))[:_MOST_FORMS_OF_A_WORD]


def _summed(matches: list[_Match]) -> Scores:
    sums: Scores = {}
    for weight, strengths in matches:
        sums |= {number: sums.get(number, 0) + weight * strength for number, strength in strengths.items()}
    return sums


def _day_factor(period: Period | None, day: str) -> float:
    """The factor for a row's day: most within the period, and some soon after, when things are often told."""
    if not period or day < str(period.first):
        return 1
    if day <= str(period.last):
        # Nothing but the days is left of `yesterday`, while a date is among the words too.
        return _PERIOD_FACTOR * (_PERIOD_FACTOR if period.is_relative else 1)
    return _SOON_AFTER_FACTOR if day <= str(period.last + _SOON) else 1


def _spread_over_sections(scores: dict[Found, float]) -> dict[Found, float]:
    """Lowers a score for each better row of its section. All have the heading's words, and would fill the page."""
    better: Counter[tuple[str, int]] = Counter()
    spread = {}
    for row in sorted(scores, key=lambda row: -scores[row]):
        spread[row] = scores[row] * _FACTOR_PER_BETTER_ROW ** min(5, better[row.path, row.section])
        better[row.path, row.section] += bool(row.section)
    return spread

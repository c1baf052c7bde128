"""Which rows of the index have a term of a query, and how much that tells."""

import math
import sqlite3
from typing import NamedTuple

import msgspec

from strata.recall.query import Term
from strata.recall.terms import is_unspaced, stem_in

_IN_THE_CONTEXT = 0.6
_IN_BOTH = 1.2
_ANOTHER_FORM = 0.6
_SHORTEST_START = 4
_MOST_FORMS = 20
_LANGUAGES = ("german", "french", "spanish", "italian", "portuguese", "dutch", "swedish")


class Match(NamedTuple):
    weight: float
    """The rarer the term, the more."""
    strengths: dict[int, float]
    """By the row's number. It is 1 where the row's own text has the very term."""


class Matcher:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        [(self._total,)] = database.execute("SELECT total(last - first) FROM notes")

    def word(self, term: Term) -> Match:
        in_the_text = self._rows("text", term.text)
        strengths = dict.fromkeys(self._rows("context", term.text), _IN_THE_CONTEXT)
        in_both = strengths.keys() & in_the_text
        strengths |= dict.fromkeys(in_the_text, 1.0) | dict.fromkeys(in_both, _IN_BOTH)
        exact = len(strengths)
        if forms := self._other_forms(term):
            loosely = dict.fromkeys(self._rows("context", *forms), _ANOTHER_FORM * _IN_THE_CONTEXT)
            strengths = loosely | dict.fromkeys(self._rows("text", *forms), _ANOTHER_FORM) | strengths
        return Match(term.weight * self._rarity(exact or len(strengths)), strengths)

    def phrase(self, term: Term) -> Match:
        numbers = self._rows("text", term.text)
        return Match(term.weight * self._rarity(len(numbers)), dict.fromkeys(numbers, 1.0))

    def _rows(self, column: str, *terms: str) -> list[int]:
        either = " OR ".join(f'"{term}"' for term in terms)
        # A common word has tens of thousands, and one text of them is read far faster than so many rows.
        sql = "SELECT json_group_array(rowid) FROM words WHERE words MATCH ?"
        [(found,)] = self._database.execute(sql, [f"{column} : ({either})"])
        return msgspec.json.decode(found, type=list[int])

    def _rarity(self, count: int) -> float:
        return math.log(1 + (self._total - count + 0.5) / (count + 0.5))

    def _other_forms(self, term: Term) -> list[str]:
        """The terms that start with it, and those that are the same word in another language than English."""
        if len(term.text) < _SHORTEST_START or not term.text.isalpha() or is_unspaced(term.text):
            return []
        stems = {name: stem for name in _LANGUAGES if len(stem := stem_in(name, term.word)) >= _SHORTEST_START}
        start = min([term.text, *stems.values()], key=len)
        sql = "SELECT term FROM vocabulary WHERE term >= ? AND term < ? AND term != ? ORDER BY length(term) LIMIT 200"
        others = (other for (other,) in self._database.execute(sql, [start, f"{start}\U0010ffff", term.text]))

        def is_a_form(other: str) -> bool:
            return other.startswith(term.text) or any(
                stem in (other, stem_in(name, other)) for name, stem in stems.items()
            )

        return list(filter(is_a_form, others))[:_MOST_FORMS]

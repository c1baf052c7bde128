"""What a query asks for: its terms, its phrases, and the days that it means."""

import re
from collections.abc import Iterable
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from strata.language.periods import Period, period_in
from strata.language.small_words import without_chinese_small_words, without_small_words
from strata.language.words import CJK_RUN
from strata.search.terms import is_unspaced, parts_of_a_name, terms_in, terms_of, words_in

_MOST_QUERY_TERMS = 64
_LONGEST_QUERY = 2_000
_LONGEST_PHRASE = 12

_LIGHT_WORD_WEIGHT = 0.4
_CHARACTER_WEIGHT = 0.3
_WORD_PAIR_WEIGHT = 0.2

_NUMBER = re.compile(r"\d+(?:[.:]\d+)+", re.ASCII)
_IDENTIFIER_OR_QUOTATION = re.compile(r'["“`]([^"“”`]+)["”`]|\b([^\W_]++(?:[_./:@-]+[^\W_]+)+)', re.ASCII)
# Questions are made of these, whatever they are about.
_LIGHT_WORDS = """
    actually ask come currently end ever exactly get give go happen keep kind know land let like long make many mean
    mention much need often one please put really say settle sort suppose take tell thing think type use usually want
    way
"""


class Term(NamedTuple):
    text: str
    """As the index has it. A phrase, or a number such as 10.0.0.7, has spaces."""
    word: str = ""
    """As it was typed."""
    weight: float = 1.0


class Query(NamedTuple):
    words: list[Term]
    phrases: list[Term]
    """The whole query, each identifier and quotation in it, and words that follow each other."""
    identifiers: list[str]
    period: Period | None

    @property
    def telling(self) -> set[str]:
        """The terms that say what it is about."""
        return {term.text for term in self.words if term.weight == 1}


def read_query(text: str, today: date) -> Query:
    text = text[:_LONGEST_QUERY]
    period = period_in(text, today)
    words = _words(period.rest if period and period.is_relative else text, or_small_ones=not period)
    names = [" ".join(parts) for word in re.findall("[A-Za-z]+", text) if len(parts := parts_of_a_name(word)) > 1]
    identifiers = _phrases(map("".join, _IDENTIFIER_OR_QUOTATION.findall(text)))
    spaced = [word.text for word in words if not is_unspaced(word.text)]
    weights = dict.fromkeys(map(" ".join, pairwise(spaced)), _WORD_PAIR_WEIGHT)
    weights |= dict.fromkeys([*_phrases([*names, text]), *identifiers], 1.0)
    phrases = [Term(phrase, weight=weight) for phrase, weight in weights.items()][-_MOST_QUERY_TERMS:]
    return Query(words, phrases, identifiers, period)


def _phrases(texts: Iterable[str]) -> list[str]:
    return [" ".join(terms) for terms in map(terms_in, texts) if 1 < len(terms) <= _LONGEST_PHRASE]


def _words(text: str, *, or_small_ones: bool) -> list[Term]:
    """The text's terms, each once. Small words count only when there is nothing else to go by."""
    terms = [Term(" ".join(terms_in(number))) for number in _NUMBER.findall(text)]
    text = _NUMBER.sub(" ", text)
    words = without_small_words(words_in(without_chinese_small_words(text)))
    if or_small_ones and not words and not terms:
        words = words_in(text)
    light = set(terms_in(_LIGHT_WORDS))
    terms += [Term(term, word, _LIGHT_WORD_WEIGHT if term in light else 1) for word in words for term in terms_of(word)]
    terms += [Term(char, weight=_CHARACTER_WEIGHT) for word in words if CJK_RUN.match(word) for char in word]
    firsts: dict[str, Term] = {}
    for term in terms:
        firsts.setdefault(term.text, term)
    return list(firsts.values())[:_MOST_QUERY_TERMS]

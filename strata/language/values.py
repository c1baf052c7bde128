"""The numbers, times and addresses in a text, each with its type, so that 400 EUR is never weighed against 9:30."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from strata.language.terms import Term, TermRole, terms_of_text
from strata.markdown.dates import MONTHS

NUMBER = "number"
"""The type of one with no unit."""

_AS_THEY_ARE = {"time": "time", "date": "date", "weekday": "weekday", "frequency": "frequency", "address": "address"}
_TYPE_OF_A_UNIT = {
    **dict.fromkeys(["dollar", "euro", "sterling", "¥", "yuan", "pound"], "money"),
    **dict.fromkeys(["kB", "MB", "GB", "TB", "KiB", "MiB", "GiB"], "size"),
    **dict.fromkeys(["month", "year"], "duration"),
    "点": "time",
}
_MONTH_NAMES = {*MONTHS, *(month[:3] for month in MONTHS), "月"}
_YEAR = re.compile(r"(?:19|20)\d\d")


class Value(NamedTuple):
    type: str
    key: str
    """Equal for all spellings of one value."""
    neighbours: frozenset[str] = frozenset()
    """The words beside a number, which say what it counts."""


@lru_cache(maxsize=5_000)
def values_in(markdown: str) -> tuple[Value, ...]:
    """In the text's order."""
    return tuple(_values(terms_of_text(markdown).terms))


def _values(terms: tuple[Term, ...]) -> Iterator[Value]:
    for position, term in enumerate(terms):
        if term.group in _AS_THEY_ARE:
            yield Value(_AS_THEY_ARE[term.group], term.key)
        elif term.group == NUMBER:
            before = terms[max(0, position - 2) : position] if not term.mark else ()
            after = next((other for other in terms[position + 1 : position + 2] if not other.mark), None)
            yield _number(term, before, after)


def _number(term: Term, before: Sequence[Term], after: Term | None) -> Value:
    beside = [other for other in (*before[-1:], after) if other and other.role in (TermRole.WORD, TermRole.VALUE)]
    if beside and beside[0].key == "version":
        beside += before[:1]
    if term.key.endswith(" s"):
        return Value("duration", term.key)
    if after and (after.group == "unit" or after.key in _TYPE_OF_A_UNIT):
        return Value(_TYPE_OF_A_UNIT.get(after.key, after.key), f"{term.key} {after.key}")
    if after and after.key in ("st", "nd", "rd", "th") and not any(other.form in _MONTH_NAMES for other in before):
        return Value("ordinal", term.key)
    if month := next((other.form for other in beside if other.form in _MONTH_NAMES), ""):
        return Value("year", term.key) if _YEAR.fullmatch(term.key) else Value("date", f"{month[:3]} {term.key}")
    return Value(NUMBER, term.key, frozenset(other.key for other in beside))

"""Of two values for one thing, the later comes first, since an agent acts on the top hit. Age alone buries nothing."""

from strata.language.words import STOP_WORDS
from strata.recall.found import Found
from strata.recall.query import Query
from strata.recall.terms import terms_of, words_in

_MOST_COMPARED = 20
_OPENING_CHARACTERS = 400


def newer_first(rows: list[Found], query: Query) -> list[Found]:
    """Each is put just above the first that it updates."""
    if query.period:
        return rows
    terms = {row: _terms(row.text) for row in rows[:_MOST_COMPARED]}
    ordered: list[Found] = []
    for row in terms:
        outdated = (
            place
            for place, other in enumerate(ordered)
            if _is_later(row, other) and _updates(row, terms[row], terms[other], query.telling)
        )
        ordered.insert(next(outdated, len(ordered)), row)
    return [*ordered, *rows[_MOST_COMPARED:]]


def _terms(text: str) -> set[str]:
    return {term for word in words_in(text[:_OPENING_CHARACTERS]) if word not in STOP_WORDS for term in terms_of(word)}


def _is_later(row: Found, other: Found) -> bool:
    """The day of a note says little of when one line of it was written."""
    if not row.is_dated or row.status != "active" or (row.project and other.project not in ("", row.project)):
        return False
    if not other.is_dated:
        return (row.tells_of_a_change and not other.tells_of_a_change) or row.day > other.day
    return row.day > other.day or (row.day == other.day and row.path == other.path and row.line > other.line)


def _updates(row: Found, new: set[str], old: set[str], asked: set[str]) -> bool:
    """It answers all that the old one answers, and tells of a change or is the same sentence with another value."""
    answered = old & asked
    if not answered or not answered <= new or not new - old:
        return False
    shared, old_words = len(_without_values(old & new)), _without_values(old)
    if row.tells_of_a_change:
        return shared >= max(2, len(old_words) / 2)
    if old - new - old_words and new - old - _without_values(new):
        return shared >= max(2, 0.7 * len(old_words), 0.4 * len(_without_values(new)))
    return shared >= 2 and len(old - new) == len(new - old) == 1


def _without_values(terms: set[str]) -> set[str]:
    return {term for term in terms if not any(map(str.isdigit, term))}

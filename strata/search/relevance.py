"""Which hits bear on a task. A search always has a best hit, and most prompts have nothing to do with it."""

import re

from strata.memory.visibility import View
from strata.search.filters import Filter
from strata.search.index import Found
from strata.search.query import Query, read_query
from strata.search.search import ranked_rows
from strata.search.terms import is_unspaced, terms_in

_NEAR_THE_BEST = 0.5
_QUESTION = re.compile(r"(?i)^(?:wh(?:at|o|ere|en|ich)|how)\b|[?？]\s*$")
_NAME = re.compile(r"(?<= )[A-Z]\w+")


def relevant_to(task: str, view: View, most: int, *, unasked: bool) -> list[Found]:
    """The rows that bear on the task, best first. Unasked, only close matches and the notes that it names count."""
    query = read_query(task, view.vault.today)
    if not query.telling and (unasked or not query.period):
        return []
    # An old prompt is much like a new one, and was an order for its own day.
    found = ranked_rows(view, task, Filter(conversations=False), 2 * most)
    ranked = [pair for pair in found if pair[1].status != "unreadable"]
    rows = [row for hit, row in ranked if hit.score >= _NEAR_THE_BEST * ranked[0][0].score]
    if unasked:
        rows = [
            row
            for row in rows
            if row.is_named or (row.stratum not in ("note", "archive") and _is_close(row, query, task))
        ]
    # What is one link away from a named note comes on top of the usual number.
    return rows[:most] + [row for row in rows[most:] if row.is_named]


def _is_close(row: Found, query: Query, prompt: str) -> bool:
    """True if it has the prompt's identifier, or two words that are much of it. For a short question, one may do."""
    asked = query.telling
    row_terms = terms_in(row.text[:1_000])
    shared = _word_count(asked & {*row_terms, *terms_in(row.trail)})
    if any(f" {name} " in f" {' '.join(row_terms)} " for name in query.identifiers):
        return True
    # Only a memory gets by with one word.
    if row.stratum != "L4" and len(asked) <= 2 and _QUESTION.search(prompt):
        names = set(terms_in(" ".join(_NAME.findall(prompt))))
        needed = (names & asked) or asked
        if needed <= set(row_terms):
            return True
    return bool(asked.intersection(row_terms)) and shared >= 2 and (shared >= _word_count(asked) / 2 or shared >= 4)


def _word_count(terms: set[str]) -> float:
    """How many words the terms are worth. Pairs of characters count less: they overlap, and form across words."""
    return sum(0.7 if is_unspaced(term) else 1 for term in terms)

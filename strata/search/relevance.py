"""Which hits bear on a task. A search always has a best hit, and most prompts have nothing to do with it."""

import re

from strata.memory.visibility import View
from strata.search.filters import NO_FILTER
from strata.search.index import Found
from strata.search.query import Query, read_query
from strata.search.search import ranked_rows
from strata.search.terms import is_unspaced, terms_in

_NEAR_THE_BEST = 0.5
_QUESTION = re.compile(r"(?i)^(?:wh(?:at|o|ere|en|ich)|how)\b|[?？]\s*$")
_NAME = re.compile(r"(?<= )[A-Z]\w+")


def relevant_to(task: str, view: View, most: int, *, unasked: bool) -> list[Found]:
    """Best first. What nobody asked for must be a close match, from the memory or a journal."""
    query = read_query(task, view.vault.today)
    if not query.telling and (unasked or not query.period):
        return []
    ranked = [pair for pair in ranked_rows(view, task, NO_FILTER, 2 * most) if pair[1].status != "unreadable"]
    rows = [row for hit, row in ranked if hit.score >= _NEAR_THE_BEST * ranked[0][0].score]
    if unasked:
        rows = [row for row in rows if row.stratum not in ("note", "archive") and _is_close(row, query, task)]
    return rows[:most]


def _is_close(row: Found, query: Query, prompt: str) -> bool:
    """It has the identifier, or two words that are much of the prompt. For a short question, a memory needs one."""
    asked = query.telling
    own = terms_in(row.text[:1_000])
    shared = _size(asked & {*own, *terms_in(row.trail)})
    if any(f" {name} " in f" {' '.join(own)} " for name in query.identifiers):
        return True
    if row.stratum != "L4" and len(asked) <= 2 and _QUESTION.search(prompt):
        names = set(terms_in(" ".join(_NAME.findall(prompt))))
        if (names & asked or asked) <= set(own):
            return True
    return bool(asked.intersection(own)) and shared >= 2 and (shared >= _size(asked) / 2 or shared >= 4)


def _size(terms: set[str]) -> float:
    """In words. Pairs of characters overlap, and also form across words."""
    return sum(0.7 if is_unspaced(term) else 1 for term in terms)

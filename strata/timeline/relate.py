"""How a later statement bears on an earlier one. It reads the two and nothing else, so every caller gets one answer."""

import re

from strata.language.compare import Comparison, compare
from strata.language.key_words import denied_words, key_words, share_of, size_of, value_words
from strata.model.statement import Statement
from strata.statements.subjects import subject_words
from strata.timeline.endings import by_another_value, by_its_wording
from strata.timeline.relations import Bearing, Effect, Relation, Sureness
from strata.timeline.sharing import (
    FEW_WORDS,
    HALF,
    WHO_SAID_IT,
    names_a_rival,
    stand_under_two_subjects,
    verbs_of,
    was_made_from,
)

_MODALS = frozenset({"must", "shall", "may"})
_PASSIVE = re.compile(r"\b(?:is|are|be) \w+ed\b")


_BY_COMPARISON = {
    Comparison.SAYS_MORE: Effect.COVERS,
    Comparison.SAYS_LESS: Effect.CONFIRMS,
    Comparison.UNSURE: Effect.REPEATS,
}


def relate(earlier: Statement, later: Statement) -> Relation | None:
    """None if the later statement has no bearing on the earlier."""
    if earlier.project and later.project and earlier.project != later.project:
        return None
    # A report of work has the words of the task, so it is not asked first whether the two agree.
    answer = by_its_wording(earlier, later) or _agreement(earlier, later) or by_another_value(earlier, later)
    return Relation(earlier, later, *answer) if answer else None


def may_end(earlier: Statement, later: Statement) -> bool:
    """False if `relate` would find no ending. It is several times quicker, since it does not ask if the two agree."""
    return bool(by_its_wording(earlier, later) or by_another_value(earlier, later))


def tell_one_fact(first: Statement, second: Statement) -> bool:
    """True if they agree, and neither is only a small part of the other."""
    ours, theirs = (statement.words - key_words(first.project or second.project) for statement in (first, second))
    if len(ours & theirs) < HALF * min(len(ours), len(theirs)) or len(ours & theirs) < max(len(ours), len(theirs)) / 3:
        return False
    relation = relate(*sorted([first, second], key=lambda statement: statement.order))
    if not relation or relation.is_an_ending:
        return False
    return (relation.sureness is Sureness.POSSIBLE and relation.effect is Effect.REPEATS) or (
        relation.sureness >= Sureness.LIKELY and len(ours & theirs) >= HALF * max(len(ours), len(theirs))
    )


def _agreement(earlier: Statement, later: Statement) -> Bearing | None:
    """Whether the two say one thing."""
    project = earlier.project or later.project
    ours, theirs = (statement.words - key_words(project) for statement in (earlier, later))
    fewer = min(size_of(ours), size_of(theirs))
    if size_of(ours & theirs) < HALF * fewer or (fewer <= FEW_WORDS and stand_under_two_subjects(earlier, later)):
        return None
    comparison = compare(later.text, earlier.text, given=(project,))
    if comparison is Comparison.SAME:
        has_one_subject = subject_words(earlier.subject) - ours == subject_words(later.subject) - theirs
        return Effect.REPEATS, Sureness.CERTAIN if has_one_subject else Sureness.LIKELY
    if was_made_from(earlier, later):
        return Effect.CONFIRMS, Sureness.LIKELY
    # `Stop copying Ben` has nearly all the words of the rule that it ends.
    if verbs_of(earlier) != verbs_of(later):
        return None
    if comparison in _BY_COMPARISON:
        return _BY_COMPARISON[comparison], Sureness.LIKELY
    return (Effect.REPEATS, Sureness.POSSIBLE) if _is_reworded(earlier, later, ours, theirs, comparison) else None


def _is_reworded(
    earlier: Statement, later: Statement, ours: frozenset[str], theirs: frozenset[str], comparison: Comparison
) -> bool:
    """True for the same words in another order, and for a long line with most words of another and no other value."""
    if bool(denied_words(earlier.text)) != bool(denied_words(later.text)) or earlier.is_asserted != later.is_asserted:
        return False
    if ours - _MODALS - WHO_SAID_IT == theirs - _MODALS - WHO_SAID_IT:
        return comparison is Comparison.UNRELATED or bool(_PASSIVE.search(earlier.text)) != bool(
            _PASSIVE.search(later.text)
        )
    if comparison is Comparison.CONFLICTS or (value_words(earlier.text) - theirs and value_words(later.text) - ours):
        return False
    is_mostly_shared = size_of(ours & theirs) > FEW_WORDS and max(share_of(ours, theirs), share_of(theirs, ours)) > 0.6
    return is_mostly_shared and not names_a_rival(earlier, later)

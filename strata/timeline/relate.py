"""How a later statement bears on an earlier one. It reads the two and nothing else, so every caller gets one answer."""

import re
from collections.abc import Callable
from operator import attrgetter

from strata.language.compare import Comparison, compare
from strata.language.key_words import denied_words, key_words, share_of, size_of, value_words
from strata.language.noise import BARE_COMMAND, noise
from strata.language.values import values_in
from strata.markdown.dates import MONTHS
from strata.markdown.quoting import plain
from strata.model.statement import Kind, Statement
from strata.statements.subjects import subject_in, subject_words
from strata.timeline.endings import by_its_wording
from strata.timeline.relations import (
    A_THIRD,
    FEW_WORDS,
    HALF,
    WHO_SAID_IT,
    Bearing,
    Effect,
    Relation,
    Sureness,
    all_words,
    names_a_rival,
    names_in,
    share_of_its_subject,
    stand_under_two_subjects,
    things_named,
    verbs_of,
    was_made_from,
)
from strata.timeline.restatements import by_another_value

_OPENS_WITH_A_TIME = re.compile(rf"(?i)\W*(?:(?:in|on) (?:{'|'.join(MONTHS)}|\d)|last \w+ )")
_PASSIVE = re.compile(r"\b(?:is|are|be) \w+ed\b")
_ONLY_FRAME_A_RULE = WHO_SAID_IT | {"must", "shall", "may"}
_KEY_WORDS_OF_A_LONG_ENTRY = 24
_SHARE_OF_A_REWORDING = 0.6
_BY_COMPARISON = {
    Comparison.SAYS_MORE: Effect.COVERS,
    Comparison.SAYS_LESS: Effect.CONFIRMS,
    Comparison.UNSURE: Effect.REPEATS,
}
_LABEL = re.compile(r"([^:：,.]{1,60})(?:: |：)")


def relate(earlier: Statement, later: Statement) -> Relation | None:
    """None if the later statement has no bearing on the earlier."""
    if earlier.project and later.project and earlier.project != later.project:
        return None
    # A report of work has the words of its task, so the wording is asked before whether the two agree.
    bearing = (
        _in_its_place(by_its_wording, earlier, later)
        or _agreement(earlier, later)
        or _in_its_place(by_another_value, earlier, later)
    )
    return Relation(earlier, later, *bearing) if bearing else None


def may_end(earlier: Statement, later: Statement) -> bool:
    """False if `relate` would find no ending. It is several times quicker, since it does not ask if the two agree."""
    return any(_in_its_place(rule, earlier, later) for rule in (by_its_wording, by_another_value))


def tell_one_fact(first: Statement, second: Statement) -> bool:
    """True if they agree, and neither is only a small part of the other."""
    ours, theirs = (statement.words - key_words(first.project or second.project) for statement in (first, second))
    share_of_the_longer = len(ours & theirs) / max(len(ours), len(theirs), 1)
    relation = relate(*sorted([first, second], key=attrgetter("order"))) if share_of_the_longer >= A_THIRD else None
    if not relation or relation.is_an_ending:
        return False
    is_reworded = relation.sureness is Sureness.POSSIBLE
    return is_reworded or share_of_the_longer >= HALF


def says_it_already(known: Statement, new: Statement) -> bool:
    """True if the new statement adds nothing to the known one. A few more words are no news; a value or name is."""
    project = key_words(known.project or new.project)
    if share_of(new.words - project, all_words(known)) < HALF or not (relation := relate(known, new)):
        return False
    if relation.is_an_ending or _are_labelled_apart(known, new):
        return False
    values = {value.key for value in values_in(new.text)} - project
    # Where the two may only be alike, any further thing may be the point.
    telling = things_named(new) if relation.sureness is Sureness.POSSIBLE else names_in(new.text)
    return values <= {value.key for value in values_in(known.text)} and telling - project <= all_words(known)


def _are_labelled_apart(known: Statement, new: Statement) -> bool:
    """True for `Mail archive: …` and `Log rotation: …`, which is how Strata files lines from under two headings."""
    labels = (_LABEL.match(plain(statement.text[:200])) for statement in (known, new))
    first, second = (subject_words(subject_in(label[1])) if label else frozenset() for label in labels)
    return bool(first and second) and first.isdisjoint(all_words(new)) and second.isdisjoint(all_words(known))


def _in_its_place(
    rule: Callable[[Statement, Statement], Bearing | None], earlier: Statement, later: Statement
) -> Bearing | None:
    """What the rule finds in the words, made less sure or dropped by where each statement stands and what it is."""
    # One project's exception does not end a rule for all.
    is_an_exception = earlier.kind is Kind.RULE and not key_words(later.project) <= all_words(earlier)
    bearing = rule(earlier, later) if later.is_asserted and not is_an_exception else None
    if not bearing or stand_under_two_subjects(earlier, later):
        return None
    effect, sureness = bearing
    if effect in (Effect.CONFIRMS, Effect.FINISHES):
        return bearing
    # Most of a long entry still holds.
    is_long = size_of(earlier.words) > _KEY_WORDS_OF_A_LONG_ENTRY
    if is_long and sureness is Sureness.POSSIBLE:
        return None
    leans_on_its_heading = size_of(things_named(earlier) & later.words) < FEW_WORDS
    is_elsewhere = later.subject and leans_on_its_heading and share_of_its_subject(earlier, later) < HALF
    is_doubtful = is_long or is_elsewhere or _is_history(earlier) or noise(earlier.text) == BARE_COMMAND
    return effect, Sureness.POSSIBLE if is_doubtful else sureness


def _is_history(statement: Statement) -> bool:
    """True for a memory's account of what was done or changed at some time. What Strata filed stands for a state."""
    is_dated = statement.day or _OPENS_WITH_A_TIME.match(plain(statement.text))
    tells_of_an_event = statement.is_done or any(update.old for update in statement.updates)
    return bool(is_dated) and tells_of_an_event and not statement.sources and not statement.is_of_a_journal


def _agreement(earlier: Statement, later: Statement) -> Bearing | None:
    """REPEATS, COVERS or CONFIRMS, if the two say one thing."""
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
    if earlier.kind is Kind.TASK and later.is_asserted and not later.is_open_work:
        return None
    # `Stop copying Ben` has nearly all the words of the rule that it ends.
    are_both_denied = not denied_words(earlier.text).isdisjoint(denied_words(later.text))
    if verbs_of(later) - verbs_of(earlier) or (verbs_of(earlier) - verbs_of(later) and not are_both_denied):
        return None
    if comparison in _BY_COMPARISON:
        return _BY_COMPARISON[comparison], Sureness.LIKELY
    return (Effect.REPEATS, Sureness.POSSIBLE) if _is_reworded(earlier, later, comparison) else None


def _is_reworded(earlier: Statement, later: Statement, comparison: Comparison) -> bool:
    """True for the same words in another order, and for a long line with most words of another and no other value."""
    if bool(denied_words(earlier.text)) != bool(denied_words(later.text)) or earlier.is_asserted != later.is_asserted:
        return False
    framing = _ONLY_FRAME_A_RULE | key_words(earlier.project or later.project)
    ours, theirs = earlier.words - framing, later.words - framing
    if ours == theirs:
        # Roles that are swapped conflict, unless one of the two is the passive of the other.
        is_turned_passive = bool(_PASSIVE.search(earlier.text)) != bool(_PASSIVE.search(later.text))
        return comparison is not Comparison.CONFLICTS or is_turned_passive
    if comparison is Comparison.CONFLICTS or (value_words(earlier.text) - theirs and value_words(later.text) - ours):
        return False
    is_mostly_shared = max(share_of(ours, theirs), share_of(theirs, ours)) > _SHARE_OF_A_REWORDING
    return is_mostly_shared and size_of(ours & theirs) > FEW_WORDS and not names_a_rival(earlier, later)

"""Whether a later statement ends an earlier one with no word of change, by saying it again with another value."""

import re
from functools import lru_cache
from itertools import takewhile
from operator import eq

from strata.language.changes import did_not_last
from strata.language.compare import Comparison, compare
from strata.language.key_words import key_words, share_of, size_of, topic_words
from strata.language.signals import Signal
from strata.language.values import values_in
from strata.language.words import content_words, phrase_key
from strata.markdown.quoting import plain
from strata.model.statement import Kind, Statement
from strata.timeline.relations import (
    A_THIRD,
    HALF,
    TWO_WORDS,
    Bearing,
    Effect,
    Sureness,
    all_words,
    has_another_value,
    names_a_rival,
    share_of_its_subject,
    things_named,
)

_FIELD_LABEL = Signal("field_label")
_LABEL_AND_VALUE = re.compile(r"([^:：.,]{1,60})(?:: |：)(.+)")
_REMARK_ON_A_VALUE = re.compile(r"(?:, | \().*")


def by_another_value(earlier: Statement, later: Statement) -> Bearing | None:
    """REPLACES for the same label or sentence with another value. Two events contradict nothing."""
    if any(update.subject for update in later.updates):
        return None
    if earlier.kind is later.kind is Kind.MILESTONE and things_named(earlier) == things_named(later):
        # Of the releases of one thing, only the last is worth filing.
        return Effect.REPLACES, Sureness.POSSIBLE
    if earlier.is_of_the_past or earlier.kind in (Kind.TASK, Kind.NOISE):
        return None
    has_one_label = earlier.kind is Kind.FACT and _have_one_label(earlier, later)
    sureness = _by_the_label(earlier, later) if has_one_label else _by_the_sentence(earlier, later)
    if not sureness or did_not_last(later.text):
        return None
    has_one_heading = min(share_of_its_subject(earlier, later), share_of_its_subject(later, earlier)) > HALF
    return Effect.REPLACES, sureness if has_one_heading and not later.is_of_the_past else Sureness.POSSIBLE


def are_two_values(first: str, second: str) -> bool:
    """Of what is known to be said of one thing: true unless they agree, or one only adds to the other."""
    if (comparison := compare(first, second)) is not Comparison.UNRELATED:
        return comparison is Comparison.CONFLICTS
    ours, theirs = key_words(f"value {first}"), key_words(f"value {second}")
    return (
        bool(ours - theirs and theirs - ours) or compare(f"Value: {first}", f"Value: {second}") is Comparison.CONFLICTS
    )


def _have_one_label(earlier: Statement, later: Statement) -> bool:
    """True if both start `Label:`, and that is not their project's name."""
    (ours, _), (theirs, _) = _label_and_value(earlier.text), _label_and_value(later.text)
    project = key_words(earlier.project or later.project)
    return phrase_key(ours) == phrase_key(theirs) and not key_words(ours) <= project


@lru_cache(maxsize=1_000)
def _label_and_value(markdown: str) -> tuple[str, str]:
    found = _LABEL_AND_VALUE.match(plain(markdown))
    return (found[1], found[2]) if found else ("", "")


def _by_the_label(earlier: Statement, later: Statement) -> Sureness | None:
    """A label such as `Status` could be anything's, and two long texts after one label may both be true."""
    (label, old), (_, new) = _label_and_value(earlier.text), _label_and_value(later.text)
    if _FIELD_LABEL.match(label) or not are_two_values(old, new):
        return None
    old_types, new_types = ({value.type for value in values_in(text)} for text in (old, new))
    if (old_types or new_types) and old_types.isdisjoint(new_types):
        return None
    if _is_one_value(old) and _is_one_value(_REMARK_ON_A_VALUE.sub("", new)):
        return Sureness.LIKELY
    has_further_fields = ": " in old
    return Sureness.POSSIBLE if has_another_value(earlier, later, values_in(new)) and not has_further_fields else None


def _is_one_value(text: str) -> bool:
    return size_of(topic_words(text)) <= TWO_WORDS or (text.isascii() and " " not in text)


def _by_the_sentence(earlier: Statement, later: Statement) -> Sureness | None:
    if len(earlier.words & later.words) < A_THIRD * len(earlier.words):
        return None
    ours, theirs = things_named(earlier), things_named(later)
    is_of_its_matter = size_of(ours & theirs) >= TWO_WORDS or ours == theirs
    if not ours or not is_of_its_matter or share_of(ours, all_words(later)) < HALF:
        return None
    ours_alone, theirs_alone = size_of(ours - all_words(later)), size_of(theirs - all_words(earlier))
    if has_another_value(earlier, later, values_in(later.text)):
        return _by_its_values(earlier, later, ours_alone, theirs_alone)
    if not ours_alone and not theirs_alone:
        comparison = compare(later.text, earlier.text, given=(earlier.project or later.project,))
        return Sureness.LIKELY if comparison is Comparison.CONFLICTS and not names_a_rival(earlier, later) else None
    # People have many likings and rules that begin alike.
    return Sureness.POSSIBLE if earlier.kind is not Kind.RULE and _ends_otherwise(earlier, later) else None


def _by_its_values(earlier: Statement, later: Statement, ours_alone: float, theirs_alone: float) -> Sureness | None:
    """For two sentences with two values, given how many words each has that the other lacks."""
    values = values_in(later.text)
    # With one word for another beside the new value, the same is said of something else.
    is_swapped = min(ours_alone, theirs_alone) > 0 and max(ours_alone, theirs_alone) <= TWO_WORDS
    is_a_dated_reading = len(values) > 1 and any(value.type == "date" for value in (*values, *values_in(earlier.text)))
    if is_swapped or is_a_dated_reading or names_a_rival(earlier, later):
        return None
    if ours_alone + theirs_alone <= 1:
        return Sureness.LIKELY
    numbers = [value for value in values if value.type != "address"]
    return Sureness.POSSIBLE if has_another_value(earlier, later, numbers) else None


def _ends_otherwise(earlier: Statement, later: Statement) -> bool:
    """True for `Rehearsals are held in the library` and `Rehearsals are held in the gym from this month on`."""
    ours, theirs = content_words(plain(earlier.text)), content_words(plain(later.text))
    alike = len(list(takewhile(bool, map(eq, ours, theirs))))
    return HALF * len(ours) < alike < len(theirs) and 0 < size_of(set(ours) - set(theirs)) < TWO_WORDS

"""The ways in which one statement can bear on another, and the measures of what two have in common."""

import re
from collections.abc import Sequence
from enum import Enum, IntEnum
from itertools import product
from typing import NamedTuple

from strata.language.key_words import key_words, share_of, topic_words
from strata.language.qualifiers import qualifiers_in
from strata.language.values import NUMBER, Value, values_in
from strata.language.words import phrase_key
from strata.markdown.quoting import plain
from strata.model.statement import Statement, Verb
from strata.statements.subjects import subject_words

WHO_SAID_IT = frozenset({"owner", "user", "said", "say"})

_NAME = re.compile(r"(?<=[\w:*] )[A-Z][\w.-]*|`[^`]+`|(?<=[^\x00-\u2e7f]) ?[A-Za-z]+")
_PREPOSITIONS = frozenset({"within", "around", "across"})
"""Those that are key words."""

MOST = 0.75
HALF = 0.5
A_THIRD = 1 / 3
"""Shares of a text's key words."""
TWO_WORDS = 2
"""One word in common is chance."""
FEW_WORDS = 4
"""No more than these mean something else under another heading, and no more make one plain fact."""


class Effect(Enum):
    """What the later statement does to the earlier."""

    REPEATS = "repeats"
    COVERS = "covers"
    """It says all that the earlier does, and more."""
    CONFIRMS = "confirms"
    """It says a part of it, or tells of the change that made it so."""
    REPLACES = "replaces"
    FINISHES = "finishes"
    REVERSES = "reverses"
    OUTDATES = "outdates"
    """It is a newer next step, which tells nothing about the older."""


class Sureness(IntEnum):
    POSSIBLE = 1
    """Enough to rank a search, to warn `remember` and to keep a line from being filed."""
    LIKELY = 2
    """Enough to list it in the review, and to say so in the context."""
    CERTAIN = 3
    """Enough to archive it unattended. Only form makes it so, and never wording."""


class Relation(NamedTuple):
    earlier: Statement
    later: Statement
    effect: Effect
    sureness: Sureness

    @property
    def is_an_ending(self) -> bool:
        """True if the earlier statement no longer holds."""
        return self.effect not in (Effect.REPEATS, Effect.COVERS, Effect.CONFIRMS)


Bearing = tuple[Effect, Sureness]


def stand_under_two_subjects(earlier: Statement, later: Statement) -> bool:
    """True if `Staging` stands over one and `Production` over the other, and neither names the other's."""
    if not earlier.subject or not later.subject:
        return False
    return share_of_its_subject(earlier, later) == 0 and share_of_its_subject(later, earlier) == 0


def share_of_its_subject(statement: Statement, other: Statement) -> float:
    """How much of what its heading or lead-in names the other has too."""
    return share_of(subject_words(statement.subject), all_words(other))


def all_words(statement: Statement) -> frozenset[str]:
    return statement.words | statement.setting


def names_a_rival(earlier: Statement, later: Statement, new_words: frozenset[str] = frozenset()) -> bool:
    """True if one has `staging database` where the other has `production database`. A new value is no rival."""
    ours, theirs = qualifiers_in(earlier.text), qualifiers_in(later.text)
    rivals = (
        pair
        for head in ours.keys() & theirs.keys()
        for pair in product(
            ours[head] - theirs[head] - all_words(later), theirs[head] - ours[head] - all_words(earlier) - new_words
        )
    )
    # Two pairs of Chinese characters that end alike are a word cut in half.
    return any(first.isascii() or first[-1] != second[-1] for first, second in rivals)


def verbs_of(statement: Statement) -> set[Verb]:
    """What it says besides giving a value."""
    return {update.verb for update in statement.updates} - {Verb.SETS, Verb.RETURNS_TO}


def was_made_from(entry: Statement, line: Statement) -> bool:
    """True if the entry has the line's words, perhaps with a subject before them or a list behind."""
    if len(line.words) < 2 or not line.words <= entry.words or not verbs_of(line) <= verbs_of(entry):
        return False
    is_its_source = any(source.path == line.path for source in entry.sources)
    return is_its_source or phrase_key(plain(line.text)) in phrase_key(plain(entry.text))


def things_named(statement: Statement) -> frozenset[str]:
    """The words that name what it is about, less its project and who said it."""
    return topic_words(statement.text) - key_words(statement.project) - WHO_SAID_IT - _PREPOSITIONS


def names_in(markdown: str) -> frozenset[str]:
    """The key words of what has a capital within a sentence, is code, or is Latin among Chinese."""
    return key_words(" ".join(["the", *_NAME.findall(markdown)]))


def has_another_value(earlier: Statement, later: Statement, new: Sequence[Value]) -> bool:
    """True if the earlier statement lacks one of the new values, and has another in its place."""
    held = values_in(earlier.text)
    gone = [value for value in held if value.key not in {other.key for other in new}]
    come = [value for value in new if value.key not in {other.key for other in held}]
    return any(_measure_one_thing(old, value, later) for old in gone for value in come)


def _measure_one_thing(old: Value, new: Value, later: Statement) -> bool:
    """True for two of one type. A number with no unit is known by the word beside it: `port 80`, `150 commits`."""
    if old.type != NUMBER or new.type != NUMBER:
        return old.type == new.type
    return not old.neighbours.isdisjoint(later.words | new.neighbours) and ("." in old.key) == ("." in new.key)

"""What a text says has changed, and whether it says that a piece of work is over."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from strata.language.key_words import key_words
from strata.language.signals import Signal
from strata.markdown.quoting import plain

_OLD_THEN_NEW = Signal("old_then_new")
_NEW_THEN_OLD = Signal("new_then_old")
_HOLDS_NOW = Signal("holds_now")
_WAS_DONE = Signal("was_done")
_NOT_DONE = Signal("not_done")
_WAS_UNDONE = Signal("was_undone")
_OF_THE_PAST = Signal("of_the_past")

_SENTENCE_END = re.compile(r"(?<=[.!;])\s|[。！；]")
_OPENING_CHARACTERS = 500
_NO_SUBJECT = key_words(
    "moved changed switched renamed migrated upgraded downgraded updated bumped raised lowered increased reduced "
    "decreased rescheduled postponed relocated rotated extended shortened replaced swapped instead previously formerly "
    "longer owner user said finally"
)


class Change(NamedTuple):
    """In key words. The old and the new have none in common."""

    subject: frozenset[str]
    old: frozenset[str]
    new: frozenset[str]


@lru_cache(maxsize=5_000)
def changes_in(markdown: str) -> tuple[Change, ...]:
    return tuple(
        change for sentence in sentences(markdown) for change in _changes(sentence) if change.old and change.new
    )


def _changes(sentence: str) -> Iterator[Change]:
    for signal, order in ((_OLD_THEN_NEW, 1), (_NEW_THEN_OLD, -1)):
        for found in signal.matches(sentence):
            groups = [number for number, group in enumerate(found.groups(), 1) if group]
            old, new = [key_words(f"the {found[number]}") for number in groups][::order]
            before = _HOLDS_NOW.removed_from(sentence[: found.start(groups[0])]).rstrip(" 从由")
            # `… with NATS for the job queue` names its subject last.
            after = re.match(r" (?:for|as) ([^,;(]*)", sentence[found.end() :])
            subject = key_words(f"{before} {after[1] if after else ''}") - _NO_SUBJECT | (old & new)
            yield Change(subject - (old ^ new), old - new, new - old)


def tells_of_a_change(markdown: str) -> bool:
    return says_what_holds_now(markdown) or says_it_was_undone(markdown) or bool(changes_in(markdown))


def says_what_holds_now(markdown: str) -> bool:
    return bool(_HOLDS_NOW.search(_opening(markdown)))


def without_the_now(sentence: str) -> str:
    """So that it can be compared with what held before. A denial stays one."""
    return " ".join(_HOLDS_NOW.removed_from(sentence.replace("no longer", "not").replace("不再", "不")).split())


def says_it_is_done(markdown: str) -> bool:
    text = _opening(markdown)
    return bool(_WAS_DONE.search(text)) and not _NOT_DONE.search(text)


def says_it_was_undone(markdown: str) -> bool:
    return bool(_WAS_UNDONE.search(_opening(markdown)))


def is_of_the_past(markdown: str) -> bool:
    return bool(_OF_THE_PAST.search(_opening(markdown)))


def sentences(markdown: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(_opening(markdown)) if sentence]


def _opening(markdown: str) -> str:
    return plain(markdown[:_OPENING_CHARACTERS])

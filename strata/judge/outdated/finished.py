"""Open items that a later text says are done or dropped. Wording can mislead, so none of it is certain."""

import re
from collections.abc import Iterator

from strata.judge.outdated.claims import Claim, Fault
from strata.judge.outdated.later import Later, Witness, was_undone, witness_of
from strata.judge.outdated.survey import Survey
from strata.language.key_words import WordIndex, key_words, size_of
from strata.language.signals import Signal
from strata.markdown.quoting import plain

_IS_OPEN = Signal("is_open")
_OPEN_HEADING = Signal("open_heading")
_VERB_OF_A_TASK = Signal("verb_of_a_task")
_COMES_AGAIN = Signal("comes_again")
_WAS_DONE = Signal("was_done")

_STRUCK_OUT = re.compile(r"\W{0,3}~~[^~]+~~(?:[^~]{0,30}~~[^~]+~~)*[^~]{0,30}")
_ASIDE = re.compile(r"[(（][^()（）]*[)）]| [-–—] .*")
_LONGEST_HEADING = 40
_MOST_TRIED = 12
_OLDEST_REPORT_DAYS = 180


def finished(survey: Survey) -> Iterator[Fault]:
    open_items = []
    for claim in survey.claims:
        if _STRUCK_OUT.fullmatch(claim.entry.text) and _has_only_ticks_after_it(claim):
            yield Fault("finished", claim.part, "It is struck out.")
        elif _is_open(claim):
            open_items.append(claim)
    if open_items:
        index = WordIndex((later.words, later) for later in survey.later_texts if later.is_done)
        yield from filter(None, (_ended(claim, index) for claim in open_items))


def _has_only_ticks_after_it(claim: Claim) -> bool:
    """`~~80~~ 81` is a correction."""
    rest = claim.entry.text.rpartition("~~")[2]
    return not key_words(rest) or bool(_WAS_DONE.search(plain(rest)))


def _is_open(claim: Claim) -> bool:
    if claim.entry.task:
        return claim.entry.task in " /" and not _COMES_AGAIN.search(claim.text)
    names = (plain(outer.text) for outer in claim.above[:1] if len(outer.text) <= _LONGEST_HEADING)
    is_marked = _IS_OPEN.search(claim.text) or any(map(_OPEN_HEADING.search, names))
    return bool(is_marked) and not _COMES_AGAIN.search(claim.text) and "✅" not in claim.text


def _ended(claim: Claim, index: WordIndex[Later]) -> Fault | None:
    """The report must have all the words of the work, so that work on a like thing is not taken for it."""
    work = key_words(_VERB_OF_A_TASK.removed_from(_ASIDE.sub("", claim.text)))
    if size_of(work) < 2 or any(entry.task == " " for entry in claim.part.entries[1:]):
        return None
    for later in index.near(work)[:_MOST_TRIED]:
        witness = witness_of(claim.vault, later) if _may_report(later, claim, work) else None
        if witness and _reports(later, witness, claim, work) and not was_undone(claim.vault, later, work):
            reason = f"It was done or dropped on {later.day}." if later.day else "Another entry says that it is done."
            return Fault("finished", claim.part, reason, (witness.place,), relies_on=witness.part)
    return None


def _reports(later: Later, witness: Witness, claim: Claim, work: frozenset[str]) -> bool:
    is_its_matter = witness.may_be_about(claim) and not _is_of_another_subject(claim, later, witness)
    return is_its_matter and _has_the_words(work, later, witness)


def _may_report(later: Later, claim: Claim, work: frozenset[str]) -> bool:
    """Work comes round again, so a report from long ago is of another time."""
    if later.claim and (claim.overlaps(later.claim) or _is_open(later.claim)):
        return False
    if size_of(work & later.words) < 0.7 * size_of(work):
        return False
    return not later.day or not (claim.is_known_after(later.day) or later.age(claim.vault) > _OLDEST_REPORT_DAYS)


def _has_the_words(work: frozenset[str], later: Later, witness: Witness) -> bool:
    """Pairs of Chinese characters also form across words, so a few may be missing."""
    missing = work - later.words - witness.setting
    return all(not word.isascii() for word in missing) and size_of(missing) <= size_of(work) / 4


def _is_of_another_subject(claim: Claim, later: Later, witness: Witness) -> bool:
    if claim.project and witness.project:
        return False
    return (
        bool(claim.subject and witness.subject)
        and claim.subject.isdisjoint(later.words | witness.setting)
        and witness.subject.isdisjoint(claim.words | claim.setting)
    )

"""Values and tools that a later text seems to have replaced. Wording can mislead, so none of it is certain."""

import re
from collections.abc import Iterator

from strata.judge.outdated.claims import Claim, Fault, is_a_stamp, own_day, place_of
from strata.judge.outdated.later import Later, Witness, was_undone, witness_of
from strata.judge.outdated.survey import Survey
from strata.language.changes import Change, changes_in, is_of_the_past, says_what_holds_now, sentences, without_the_now
from strata.language.compare import AGREEING, Relation, compare, have_two_subjects
from strata.language.key_words import key_words, size_of
from strata.language.noise import shape
from strata.language.signals import Signal
from strata.language.worth import retired_in
from strata.markdown.parts import parts_of
from strata.markdown.quoting import plain

_LAST_CHANGE = Signal("last_change_stamp")
_NAMED_VALUE = re.compile(r"([^\W\d]+):? +v?(\d[\w.:]*(?<![.:]))")
_ROLE_AND_NAME = re.compile(r"((?:The|Our|My) [\w' -]{1,40}) is (?:now )?((?:[A-Z][\w.-]* ?){1,3})")
_LONGEST_CLAIM = 240
_MOST_COMPARED = 5
_MOST_OTHER_WORDS = 4


def superseded(survey: Survey) -> Iterator[Fault]:
    """Each later text is read in its turn, so that a value which came back is not outdated."""
    faults: dict[Claim, Fault] = {}
    last_values: dict[Claim, frozenset[str]] = {}
    index = survey.by_word
    by_role = {named[0]: claim for claim in survey.claims if (named := _role_and_name(claim.text))}
    for later in survey.later_texts:
        if changes := changes_in(later.text):
            for change in changes:
                for claim in index.near(change.subject | change.old | change.new):
                    _follow(change, later, claim, faults, last_values)
        elif later.day or says_what_holds_now(later.text):
            for claim in index.near(later.words)[:_MOST_COMPARED]:
                _contrast(later, claim, faults)
            _rename(later, by_role, faults)
    yield from _replaced(survey)
    yield from faults.values()
    yield from filter(None, map(_old_stamp, survey.claims))


def _replaced(survey: Survey) -> Iterator[Fault]:
    """By `remember --replaces`. The old values of a subject stay, as its history."""
    for note in (note for note in survey.notes if b"valid_to::" in note.data):
        for part in parts_of(note).walk():
            fields = part.entry.fields if part.entry else {}
            if fields.get("status") == "superseded" and "valid_to" in fields and "subject" not in fields:
                says_one_thing = not part.children and len(sentences(part.text)) == 1
                yield Fault("superseded", part, "It is marked as replaced.", certain=says_one_thing)


def _follow(
    change: Change, later: Later, claim: Claim, faults: dict[Claim, Fault], last_values: dict[Claim, frozenset[str]]
) -> None:
    if size_of(change.subject & (claim.words | claim.setting)) < max(1, 0.75 * size_of(change.subject)):
        return
    held = _what_it_holds(claim)
    comes_back = claim in faults and change.new <= held
    is_left = change.old <= last_values.get(claim, held) and not change.new <= claim.words
    if not (comes_back or is_left) or not (witness := _witness(later, claim)):
        return
    if comes_back:
        del faults[claim]
        last_values.pop(claim, None)
    elif _is_its_matter(claim, later, witness) and not was_undone(claim.vault, later, change.subject):
        faults[claim] = _fault(claim, later, witness)
        last_values[claim] = change.new


def _what_it_holds(claim: Claim) -> frozenset[str]:
    """A record of the past holds nothing. But a change that Strata filed stands for its new value."""
    if changes := changes_in(claim.entry.text):
        return claim.words - changes[0].old - key_words(claim.text.partition(" ")[0]) if claim.is_filed else frozenset()
    return frozenset() if is_of_the_past(claim.entry.text) else claim.words


def _is_its_matter(claim: Claim, later: Later, witness: Witness) -> bool:
    """`The production database` has a word that `the database` lacks, but so has any sentence. So only a few."""
    others = claim.words - later.words - witness.setting - claim.setting
    return size_of(others) <= _MOST_OTHER_WORDS


def _contrast(later: Later, claim: Claim, faults: dict[Claim, Fault]) -> None:
    """`compare` finds many conflicts that are none, so the two must have nearly all other words in common too."""
    shared = size_of(later.words & claim.words)
    if shared < max(2, 0.5 * size_of(claim.words)) or claim is later.claim or is_a_stamp(claim.part):
        return
    says_so = says_what_holds_now(later.text)
    if not (says_so or retired_in(later.text) or _is_a_new_value(later, claim)) or not _what_it_holds(claim):
        return
    given = (claim.project.name,) if claim.project else ()
    alike = (one for one in map(without_the_now, sentences(later.text)) if _has_few_words_of_its_own(one, claim))
    relations = {compare(claim.text, sentence, given=given) for sentence in alike}
    if relations.intersection(AGREEING):
        if claim in faults and _witness(later, claim):
            del faults[claim]
        return
    says_otherwise = Relation.CONFLICTS in relations or _has_moved(later, claim) or _gives_it_up(later, claim)
    witness = _witness(later, claim) if says_otherwise else None
    if witness and (later.is_an_undoing or not was_undone(claim.vault, later, later.words & claim.words)):
        faults[claim] = _fault(claim, later, witness)


def _rename(later: Later, by_role: dict[frozenset[str], Claim], faults: dict[Claim, Fault]) -> None:
    """`Our accountant is now Berg` may share only one word with what it replaces."""
    named = _role_and_name(plain(later.text)) if by_role and " now " in later.text else None
    if named and (claim := by_role.get(named[0])) and (witness := _witness(later, claim)):
        if named[1].isdisjoint(claim.words):
            faults[claim] = _fault(claim, later, witness)
        else:
            faults.pop(claim, None)


def _role_and_name(text: str) -> tuple[frozenset[str], frozenset[str]] | None:
    found = _ROLE_AND_NAME.fullmatch(text)
    return (key_words(found[1]), key_words(found[2])) if found and key_words(found[1]) else None


def _is_a_new_value(later: Later, claim: Claim) -> bool:
    """The same sentence on a later day. A field such as `Port: 80` could be anything's."""
    if not later.day or is_of_the_past(later.text) or size_of(shape(claim.entry.text)) < 3:
        return False
    differences = size_of(claim.words - later.words), size_of(later.words - claim.words - claim.setting)
    return max(differences) <= 1 and claim.is_known_before(later.day)


def _has_few_words_of_its_own(sentence: str, claim: Claim) -> bool:
    return size_of(claim.words - key_words(sentence)) <= 2


def _has_moved(later: Later, claim: Claim) -> bool:
    """`The shop is now on port 81` against `The shop listens on port 80`: one kind of value, after the same word."""
    before, after = (dict(_NAMED_VALUE.findall(plain(text[:500]).lower())) for text in (claim.entry.text, later.text))
    differs = any(after.get(name, value) != value for name, value in before.items() if key_words(name))
    own = shape(claim.entry.text) - later.words, shape(without_the_now(plain(later.text))) - claim.words - claim.setting
    return (
        differs
        and says_what_holds_now(later.text)
        and size_of(own[0]) <= 1
        and size_of(own[1]) <= 1
        and not have_two_subjects(claim.text, without_the_now(plain(later.text)))
    )


def _gives_it_up(later: Later, claim: Claim) -> bool:
    things = (set(thing.split()) for thing in retired_in(later.text))
    return any(thing <= claim.words for thing in things) and not retired_in(claim.text)


def _witness(later: Later, claim: Claim) -> Witness | None:
    """If it is later, and may be about the same thing."""
    if later.claim and claim.overlaps(later.claim):
        return None
    if len(claim.text) > _LONGEST_CLAIM or claim.entry.task or (later.day and claim.is_known_after(later.day)):
        return None
    witness = witness_of(claim.vault, later)
    if not witness or not witness.may_be_about(claim):
        return None
    is_unnamed = claim.subject and claim.subject.isdisjoint(later.words | witness.setting)
    names_another = witness.subject and witness.subject.isdisjoint(claim.words | claim.setting)
    return None if is_unnamed and names_another else witness


def _fault(claim: Claim, later: Later, witness: Witness) -> Fault:
    reason = "A later entry says otherwise." if later.claim else f"The journal of {later.day} says otherwise."
    return Fault("superseded", claim.part, reason, (witness.place,), replacement=witness.retold, relies_on=witness.part)


def _old_stamp(claim: Claim) -> Fault | None:
    """`Last updated` is untrue once the text that it speaks for has a later date."""
    scope = claim.part.parent
    if (
        not scope
        or claim.project
        or not _LAST_CHANGE.match(claim.text)
        or not (day := own_day(claim.vault, claim.part))
    ):
        return None
    while scope.parent and not scope.is_the_whole and claim.part is not scope.children[0]:
        scope = scope.parent
    dated = (
        (own_day(claim.vault, part), part) for part in scope.walk() if part.heading or _LAST_CHANGE.match(part.text)
    )
    newest = max(((other, part.line, part) for other, part in dated if other and other > day), default=None)
    if not newest:
        return None
    return Fault("superseded", claim.part, f"What it dates was written to on {newest[0]}.", (place_of(newest[2]),))

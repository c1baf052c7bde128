"""Runs every rule for outdated memories, and makes suggestions of what may go."""

from collections.abc import Iterator

from msgspec.structs import replace

from strata.judge.judgement import words_as_they_stand
from strata.judge.outdated.claims import Fault, Outdated, place_of
from strata.judge.outdated.duplicate import duplicates
from strata.judge.outdated.expired import expired
from strata.judge.outdated.finished import finished
from strata.judge.outdated.junk import junk
from strata.judge.outdated.proposed import Leaving, retirements
from strata.judge.outdated.superseded import superseded
from strata.judge.outdated.survey import Survey
from strata.markdown.parts import Part, with_what_they_empty
from strata.memory.index_lines import topic_listed_by
from strata.memory.movable import must_stay
from strata.memory.pointer import is_a_pointer
from strata.memory.verdicts import verdicts
from strata.model.note import Note
from strata.model.suggestion import ARCHIVE, Suggestion
from strata.records.archive import todays_archive
from strata.records.curation import curation_of
from strata.vault.layout import STRATUM_NAMES, Role
from strata.vault.snapshot import Snapshot, remembered

_RULES = (junk, finished, superseded, expired, duplicates)
"""The first to speak of a part has the last word."""
_MOST_GROUNDS = 5


@remembered
def outdated(vault: Snapshot) -> list[Outdated]:
    return _after_a_models(vault, by_rule(Survey.of(vault, everything=True)))


@remembered
def todays_outdated(vault: Snapshot) -> list[Outdated]:
    """In a large vault, those of some core and topic notes wait for another day."""
    return _after_a_models(vault, by_rule(Survey.of(vault, everything=False)))


def doubts_about(vault: Snapshot, notes: list[Note]) -> Iterator[Fault]:
    """Whether or not they may be archived, as a pinned entry may not. But none that the owner has laid to rest."""
    for one in retirements(vault):
        proposed = one.suggestion
        if proposed.kind != "duplicate" and not proposed.is_a_rewrite:
            yield from (
                Fault(proposed.kind, part, proposed.reason, one.grounds, proposed.certain) for part in one.parts
            )
    survey = Survey(vault, notes)
    faults = (fault for rule in _RULES if rule is not duplicates for fault in rule(survey))
    yield from (fault for fault in faults if not verdicts(vault).keeps(fault.part.entries, fault.kind))


def _after_a_models(vault: Snapshot, own: list[Outdated]) -> list[Outdated]:
    """A model's word comes first and can lay a doubt to rest, but it makes nothing less certain."""
    certain = {one.part for one in own if one.suggestion.certain}
    proposed = [
        one._replace(suggestion=replace(one.suggestion, certain=True))
        if certain.issuperset(one.parts) and not one.suggestion.is_a_rewrite
        else one
        for one in retirements(vault)
    ]
    leaving, dismissed = Leaving(proposed), set(curation_of(vault).dismissed)
    standing = (one for one in own if one.suggestion.certain or one.suggestion.id not in dismissed)
    return [
        _no_surer_than_its_note(vault, one)
        for one in (*proposed, *(one for one in standing if not leaving.clashes(one)))
    ]


def _no_surer_than_its_note(vault: Snapshot, one: Outdated) -> Outdated:
    """A note that an index lists is one memory. Without a part of it, the rest could mean something else.

    A board's cards leave by its owner's hand.
    """
    is_listed = vault.layout.kind.is_an_index and vault.layout.role(one.part.note.path) is Role.TOPIC
    return (
        one._replace(suggestion=replace(one.suggestion, certain=False))
        if is_listed or one.part.note.is_a_board
        else one
    )


def by_rule(survey: Survey) -> list[Outdated]:
    """The certain ones first, then by stratum. All can be accepted together, since no copy's twin is among them."""
    vault, names = survey.vault, set[str]()
    faults = _apart([fault for rule in _RULES for fault in rule(survey) if _may_go(vault, fault)])
    every = [_suggested(vault, fault, names) for fault in _in_whole_blocks(vault, faults)]
    return sorted(
        every,
        key=lambda one: (not one.suggestion.certain, one.suggestion.from_stratum, one.part.note.path, one.part.line),
    )


def _may_go(vault: Snapshot, fault: Fault) -> bool:
    """A line of an index, or a pointer, speaks for a note that would be lost without it."""
    if any(topic_listed_by(vault, entry) or is_a_pointer(entry.text) for entry in fault.part.entries):
        return False
    return not must_stay(vault, fault.part) and not verdicts(vault).keeps(fault.part.entries, fault.kind)


def _apart(faults: list[Fault]) -> list[Fault]:
    """None within another, and no copy whose twin goes too."""
    every = {fault.part for fault in faults if fault.kind != "duplicate"}
    chosen: dict[Part, Fault] = {}
    needed: set[Part] = set()
    for fault in sorted(faults, key=lambda fault: (fault.kind == "duplicate", not fault.certain)):
        if fault.part in chosen or not every.isdisjoint(fault.part.ancestors()):
            continue
        if fault.kind == "duplicate":
            twin = fault.relies_on or fault.part
            touched = [*twin.ancestors(), *twin.walk(), *fault.part.ancestors(), *fault.part.walk()]
            if fault.part in needed or not chosen.keys().isdisjoint(touched):
                continue
        if fault.relies_on:
            needed |= {*fault.relies_on.ancestors(), *fault.relies_on.walk()}
        chosen[fault.part] = fault
    return list(chosen.values())


def _in_whole_blocks(vault: Snapshot, faults: list[Fault]) -> Iterator[Fault]:
    """A list or a section that is all copies, or all junk, is one suggestion."""
    groups: dict[object, dict[Part, Fault]] = {}
    for fault in faults:
        key = (fault.part.note.path, fault.kind, fault.certain) if fault.kind in ("duplicate", "junk") else fault.part
        groups.setdefault(key, {})[fault.part] = fault
    for group in groups.values():
        for block in with_what_they_empty(group, lambda outer: not must_stay(vault, outer)):
            inside = [group[part] for part in block.walk() if part in group]
            if len(inside) == 1:
                yield from inside
            else:
                grounds = dict.fromkeys(place for fault in inside for place in fault.grounds)
                yield inside[0]._replace(part=block, grounds=tuple(grounds)[:_MOST_GROUNDS])


def _suggested(vault: Snapshot, fault: Fault, names: set[str]) -> Outdated:
    part, text = fault.part, words_as_they_stand(fault.part)
    name = verdicts(vault).unused_id(f"{fault.kind} {part.note.path} {text} {fault.replacement}", names)
    names.add(name)
    suggestion = Suggestion(
        id=name,
        from_stratum=STRATUM_NAMES[vault.layout.role(part.note.path)],
        to_stratum=ARCHIVE,
        text=text,
        reason=fault.reason,
        evidence=(place_of(part), *fault.grounds),
        destination=todays_archive(vault),
        kind=fault.kind,
        certain=fault.certain,
        replacement=fault.replacement,
    )
    return Outdated(suggestion, part, fault.relies_on)

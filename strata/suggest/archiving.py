"""Runs every rule for outdated memories, and makes suggestions of what may go."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from strata.markdown.parts import Part, with_what_they_empty
from strata.markdown.suspects import without_suspects
from strata.memory.index_lines import topic_listed_by
from strata.memory.matching import LASTING_NOTES
from strata.memory.movable import holds_hidden_words, must_stay
from strata.memory.pointer import is_a_pointer
from strata.memory.verdicts import verdicts
from strata.memory.visibility import SUGGESTION, Reason, View
from strata.model.note import Entry, Note
from strata.model.suggestion import ARCHIVE, Suggestion
from strata.records.archive import todays_archive
from strata.records.curation import curation_of
from strata.suggest.judgement import words_as_they_stand
from strata.suggest.outdated.duplicate import duplicates
from strata.suggest.outdated.ended import ended
from strata.suggest.outdated.expired import expired
from strata.suggest.outdated.junk import junk
from strata.suggest.outdated.survey import Fault, Outdated, Survey, place_of_part
from strata.suggest.proposed.pending import Pending, pending_edits, sure_edits
from strata.vault.layout import STRATUM_NAMES, Role
from strata.vault.snapshot import Snapshot, remembered

_RULES = (junk, ended, expired, duplicates)
"""If several find fault with one part, the first counts."""
_MOST_GROUNDS = 5


@remembered
def outdated(vault: Snapshot) -> list[Outdated]:
    return _with_model_proposals(vault, by_rule(Survey.of(vault, everything=True)))


@remembered
def todays_outdated(vault: Snapshot) -> list[Outdated]:
    """Like `outdated`, but in a large vault some core and topic notes wait for another day."""
    return _with_model_proposals(vault, by_rule(Survey.of(vault, everything=False)))


def outdated_in(vault: Snapshot, notes: list[Note]) -> list[Outdated]:
    """What the review lists of these notes, less copies and rewordings, which are still true."""
    rules = tuple(rule for rule in _RULES if rule is not duplicates)
    listed = _with_model_proposals(vault, by_rule(Survey(vault, (note.path for note in notes)), rules))
    return [item for item in listed if item.suggestion.kind != "duplicate" and not item.suggestion.is_a_rewrite]


def _with_model_proposals(vault: Snapshot, from_rules: list[Outdated]) -> list[Outdated]:
    """A model's proposals, then the rules' findings. A model can dismiss a doubt, but not a certainty."""
    every, dismissed = pending_edits(vault), set(curation_of(vault).dismissed)
    spoken_for, for_sure = _entries_touched_by(every), _entries_touched_by(sure_edits(vault))
    compatible = [
        item
        for item in from_rules
        if (item.suggestion.certain or item.suggestion.id not in dismissed)
        and (for_sure if item.suggestion.certain else spoken_for).isdisjoint([*item.entries, *item.entries_of_its_twin])
    ]
    proposed = [pending.as_outdated() for pending in every if pending.takes_away]
    return [*proposed, *(_with_capped_certainty(vault, item) for item in compatible)]


def _entries_touched_by(some: list[Pending]) -> set[Entry]:
    """Those that they change, and the copies that must stay for others to go."""
    edits = [pending.edit for pending in some]
    twins = (entry for edit in edits if edit.action == "retire" for entry in edit.cited)
    return {*twins, *(entry for edit in edits for entry in edit.entries)}


def _with_capped_certainty(vault: Snapshot, item: Outdated) -> Outdated:
    """The item, made uncertain if its note is one memory, as one that an index lists is, or a board.

    Without a part of one memory, the rest could mean something else. A board's cards leave by its owner's hand.
    """
    role = vault.layout.role(item.part.note.path)
    is_listed = (vault.layout.kind.is_an_index and role is Role.TOPIC) or role not in LASTING_NOTES
    if is_listed or item.part.note.is_a_board:
        return item._replace(suggestion=replace(item.suggestion, certain=False))
    return item


def by_rule(survey: Survey, rules: Sequence[Callable[[Survey], Iterator[Fault]]] = _RULES) -> list[Outdated]:
    """What the rules find, the certain first, then by stratum. No copy's twin is among it, so all can be accepted."""
    vault, names = survey.vault, set[str]()
    faults = _without_overlaps([fault for rule in rules for fault in rule(survey) if _may_be_listed(vault, fault)])
    items = [as_outdated(vault, fault, names) for fault in _in_whole_blocks(vault, faults)]
    items.sort(key=lambda item: (item.suggestion.from_stratum, item.part.note.path, item.part.line))
    return sorted(items, key=lambda item: not item.suggestion.certain)


def _may_be_listed(vault: Snapshot, fault: Fault) -> bool:
    """True unless the owner keeps it, or it is an index line or a pointer, without which a note would be lost.

    A part that must stay where it is is listed only if later text has ended it, so that the owner can reject that.
    """
    if any(topic_listed_by(vault, entry) or is_a_pointer(entry.text) for entry in fault.part.entries):
        return False
    if verdicts(vault).keeps(fault.part.entries, fault.kind, fault.since):
        return False
    return not must_stay(vault, fault.part) or (fault.kind in ("superseded", "finished") and bool(fault.grounds))


def _without_overlaps(faults: list[Fault]) -> list[Fault]:
    """The faults that can go together: none within another, and no copy whose twin goes too."""
    non_copies = {fault.part for fault in faults if fault.kind != "duplicate"}
    chosen: dict[Part, Fault] = {}
    needed: set[Part] = set()
    for fault in sorted(faults, key=lambda fault: (fault.kind == "duplicate", not fault.certain)):
        if fault.part in chosen or not non_copies.isdisjoint(fault.part.ancestors()):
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
    """The faults, merged into one for each list or section that is all copies or all junk."""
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


def as_outdated(vault: Snapshot, fault: Fault, names: set[str]) -> Outdated:
    """The fault as a suggestion. Its id is none of `names`, and is added to them."""
    part, view = fault.part, View(vault, SUGGESTION)
    is_all_shown = not holds_hidden_words(vault, part.note, *part.span) and not any(
        view.why_hidden(entry) not in (None, Reason.SUPERSEDED) for entry in part.entries
    )
    text = words_as_they_stand(part) if is_all_shown else without_suspects(part.note.data, part.text)
    name = verdicts(vault).unused_id(f"{fault.kind} {part.note.path} {text} {fault.replacement}", names)
    names.add(name)
    suggestion = Suggestion(
        id=name,
        from_stratum=STRATUM_NAMES[vault.layout.role(part.note.path)],
        to_stratum=ARCHIVE,
        text=text,
        reason=fault.reason,
        evidence=(place_of_part(part), *fault.grounds),
        destination=todays_archive(vault),
        kind=fault.kind,
        certain=fault.certain,
        replacement=fault.replacement,
    )
    return Outdated(suggestion, part, fault.relies_on)

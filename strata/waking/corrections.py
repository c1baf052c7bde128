"""What must be said of an entry that has been overtaken, so that no old value is given without the new."""

from collections.abc import Callable, Iterator, Mapping
from datetime import date
from typing import NamedTuple

from strata.judge.outdated.claims import Claim, Fault, is_a_stamp
from strata.judge.outdated.collect import doubts_about
from strata.judge.progress import State, Update
from strata.judge.sequels import has_the_label_and_another_value, outdates, overturns
from strata.language.changes import is_of_the_past
from strata.language.key_words import WordIndex, key_words
from strata.markdown.parts import parts_of
from strata.markdown.pictures import without_picture_data
from strata.memory.facts import day_written
from strata.memory.projects import owner_of
from strata.memory.verdicts import verdicts
from strata.memory.visibility import View
from strata.model.note import Entry, Note
from strata.model.wording import clipped

_Test = Callable[[str, str, frozenset[str]], bool]

_LONGEST_TEXT = 400
_MOST_COMPARED = 10


class Correction(NamedTuple):
    kind: str
    certain: bool
    later: str
    """What a later text says, with its day."""


def corrections(
    view: View, notes: list[Note], updates: list[Update], ended: Mapping[Entry, Update | None]
) -> dict[Entry, Correction]:
    """`ended` has, for the open work of a status note, the line of a journal that seems to end it."""
    found: dict[Entry, Correction] = {}
    for fault in doubts_about(view.vault, notes):
        correction = Correction(fault.kind, fault.certain, next(_later_words(view, fault), ""))
        # What a date stamp heads is not untrue because the stamp is old.
        for entry in fault.part.entries[:1] if is_a_stamp(fault.part) else fault.part.entries:
            found.setdefault(entry, correction)
    finished = {entry: _as_ended_by(one) for entry, one in ended.items() if one}
    return finished | dict(_overturned(view, notes, updates)) | found


def _as_ended_by(update: Update) -> Correction:
    """A later next step casts doubt on an earlier one, and tells nothing about it."""
    return Correction("finished", False, "" if update.state is State.OPEN else _told(update.text, update.day))


def _overturned(view: View, notes: list[Note], updates: list[Update]) -> Iterator[tuple[Entry, Correction]]:
    """Here a doubt only adds the later words, so a looser test will do than for archiving."""
    vault = view.vault
    parts = (part for note in notes for part in parts_of(note).walk())
    claims = [Claim(vault, part, part.entry) for part in parts if part.entry and view.shows(part.entry)]
    dated = ((day_written(vault, claim.entry), claim.entry) for claim in claims)
    filed = [Update(day, State.DECIDED, entry.text, entry, "") for day, entry in dated if day]
    index = WordIndex((key_words(update.text), update) for update in (*filed, *updates))

    def sequels_to(entry: Entry, text: str, test: _Test) -> list[Update]:
        project = owner_of(vault, entry)
        near = index.near(key_words(text) - key_words(project), sharing=1)[:_MOST_COMPARED]
        return [one for one in near if owner_of(vault, one.entry) == project and _undoes(one, text, project, test)]

    def first_sequels_to(claim: Claim) -> list[Update]:
        entry = claim.entry
        if day := day_written(vault, entry):
            return [one for one in sequels_to(entry, entry.text, overturns) if one.day > day]
        sequels = sequels_to(entry, entry.text, outdates) if not is_of_the_past(claim.text) else []
        return [one for one in sequels if not claim.is_known_after(one.day)]

    for claim in claims:
        last, sequels = None, first_sequels_to(claim)
        while sequels:
            last = max(sequels, key=lambda one: one.day)
            sequels = [one for one in sequels_to(claim.entry, last.text, overturns) if one.day > last.day]
        if last and not verdicts(vault).keeps([claim.entry], "superseded"):
            yield claim.entry, Correction("superseded", False, _told(last.text, last.day))


def _undoes(update: Update, earlier: str, project: str, test: _Test) -> bool:
    if update.state is State.NOTED:
        return has_the_label_and_another_value(update.text, earlier)
    return update.state is State.DECIDED and test(update.text, earlier, key_words(project))


def _told(text: str, day: date | None) -> str:
    text = clipped(without_picture_data(text), _LONGEST_TEXT)
    return f"{text} ({day})" if day else text


def _later_words(view: View, fault: Fault) -> Iterator[str]:
    """None that this audience may not read."""
    vault = view.vault
    for place in fault.grounds if fault.kind in ("superseded", "finished") else ():
        entries = [entry for entry in vault.note(place.path).entries if entry.line <= place.line <= entry.last_line]
        if entries and view.shows(entries[-1]):
            day = vault.layout.day_of(place.path) or day_written(vault, entries[-1])
            yield _told(fault.replacement or entries[-1].text, day)

"""What must be said of an entry that has been overtaken, so that no old value is given without the new."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from strata.judge.outdated.claims import Fault
from strata.judge.outdated.collect import doubts_about
from strata.judge.progress import State, Update
from strata.judge.sequels import overturns
from strata.language.key_words import WordIndex, key_words
from strata.markdown.pictures import without_picture_data
from strata.memory.facts import day_written
from strata.memory.projects import owner_of
from strata.memory.verdicts import verdicts
from strata.memory.visibility import View
from strata.model.note import Entry, Note
from strata.model.wording import clipped

_LONGEST_TEXT = 400
_MOST_COMPARED = 10


class Correction(NamedTuple):
    kind: str
    certain: bool
    later: str
    """What a later text says, with its day."""


def corrections(view: View, notes: list[Note], updates: list[Update]) -> dict[Entry, Correction]:
    found: dict[Entry, Correction] = {}
    for fault in doubts_about(view.vault, notes):
        correction = Correction(fault.kind, fault.certain, next(_later_words(view, fault), ""))
        for entry in fault.part.entries:
            found.setdefault(entry, correction)
    return dict(_overturned(view, notes, updates)) | found


def _overturned(view: View, notes: list[Note], updates: list[Update]) -> Iterator[tuple[Entry, Correction]]:
    """What Strata captured or filed has a day, so a looser test will do to tell that a later decision undid it."""
    vault = view.vault
    entries = (entry for note in notes for entry in note.entries if view.shows(entry))
    dated = [Update(day, State.DECIDED, one.text, one, "") for one in entries if (day := day_written(vault, one))]
    every = [*dated, *(update for update in updates if update.state is State.DECIDED)]
    index = WordIndex((key_words(update.text), update) for update in every)

    def sequel_to(update: Update) -> Update | None:
        project = owner_of(vault, update.entry)
        near = index.near(key_words(update.text) - key_words(project))[:_MOST_COMPARED]
        later = (one for one in near if one.day > update.day and owner_of(vault, one.entry) == project)
        undoing = (one for one in later if overturns(one.text, update.text, key_words(project)))
        return max(undoing, key=lambda one: one.day, default=None)

    for update in dated:
        last = update
        while sequel := sequel_to(last):
            last = sequel
        if last is not update and not verdicts(vault).keeps([update.entry], "superseded"):
            yield update.entry, Correction("superseded", False, _told(last.text, last.day))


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

"""What must be said of an entry that has been overtaken, so that no old value is given without the new."""

from collections.abc import Iterator
from typing import NamedTuple

from strata.judge.outdated.claims import Fault
from strata.judge.outdated.collect import doubts_about
from strata.markdown.pictures import without_picture_data
from strata.memory.visibility import View
from strata.model.note import Entry, Note
from strata.model.wording import clipped

_LONGEST_TEXT = 400


class Correction(NamedTuple):
    kind: str
    certain: bool
    later: str
    """What a later text says, with its day."""


def corrections(view: View, notes: list[Note]) -> dict[Entry, Correction]:
    found: dict[Entry, Correction] = {}
    for fault in doubts_about(view.vault, notes):
        correction = Correction(fault.kind, fault.certain, next(_later_words(view, fault), ""))
        for entry in fault.part.entries:
            found.setdefault(entry, correction)
    return found


def _later_words(view: View, fault: Fault) -> Iterator[str]:
    """None that this audience may not read."""
    vault = view.vault
    for place in fault.grounds if fault.kind in ("superseded", "finished") else ():
        entries = [entry for entry in vault.note(place.path).entries if entry.line <= place.line <= entry.last_line]
        if entries and view.shows(entries[-1]):
            text = clipped(without_picture_data(fault.replacement or entries[-1].text), _LONGEST_TEXT)
            day = vault.layout.day_of(place.path) or entries[-1].fields.get("recorded")
            yield f"{text} ({day})" if day else text

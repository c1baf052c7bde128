"""What the context says of an entry that the review lists as outdated. No old value is given without the new."""

from collections.abc import Mapping

from strata.context.excerpts import rendered
from strata.markdown.pictures import without_picture_data
from strata.memory.facts import day_written
from strata.memory.visibility import View
from strata.model.note import Entry, Note
from strata.model.wording import clipped
from strata.statements.days import is_a_stamp
from strata.suggest.archiving import outdated_in
from strata.suggest.outdated.survey import Outdated
from strata.vault.snapshot import Snapshot

_LONGEST_LATER_TEXT = 400


def doubts_by_entry(vault: Snapshot, notes: list[Note]) -> dict[Entry, Outdated]:
    doubts: dict[Entry, Outdated] = {}
    for outdated in outdated_in(vault, notes):
        # What a date stamp heads is not untrue because the stamp is old.
        for entry in outdated.entries[:1] if is_a_stamp(outdated.part) else outdated.entries:
            doubts.setdefault(entry, outdated)
    return doubts


def with_its_doubts(view: View, entry: Entry, doubts: Mapping[Entry, Outdated]) -> str:
    """The entry's text, or its replacement if it is certainly outdated. If it may be, the later words follow it."""
    text, family = rendered(view, entry), view.vault.note(entry.path).family(entry)
    in_family = [doubts[member] for member in family if member in doubts and view.shows(member)] if text else []
    if in_family and (doubt := doubts.get(entry)) and doubt.suggestion.certain:
        if doubt.suggestion.kind != "superseded":
            return ""
        if len(family) == 1 and (later := _later_words(view, doubt)):
            return f"- {later}"
    return "\n".join([text, *filter(None, dict.fromkeys(_remark_on(view, outdated) for outdated in in_family))])


def _remark_on(view: View, outdated: Outdated) -> str:
    if later := _later_words(view, outdated):
        return f"  - Later: {later}"
    return "" if outdated.suggestion.kind == "junk" else "  - (This may no longer hold.)"


def _later_words(view: View, outdated: Outdated) -> str:
    """What the suggestion's grounds say, with their day. Nothing if this audience may not read them."""
    vault, suggestion = view.vault, outdated.suggestion
    for place in outdated.grounds if suggestion.kind in ("superseded", "finished") else ():
        entries = [entry for entry in vault.note(place.path).entries if entry.line <= place.line <= entry.last_line]
        if entries and view.shows(entries[-1]):
            day = vault.layout.day_of(place.path) or day_written(vault, entries[-1])
            text, label = suggestion.replacement or entries[-1].text, f"{view.audience.project}: "
            text = text if entries[-1].text.startswith(label) else text.removeprefix(label)
            text = clipped(without_picture_data(text), _LONGEST_LATER_TEXT)
            return f"{text} ({day})" if day else text
    return ""

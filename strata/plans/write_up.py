"""Writes a statement into a memory note. Outside L1, where room is not scarce, it links to its sources."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from strata.markdown.definitions import with_definitions_inline
from strata.markdown.parts import Part
from strata.markdown.quoting import as_entry, wikilink
from strata.markdown.tags import last_used_tag
from strata.memory.decisions import takes_records
from strata.memory.filing import MILESTONES, Destination
from strata.memory.projects import without_its_project
from strata.memory.sources import has_a_trace_of, source_of_entry, with_what_they_rest_on
from strata.model.change import Change
from strata.model.note import Entry, Form, Note
from strata.model.suggestion import Place
from strata.plans import arrivals, own_notes
from strata.plans.decisions import Decision, recording
from strata.plans.relinking import relinked
from strata.records.receipts import SOURCES, Receipt
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_MARKER = re.compile(r"[ \t]*(?:[-*+]|\d+[.)]) ")


def under_a_heading(
    vault: Snapshot, place: Destination, text: str, sources: Sequence[str], reverses: Sequence[Entry] = ()
) -> list[Change]:
    """The first source is the note that its words come from. Progress in a status note is tagged, and so can decay."""
    note = own_notes.note_or_new(vault, place.path)
    item = as_an_item(vault, note, text, sources)
    if takes_records(vault, place):
        return recording(vault, place, [Decision(item, reverses)], sources[:1])
    if place.sections == MILESTONES and vault.layout.role(note.path) is Role.STATUS:
        item += f" {last_used_tag(vault.today)}"
    return [own_notes.add_to(vault, note, *arrivals.under_a_heading(note, place.sections, item), sources=sources[:1])]


def in_place_of(vault: Snapshot, gone: Part, text: str, sources: Sequence[str]) -> Change:
    """Where this part stood, and with its list marker."""
    note, home = vault.note(gone.note.path), gone.home()
    is_an_item = home.kind is Form.ITEM and gone.entry and not gone.entry.quoted
    marker = _MARKER.match(gone.note.bytes_of(gone.entry).decode()) if gone.entry and is_an_item else None
    item = (marker[0] if marker else "- ") + as_an_item(vault, note, text, sources).removeprefix("- ")
    splices = arrivals.back_home(note, replace(home, kind=Form.ITEM), item, private=False)
    return own_notes.add_to(vault, note, *splices, sources=sources)


def as_an_item(vault: Snapshot, note: Note, text: str, sources: Sequence[str]) -> str:
    """Words from the first of these notes, as a list item for this one."""
    if not sources:
        return f"- {as_entry(text)}"
    words = as_entry(with_definitions_inline(vault.note(sources[0]), without_its_project(vault, text, note.path)))
    item = relinked(vault, f"- {words}", sources[0], note.path)
    if vault.layout.role(note.path) is Role.MEMORY:
        return item
    links = [wikilink(path) for path in sorted(set(sources))]
    return f"{item} ({'sources' if len(links) > 1 else 'source'}: {', '.join(links)})"


def with_its_receipt(vault: Snapshot, changes: Sequence[Change], places: Sequence[Place]) -> list[Change]:
    """The changes, with the ledger's line for the entry that the last writes from the lines at these places."""
    *earlier, written = changes
    new = entry_written_by(vault, written)
    lines = [
        entry
        for place in places
        for entry in (vault.note(place.path).entries if vault.exists(place.path) else ())
        if entry.line <= max(place.line, place.last_line) and place.line <= entry.last_line and not entry.private
    ]
    # A retelling passes over some lines of its passage.
    if not new or not (told := [line for line in lines if line.text and has_a_trace_of(new, line)]):
        return list(changes)
    sources = tuple(map(source_of_entry, with_what_they_rest_on(vault, told)))
    receipt = Receipt(vault.today, new.id, new.path, sources)
    return [*earlier, own_notes.enter(vault.after(earlier), SOURCES, receipt.as_event()), written]


def entry_written_by(vault: Snapshot, written: Change) -> Entry | None:
    known = {entry.id for entry in vault.note(written.path).entries} if vault.exists(written.path) else set()
    return next((entry for entry in vault.after([written]).note(written.path).entries if entry.id not in known), None)

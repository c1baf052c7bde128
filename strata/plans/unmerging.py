"""Mends the notes once a line in a model's words has been forgotten, erased or made private.

The entries that it replaced come back, as far as they are not hidden with it. A heading that was made for it goes.
"""

from collections.abc import Iterable

from strata.language.topics import heading_topic
from strata.markdown.parts import Part, parts_of
from strata.markdown.removal import removal_of_parts
from strata.memory.filing import SHELVES
from strata.memory.matching import LASTING_NOTES
from strata.memory.movable import must_stay
from strata.memory.private_copies import notes_with_marks
from strata.memory.sources import receipt_of
from strata.memory.visibility import SUGGESTION, View
from strata.model.change import Care, Change
from strata.model.statement import key_of
from strata.plans.decisions import mend_records
from strata.plans.plan import Plan
from strata.plans.restore import bringing_back
from strata.records.archive import Archived, archived, withdrawn
from strata.records.ledgers import Event
from strata.records.receipts import ERASED_ID, SOURCES, receipts
from strata.vault.snapshot import Snapshot

_HEADED = "headed"


def headings_made(before: Snapshot, after: Snapshot, paths: Iterable[str]) -> list[Event]:
    """The ledger's lines for the headings that a round has added to these notes."""
    events = []
    for path in sorted(filter(after.exists, paths)):
        known = {heading.text for heading in before.note(path).headings} if before.exists(path) else set()
        made = (
            part
            for part in parts_of(after.note(path)).walk()
            if part.heading and part.entries and not part.is_the_whole
        )
        is_of_the_template = not before.exists(path) and after.project_at(path)
        new = (
            part for part in made if part.text not in known and not (is_of_the_template and _is_a_usual_heading(part))
        )
        events += [Event(after.today, _HEADED, _name_of(part), {"note": path}) for part in new]
    return events


def mend_what_was_hidden(plan: Plan) -> None:
    if not plan.vault.exists(SOURCES.path(plan.vault)):
        return
    mend_records(plan)
    for name in [record.id for record in _replaced_by_what_is_hidden(plan.vault)]:
        with plan.reporting_refusals():
            if record := next(
                (record for record in _replaced_by_what_is_hidden(plan.vault) if record.id == name), None
            ):
                step = bringing_back(plan.vault, record)
                plan.attempt(step.changes, step.actions)
    made = {event.id: event.fields.get("note", "") for event in SOURCES.events(plan.vault) if event.what == _HEADED}
    for path in sorted(path for path in set(made.values()) if plan.vault.exists(plan.vault.present_path(path))):
        note = plan.vault.note(plan.vault.present_path(path))
        sections = (part for part in parts_of(note).walk() if part.heading and key_of(path, part.text) in made)
        empty = [
            part
            for part in sections
            if len(part.source().strip().splitlines()) == 1 and not must_stay(plan.vault, part)
        ]
        if empty and plan.may_edit([note.path]):
            plan.attempt([Change(note.path, note.data, tuple(removal_of_parts(note, empty)), Care.RECORD)])


def _replaced_by_what_is_hidden(vault: Snapshot) -> list[Archived]:
    hidden = {ERASED_ID, *(record.id for record in withdrawn(vault))}
    if notes_with_marks(vault):
        gone = (entry for record in archived(vault) if record.private for entry in record.entries)
        marked = (entry for entry in vault.entries(*LASTING_NOTES) if entry.private)
        hidden |= {receipt.id for entry in (*gone, *marked) if (receipt := receipt_of(vault, entry))}
    replaced = {(receipt.day, name) for receipt in receipts(vault) if receipt.id in hidden for name in receipt.replaced}
    records = (
        (record for record in archived(vault) if record.cause and (record.label.day, record.id) in replaced)
        if replaced
        else ()
    )
    return [record for record in records if View(vault, SUGGESTION).shows(record.entries[0])]


def _is_a_usual_heading(section: Part) -> bool:
    return bool(heading_topic(section.text)) or any(section.text in shelf.sections for shelf in SHELVES.values())


def _name_of(section: Part) -> str:
    return key_of(section.note.path, section.text)

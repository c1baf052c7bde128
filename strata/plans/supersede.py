"""Marks each old version of a fact, with the day it ended and a pointer to the next. Nothing is removed."""

import re
from collections.abc import Iterator
from datetime import date

from strata.markdown.extent import end_of_words
from strata.markdown.quoting import wikilink
from strata.markdown.tags import format_fields
from strata.memory.facts import Version, by_subject, versions
from strata.memory.visibility import correction, name_of, words_of
from strata.model.change import Action, Splice
from strata.model.note import Note
from strata.plans.plan import Plan, edit
from strata.vault.layout import LIVE, Role

_MARKS = re.compile(
    rb" ?(?:\[(?:status|valid_to):: *[^\[\]\n]*\]|(?P<pointer>\(replaced by: \[\[[^\[\]]+\]\]\)))", re.IGNORECASE
)


def mark_superseded(plan: Plan) -> None:
    vault = plan.vault
    by_note: dict[str, list[tuple[str, Version]]] = {}
    # The archive, which grows with the days, is read only if there is something to mark.
    has_subjects = any("subject" in entry.fields for entry in vault.entries(*LIVE))
    for subject in by_subject(vault) if has_subjects else ():
        for version in versions(vault, subject):
            role = vault.layout.role(version.entry.path)
            waits = version.successor and vault.layout.role(version.successor.path) is Role.INBOX
            if role.is_live and role is not Role.INBOX and not waits:
                by_note.setdefault(version.entry.path, []).append((subject, version))
    for path, replaced in by_note.items():
        note = vault.note(path)
        splices, actions = [], []
        for subject, version in replaced:
            if marking := list(_marking(note, version, vault.today)):
                splices += marking
                actions.append(Action("superseded", path, name_of(version.entry) if version.entry.private else subject))
                actions += [correction(version.entry, words_of(version.successor))] if version.successor else []
        plan.attempt([edit(note, *splices)], actions)


def _marking(note: Note, version: Version, today: date) -> Iterator[Splice]:
    entry, successor = version.entry, version.successor
    if not successor:
        # If the next version was withdrawn or erased, this one stays superseded, and points to nothing.
        marks = list(_MARKS.finditer(note.data, entry.start, entry.end))
        was_marked_too_soon = any(mark["pointer"] for mark in marks) and (version.valid_to or today) > today
        yield from (Splice(*mark.span()) for mark in marks if mark["pointer"] or was_marked_too_soon)
        return
    pointer = wikilink(successor.path, block=successor.block_id, label=str(version.valid_to))
    fields = format_fields({"status": version.status, "valid_to": version.valid_to})
    wanted = f" {fields} (replaced by: {pointer})".encode()
    end = end_of_words(note, entry)
    present = list(_MARKS.finditer(note.data, entry.start, end))
    if b"".join(mark[0] for mark in present) != wanted:
        yield from (Splice(*mark.span()) for mark in present)
        yield Splice(end, end, wanted)

"""The versions of a fact: when each held, and when it was recorded."""

from datetime import date
from typing import NamedTuple

from strata.markdown.dates import parse_date
from strata.model.note import Entry
from strata.records.archive import archived
from strata.vault.layout import LIVE
from strata.vault.snapshot import Snapshot, remembered


class Version(NamedTuple):
    entry: Entry
    valid_from: date
    valid_to: date | None
    """The first day on which it no longer held."""
    recorded: date
    successor: Entry | None

    @property
    def status(self) -> str:
        marked = self.entry.fields.get("status", "")
        if self.successor and marked != "pending-cleanup":
            return "superseded"
        return marked if marked in ("superseded", "stale", "pending-cleanup") else "active"

    def held_on(self, day: date) -> bool:
        return self.valid_from <= day < (self.valid_to or date.max)


def field_date(entry: Entry, name: str) -> date | None:
    try:
        return parse_date(entry.fields[name]) if name in entry.fields else None
    except ValueError:
        return None


@remembered
def by_subject(vault: Snapshot) -> dict[str, list[Entry]]:
    """By subject, every entry that has one and a date. An archived version still tells of its time."""
    entries = [*vault.entries(*LIVE), *(entry for record in archived(vault) for entry in record.entries)]
    subjects: dict[str, dict[str, Entry]] = {}
    for entry in entries:
        if entry.fields.get("subject") and (field_date(entry, "recorded") or field_date(entry, "valid_from")):
            # An interrupted run can leave one capture in two places.
            subjects.setdefault(entry.fields["subject"], {}).setdefault(entry.block_id or entry.id, entry)
    return {subject: list(found.values()) for subject, found in subjects.items()}


def versions(vault: Snapshot, subject: str, known_on: date | None = None) -> list[Version]:
    """Oldest first. Each ends where the next begins, so periods cannot overlap, however late one was recorded."""
    dated = []
    for entry in by_subject(vault).get(subject, ()):
        recorded = field_date(entry, "recorded") or field_date(entry, "valid_from") or vault.today
        if not known_on or recorded <= known_on:
            dated.append((field_date(entry, "valid_from") or recorded, recorded, entry))
    # A capture's block id grows with time, and so orders those of one day.
    dated.sort(key=lambda version: (version[0], version[1], version[2].block_id))
    timeline = []
    for position, (valid_from, recorded, entry) in enumerate(dated):
        if position + 1 < len(dated):
            timeline.append(Version(entry, valid_from, dated[position + 1][0], recorded, dated[position + 1][2]))
        else:
            # Its successor may have been withdrawn; that does not make the old value true again.
            valid_to = None if known_on else field_date(entry, "valid_to")
            timeline.append(Version(entry, valid_from, valid_to, recorded, None))
    return timeline


@remembered
def _replaced(vault: Snapshot) -> set[tuple[str, int]]:
    every = (version for subject in by_subject(vault) for version in versions(vault, subject))
    return {(version.entry.path, version.entry.line) for version in every if version.successor}


def is_replaced(vault: Snapshot, path: str, line: int) -> bool:
    """Whether a later version exists, though no run may have marked this one yet."""
    return (path, line) in _replaced(vault)


def is_current(vault: Snapshot, entry: Entry) -> bool:
    return all(
        outer.active and not ("subject" in outer.fields and is_replaced(vault, outer.path, outer.line))
        for outer in entry.lineage()
    )

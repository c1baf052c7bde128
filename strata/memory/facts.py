"""The versions of a fact: when each held, and when it was recorded."""

from datetime import date
from itertools import pairwise
from typing import NamedTuple

from strata.markdown.dates import date_in_name, parse_date
from strata.markdown.tags import source_named
from strata.memory.decisions import is_in_a_superseded_record
from strata.memory.sources import day_of_its_sources
from strata.model.note import Entry
from strata.records.archive import archived
from strata.vault.layout import LIVE, Role
from strata.vault.snapshot import Snapshot, remembered

UPCOMING = "upcoming"


class Version(NamedTuple):
    entry: Entry
    valid_from: date
    valid_to: date | None
    """The first day on which it no longer held."""
    recorded: date
    successor: Entry | None
    """The version that has taken its place by now."""
    is_upcoming: bool = False

    @property
    def status(self) -> str:
        marked = self.entry.fields.get("status", "")
        if self.is_upcoming:
            return UPCOMING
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


def day_written(vault: Snapshot, entry: Entry) -> date | None:
    """Of what Strata captured, or filed from a journal."""
    first_line = vault.note(entry.path).bytes_of(entry).partition(b"\n")[0]
    day = field_date(entry, "valid_from") or field_date(entry, "recorded") or date_in_name(source_named(first_line))
    return day or day_of_its_sources(vault, entry)


@remembered
def by_subject(vault: Snapshot) -> dict[str, list[Entry]]:
    """By subject, every entry that has one and a date. An archived version still tells of its time."""
    records = (record for record in archived(vault) if b"subject::" in record.source.lower())
    entries = [*vault.entries(*LIVE), *(entry for record in records for entry in record.entries)]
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
            valid_from = field_date(entry, "valid_from") or recorded
            dated.append(Version(entry, valid_from, None, recorded, None, _is_upcoming(vault, entry)))
    # A capture's block id grows with time, and so orders those of one day.
    dated.sort(key=lambda version: (version.valid_from, version.recorded, version.entry.block_id))
    timeline = [
        version._replace(valid_to=later.valid_from, successor=None if later.is_upcoming else later.entry)
        for version, later in pairwise(dated)
    ]
    if dated:
        last = dated[-1]
        # Its successor may have been withdrawn; that does not make the old value true again.
        timeline.append(last if known_on else last._replace(valid_to=field_date(last.entry, "valid_to")))
    return timeline


@remembered
def _not_in_force(vault: Snapshot) -> dict[tuple[str, int], str]:
    every = (version for subject in by_subject(vault) for version in versions(vault, subject))
    ended_or_upcoming = (version for version in every if version.successor or version.is_upcoming)
    return {(version.entry.path, version.entry.line): version.status for version in ended_or_upcoming}


def status_by_dates(vault: Snapshot, path: str, line: int) -> str:
    """For a version that does not hold today, though no run may have marked it. Else nothing."""
    return _not_in_force(vault).get((path, line), "")


def is_current(vault: Snapshot, entry: Entry) -> bool:
    if vault.layout.role(entry.path) is Role.JOURNAL and any(outer.id in _replaced(vault) for outer in entry.lineage()):
        return False
    return not is_in_a_superseded_record(vault, entry) and all(
        outer.active and not ("subject" in outer.fields and status_by_dates(vault, outer.path, outer.line))
        for outer in entry.lineage()
    )


@remembered
def _replaced(vault: Snapshot) -> set[str]:
    """The ids of lines of journals. Those are never edited, so it is the new entry that says so."""
    return {entry.fields["replaces"] for entry in vault.entries(*LIVE) if "replaces" in entry.fields}


def _is_upcoming(vault: Snapshot, entry: Entry) -> bool:
    return (field_date(entry, "valid_from") or date.min) > vault.today

"""`history`: the versions of one fact, or the sources and the earlier wordings of one entry."""

from collections.abc import Iterator
from datetime import date

from msgspec import Struct

from strata.memory.facts import Version, by_subject, day_written, versions
from strata.memory.lifetimes import lifetimes
from strata.memory.lookup import described, matching_entries, the_one
from strata.memory.sources import earlier_wordings, lines_behind, made_from, receipt_of, without_earlier_wordings
from strata.memory.visibility import OWNER, Audience, View
from strata.model.errors import StrataError
from strata.model.note import Entry
from strata.model.wording import listed
from strata.records.archive import archived, record_of
from strata.run.session import Session
from strata.vault.layout import LIVE
from strata.vault.snapshot import Snapshot

SOURCE = "source"
"""The status of a line that an entry rests on."""


class FactVersion(Struct, frozen=True):
    id: str
    text: str
    status: str
    valid_from: date
    valid_to: date | None
    recorded: date
    path: str
    line: int


def history(
    session: Session, subject: str, as_of: date | None = None, known_on: date | None = None, audience: Audience = OWNER
) -> list[FactVersion]:
    vault = session.snapshot()
    view = View(vault, audience)
    subjects = sorted(name for name, entries in by_subject(vault).items() if any(map(view.shows, entries)))
    if subject not in subjects:
        if entry := _entry_meant(view, subject):
            return [version for version in _receipts_of(view, entry) if _was_known(version, as_of, known_on)]
        known = f" There are: {listed(subjects, 10)}." if subjects else ""
        raise StrataError(f"No fact has exactly the subject {subject!r}, and no entry has those words.{known}")
    return [
        _described(version)
        for version in versions(vault, subject, known_on)
        if view.shows(version.entry) and (not as_of or version.held_on(as_of))
    ]


def _entry_meant(view: View, typed: str) -> Entry | None:
    """A live one if any matches, and else what has become of an archived one."""
    vault = view.vault
    found = matching_entries(vault, typed, view.entries(*LIVE))
    if not found:
        old = matching_entries(
            vault, typed, filter(view.shows, (old for record in archived(vault) for old in record.entries))
        )
        found = [entry for entry in made_from(vault, old) if view.shows(entry) and not record_of(vault, entry)] or old
    return the_one(typed, without_earlier_wordings(vault, found), described, "entry") if found else None


def _receipts_of(view: View, entry: Entry) -> Iterator[FactVersion]:
    """The lines that it rests on, its earlier wordings, and itself."""
    vault = view.vault
    for line in filter(view.shows, lines_behind(vault, entry)):
        day = vault.layout.day_of(line.path) or _day_of(vault, line)
        yield FactVersion(line.id, line.text, SOURCE, day, None, day, line.path, line.line)
    for wording in filter(view.shows, [*earlier_wordings(vault, entry), entry]):
        record, day = record_of(vault, wording), _day_of(vault, wording)
        status, last = (record.cause or "archived", record.label.day) if record else ("active", None)
        first = min(day, last or day)
        yield FactVersion(wording.id, wording.text, status, first, last, first, wording.path, wording.line)


def _day_of(vault: Snapshot, entry: Entry) -> date:
    """That on which Strata wrote it, or else first saw it."""
    if receipt := receipt_of(vault, entry):
        return receipt.day
    return day_written(vault, entry) or lifetimes(vault).of(entry).first_seen or vault.today


def _was_known(version: FactVersion, as_of: date | None, known_on: date | None) -> bool:
    held = not as_of or version.valid_from <= as_of <= (version.valid_to or as_of)
    return held and version.recorded <= (known_on or version.recorded)


def _described(version: Version) -> FactVersion:
    return FactVersion(
        id=version.entry.id,
        text=version.entry.text,
        status=version.status,
        valid_from=version.valid_from,
        valid_to=version.valid_to,
        recorded=version.recorded,
        path=version.entry.path,
        line=version.entry.line,
    )

"""Withdraws an entry and its copies, reversibly."""

from collections.abc import Iterator
from typing import NamedTuple

from strata.language.compare import Relation, compare
from strata.language.key_words import key_words
from strata.markdown.extent import home_of, source_of
from strata.memory.copies import are_copies
from strata.memory.lookup import described, matching_entries, the_one
from strata.memory.visibility import Audience, View
from strata.model.change import Action, Care, Change, Splice, in_order
from strata.model.errors import StrataError
from strata.model.home import Home
from strata.model.note import Entry, is_entry_id
from strata.plans.plan import Plan, edit
from strata.plans.withdrawals import Signature, keep_withdrawn, record_events
from strata.records.archive import Label, archived, format_record, record_of, withdrawn_path
from strata.vault.layout import LIVE, Role
from strata.vault.snapshot import Snapshot


class _Departure(NamedTuple):
    entry: Entry
    home: Home
    source: bytes
    removal: Splice | None
    """A journal is not edited."""


def withdraw(plan: Plan, typed: str, name: str, signature: Signature, audience: Audience) -> None:
    vault = plan.vault
    departures = [_departure(vault, entry) for entry in _chosen(View(vault, audience), typed)]
    spared = _spared(vault, [departure.entry for departure in departures])
    records = [
        format_record(Label(departure.home, vault.today, departure.entry.private, name, spared), departure.source)
        for departure in departures
    ]
    changes = [
        keep_withdrawn(vault, records),
        *_removals(vault, departures),
        record_events(vault, "withdrawn", [name], signature, _scope(vault, departures)),
    ]
    plan.add(changes, [Action("withdrawn", departures[0].entry.path, f"withdrawal {name}", name)])


def _chosen(view: View, typed: str) -> list[Entry]:
    """The entry that was meant, and its copies in other notes."""
    vault = view.vault
    memories = [*vault.entries(*LIVE), *(entry for record in archived(vault) for entry in record.entries)]
    memories = list(filter(view.may_change, memories))
    found = matching_entries(vault, typed, memories) or _journal_entry(view, typed)
    is_one_memory = len(_projects(vault, found)) < 2 and all(are_copies(vault, found[0], entry) for entry in found[1:])
    chosen = the_one(typed, found[:1] if is_one_memory else found, described, "entry")

    entries = list(found)
    # A few words, such as `Status: done`, mean something else in each place.
    if len(key_words(chosen.text)) >= 3:
        near = (entry for entry in memories if key_words(entry.text) & key_words(chosen.text))
        entries += [entry for entry in near if entry not in found and are_copies(vault, chosen, entry)]
    outermost = [entry for entry in entries if not any(outer in entries for outer in list(entry.lineage())[1:])]
    if not all(view.may_change(member) for entry in outermost for member in _family(vault, entry)):
        raise StrataError("That entry holds another that is not this server's to change.")
    return outermost


def _journal_entry(view: View, typed: str) -> list[Entry]:
    """By its id alone."""
    entries = view.vault.entries(Role.JOURNAL) if is_entry_id(typed.strip()) else ()
    return [entry for entry in entries if entry.id == typed.strip() and view.may_change(entry)]


def _projects(vault: Snapshot, entries: list[Entry]) -> set[object]:
    return {project for entry in entries if (project := vault.project_at(entry.path))}


def _family(vault: Snapshot, entry: Entry) -> tuple[Entry, ...]:
    if record := record_of(vault, entry):
        return record.family(entry)
    return vault.note(entry.path).family(entry)


def _spared(vault: Snapshot, leaving: list[Entry]) -> tuple[str, ...]:
    """The notes with an entry that has the same words and is no copy, since it stands under another subject."""
    members = [member for entry in leaving for member in _family(vault, entry)]

    def only_sounds_like(entry: Entry, member: Entry) -> bool:
        if key_words(entry.text) != key_words(member.text) or are_copies(vault, entry, member):
            return False
        return compare(entry.text, member.text) is Relation.SAME

    staying = (entry for entry in vault.entries(*LIVE) if entry not in members)
    return tuple(
        sorted({entry.path for entry in staying if any(only_sounds_like(entry, member) for member in members)})
    )


def _departure(vault: Snapshot, entry: Entry) -> _Departure:
    note = vault.note(entry.path)
    if not (record := record_of(vault, entry)):
        removal = None if vault.layout.role(entry.path) is Role.JOURNAL else Splice(entry.start, entry.end)
        return _Departure(entry, home_of(note, entry), source_of(note, entry), removal)
    home = record.label.home
    if entry is record.entries[0]:
        return _Departure(entry, home, record.source, Splice(record.start, record.end))
    start, end = record.span_of(note, entry)
    return _Departure(entry, Home(home.path, entry.kind, home.headings), note.data[start:end], Splice(start, end))


def _removals(vault: Snapshot, departures: list[_Departure]) -> Iterator[Change]:
    by_note: dict[str, list[Splice]] = {}
    for departure in departures:
        if departure.removal:
            by_note.setdefault(departure.entry.path, []).append(departure.removal)
    for path, splices in by_note.items():
        if vault.layout.role(path) is Role.ARCHIVE:
            yield Change(path, vault.note(path).data, in_order(splices), Care.RECORD)
        else:
            yield edit(vault.note(path), *splices, destination=withdrawn_path(vault))


def _scope(vault: Snapshot, departures: list[_Departure]) -> str:
    projects = {vault.project_at(departure.home.path) for departure in departures}
    if None in projects:
        return "vault"
    return "project " + ", ".join(sorted(project.name for project in projects if project))

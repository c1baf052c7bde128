"""Withdraws an entry and its copies, reversibly."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from strata.language.compare import Comparison, compare
from strata.language.key_words import key_words
from strata.markdown.definitions import with_definitions
from strata.markdown.extent import home_of, source_of, with_its_marker
from strata.markdown.lead_ins import introduces_a_block
from strata.markdown.lines import Span
from strata.markdown.parts import parts_of
from strata.markdown.quoting import excerpt
from strata.markdown.removal import removal_of_spans
from strata.memory.clauses import clauses_not_named, one_line_of
from strata.memory.copies import family_of, is_a_copy
from strata.memory.index_lines import lines_left_with_nothing, topic_listed_by
from strata.memory.lifetimes import lifetimes
from strata.memory.lookup import described, matching_entries, reworded_error, successor_of, the_one, typed_id
from strata.memory.sources import cited_lines, in_other_words, without_earlier_wordings
from strata.memory.visibility import Audience, View
from strata.model.change import Action, Care, Change, Splice, in_order
from strata.model.errors import StrataError
from strata.model.home import Home
from strata.model.note import Entry, is_entry_id
from strata.model.wording import listed
from strata.plans.plan import Plan, edit
from strata.plans.withdrawals import Signature, keep_withdrawn, record_events
from strata.records.archive import Label, archived, format_record, record_of, withdrawn_path
from strata.records.conversations import is_a_turn
from strata.vault.layout import LIVE, Role
from strata.vault.snapshot import Snapshot


class _Departure(NamedTuple):
    entry: Entry
    home: Home
    source: bytes
    span: Span | None
    """A journal is not edited."""


def withdraw(
    plan: Plan, typed: str, name: str, signature: Signature, audience: Audience, *, is_confirmed: bool
) -> None:
    """Unless it `is_confirmed`, it takes no statement that was not named, and no list with its lead-in."""
    vault, view = plan.vault, View(plan.vault, audience)
    leaving = entries_to_withdraw(view, typed)
    if not is_confirmed:
        _require_all_named(vault, leaving, typed)
    departures = [_departure(vault, entry) for entry in leaving]
    namesakes = _namesakes(vault, leaving)
    records = [
        format_record(Label(home, vault.today, entry.private, name, shared=bool(namesakes)), source)
        for entry, home, source, _ in departures
    ]
    changes = [
        keep_withdrawn(vault, records),
        *_removals(vault, departures),
        record_events(vault, "withdrawn", [name], signature, _scope(vault, departures)),
    ]
    text = f"withdrawal {name}"
    if others := also_withdrawn(vault, leaving):
        text += f"; with it, {listed([f'{entry.path}:{entry.line}' for entry in others])}"
    if paths := sorted({entry.path for entry in namesakes if view.shows(entry)}):
        text += f"; another entry with the same words stays in {listed(paths)}"
    if described_in := sorted({entry.path for entry in leaving if vault.note(entry.path).value("description")}):
        text += f"; the description of {listed(described_in)} stays, and may say it too"
    plan.add(changes, [Action("withdrawn", leaving[0].path, text, name)])


def _require_all_named(vault: Snapshot, leaving: list[Entry], typed: str) -> None:
    meant = leaving[0]
    if others := clauses_not_named(vault, meant, typed):
        raise StrataError(
            f"That entry also says “{excerpt(' '.join(others), 200)}”, so nothing was forgotten. To forget all of it, "
            f"give its id or --yes; then remember again what still holds.\n  {described(meant)}"
        )
    if any(_is_a_lead_in_with_its_block(vault, entry) for entry in leaving):
        raise StrataError(
            "That line introduces what follows it, which would mean something else alone, so nothing was forgotten. "
            f"Forget those entries first or, to forget them with it, give --yes.\n  {described(meant)}"
        )


def _is_a_lead_in_with_its_block(vault: Snapshot, entry: Entry) -> bool:
    return vault.layout.role(entry.path).is_live and entry.end > vault.note(entry.path).entries[entry.index].end


def _with_what_it_introduces(vault: Snapshot, entry: Entry) -> Entry:
    note = vault.note(entry.path)
    if not vault.layout.role(entry.path).is_live or not introduces_a_block(note, entry):
        return entry
    return replace(entry, end=next((part.end for part in parts_of(note).walk() if part.entry is entry), entry.end))


def also_withdrawn(vault: Snapshot, leaving: list[Entry]) -> list[Entry]:
    """All but the entry that was named: what stands under it, and its copies."""
    return [member for entry in leaving for member in family_of(vault, entry)][1:]


def entries_to_withdraw(view: View, typed: str) -> list[Entry]:
    """The entry that was meant, and its copies."""
    vault = view.vault
    memories = [*vault.entries(*LIVE), *(entry for record in archived(vault) for entry in record.entries)]
    memories = list(filter(view.may_change, memories))
    found = _without_their_index_lines(vault, matching_entries(vault, typed, memories))
    found = without_earlier_wordings(vault, found) or _journal_entry(view, typed)
    meant = _the_one_memory(vault, typed, found)
    if line := one_line_of(vault, meant, typed):
        raise StrataError(
            f"“{excerpt(line, 60)}” is one line of a paragraph, which would go whole. Put a blank line above and below "
            f"it or, to forget it all, give its id:\n  {described(meant)}"
        )

    entries = list(found)
    # A few words, such as `Status: done`, mean something else in each place.
    if len(words := key_words(meant.text)) >= 3:
        near = (entry for entry in memories if 2 * len(key_words(entry.text) & words) >= len(words))
        entries += [entry for entry in near if entry not in found and is_a_copy(vault, entry, meant)]
    entries += [other for other in in_other_words(vault, entries, typed) if _is_to_go_too(view, other, meant)]
    entries += _the_rest_of_listed_memories(vault, entries)
    outermost = [entry for entry in entries if not any(outer in entries for outer in list(entry.lineage())[1:])]
    outermost = [_with_what_it_introduces(vault, entry) for entry in outermost]
    if not all(view.may_change(member) for entry in outermost for member in family_of(vault, entry)):
        raise StrataError("That entry holds another that is not this server's to change.")
    return outermost


def _is_to_go_too(view: View, other: Entry, meant: Entry) -> bool:
    """A journal's line that has the entry's very words is withdrawn by those already."""
    is_covered = view.vault.layout.role(other.path) is Role.JOURNAL and key_words(other.text) == key_words(meant.text)
    return view.may_change(other) and not is_covered


def _the_rest_of_listed_memories(vault: Snapshot, leaving: list[Entry]) -> list[Entry]:
    """The line of an index sums its topic up, so it goes with the last of that, and that goes with it."""
    topics = filter(None, (topic_listed_by(vault, entry) for entry in leaving))
    bodies = [entry for topic in topics for entry in topic.entries if entry not in leaving]
    gone = {member for entry in (*leaving, *bodies) for member in family_of(vault, entry)}
    return [*bodies, *lines_left_with_nothing(vault, gone)]


def _without_their_index_lines(vault: Snapshot, found: list[Entry]) -> list[Entry]:
    paths = {entry.path for entry in found}
    return [entry for entry in found if not (topic := topic_listed_by(vault, entry)) or topic.path not in paths]


def _the_one_memory(vault: Snapshot, typed: str, found: list[Entry]) -> Entry:
    """Of copies, the one that holds the most."""
    if found and len({vault.project_at(entry.path) for entry in found} - {None}) < 2:
        fullest = max(found, key=lambda entry: len(family_of(vault, entry)))
        if all(is_a_copy(vault, entry, fullest) for entry in found if entry is not fullest):
            found = [fullest]
    meant = the_one(typed, found, described, "entry")
    if meant is successor_of(vault, typed) and typed_id(typed) in lifetimes(vault).of(meant).doubtful_ids:
        raise reworded_error(meant, "forget")
    return meant


def _journal_entry(view: View, typed: str) -> list[Entry]:
    """By its id or, if a memory was made of it or it is a turn of a conversation, by its words."""
    if not is_entry_id(name := typed_id(typed)):
        cited = (line for line in cited_lines(view.vault) if view.may_change(line))
        notes = (note for note in view.vault.notes(Role.JOURNAL) if note.is_of_conversations)
        turns = (entry for note in notes for entry in note.entries if is_a_turn(entry) and view.may_change(entry))
        return matching_entries(view.vault, typed, cited) or matching_entries(view.vault, typed, turns)
    return [entry for entry in view.vault.entries(Role.JOURNAL) if entry.id == name and view.may_change(entry)]


def _namesakes(vault: Snapshot, leaving: list[Entry]) -> list[Entry]:
    """The memories that have the same words and stay, since they stand under another subject or hold more."""
    members = [member for entry in leaving for member in family_of(vault, entry)]

    def is_a_namesake(entry: Entry, member: Entry) -> bool:
        projects = {vault.project_at(entry.path), vault.project_at(member.path)} - {None}
        is_alike = len(projects) < 2 and key_words(entry.text) == key_words(member.text)
        return is_alike and compare(entry.text, member.text) is Comparison.SAME

    staying = (entry for entry in vault.entries(*LIVE) if entry not in members)
    return [entry for entry in staying if any(is_a_namesake(entry, outermost) for outermost in leaving)]


def _departure(vault: Snapshot, entry: Entry) -> _Departure:
    note = vault.note(entry.path)
    if not (record := record_of(vault, entry)):
        whole = with_its_marker(note, entry)
        span = None if vault.layout.role(entry.path) is Role.JOURNAL else (whole.start, whole.end)
        return _Departure(entry, home_of(note, entry), with_definitions(note, source_of(note, whole)), span)
    home = record.label.home
    if entry is record.entries[0]:
        return _Departure(entry, home, record.source, (record.start, record.end))
    start, end = record.span_of(note, entry)
    return _Departure(entry, Home(home.path, entry.kind, home.headings), note.data[start:end], (start, end))


def _removals(vault: Snapshot, departures: list[_Departure]) -> Iterator[Change]:
    by_note: dict[str, list[Span]] = {}
    for departure in departures:
        if departure.span:
            by_note.setdefault(departure.entry.path, []).append(departure.span)
    for path, spans in by_note.items():
        note = vault.note(path)
        if vault.layout.role(path) is Role.ARCHIVE:
            yield Change(path, note.data, in_order(Splice(*span) for span in spans), Care.RECORD)
        else:
            yield edit(note, *removal_of_spans(note, spans), destination=withdrawn_path(vault))


def _scope(vault: Snapshot, departures: list[_Departure]) -> str:
    projects = {vault.project_at(departure.home.path) for departure in departures}
    if None in projects:
        return "vault"
    return "project " + ", ".join(sorted(project.name for project in projects if project))

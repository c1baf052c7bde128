"""Withdraws an entry, reversibly, and reinstates it."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from strata.language.claims import claim_of, covers
from strata.language.words import phrase_key
from strata.markdown.placing import home_of, source_of
from strata.markdown.quoting import plain
from strata.markdown.secrets import redact
from strata.memory.archive import WITHDRAWN, Label, archived, format_record
from strata.memory.ledgers import WITHDRAWALS, Event
from strata.memory.lookup import described, matching_entries, the_one
from strata.memory.withdrawals import withdrawn, withdrawn_path
from strata.model.change import Action, Care, Change, Splice
from strata.model.errors import StrataError
from strata.model.history import Home, Run
from strata.model.note import Entry
from strata.plans import own_notes
from strata.plans.plan import Plan, edit
from strata.plans.restore import put_back, take_out
from strata.vault.layout import LIVE, Role
from strata.vault.snapshot import Snapshot

Allowed = Callable[[Snapshot, Entry], bool]


class Signature(NamedTuple):
    who: str
    when: str
    reason: str = ""


def memories(vault: Snapshot) -> list[Entry]:
    return [*vault.entries(*LIVE), *(entry for record in archived(vault) for entry in record.entries)]


def says_the_same(one: Entry, other: Entry) -> bool:
    """Nothing more and nothing less, as a promoted copy does."""
    mine, theirs = claim_of(one.text), claim_of(other.text)
    return phrase_key(plain(one.text)) == phrase_key(plain(other.text)) or (
        covers(mine, theirs) and covers(theirs, mine)
    )


def forget(plan: Plan, typed: str, name: str, signature: Signature, allowed: Allowed) -> None:
    vault = plan.vault
    entries = _chosen(vault, typed, allowed)
    records, removals = [], []
    for entry in entries:
        home, source, removal = _departure(vault, entry)
        records.append(format_record(Label(home, vault.today, entry.private, name), source))
        removals += [(entry.path, removal)] if removal else []
    changes = [keep_withdrawn(vault, records)]
    for path in dict.fromkeys(path for path, _ in removals):
        change = edit(
            vault.note(path), *(splice for each, splice in removals if each == path), destination=withdrawn_path(vault)
        )
        changes.append(
            Change(path, change.before, change.splices, Care.RECORD)
            if vault.layout.role(path) is Role.ARCHIVE
            else change
        )
    owners = {vault.project_at(_departure(vault, entry)[0].path) for entry in entries}
    scope = "vault" if None in owners else "project " + ", ".join(sorted(owner.name for owner in owners if owner))
    changes.append(note_down(vault, "withdrawn", [name], signature, scope))
    plan.add(changes, [Action("withdrawn", entries[0].path, f"withdrawal {name}", name)])


def reinstate(plan: Plan, name: str, signature: Signature) -> None:
    name = name.strip("` ").lower()
    records = [record for record in withdrawn(plan.vault) if record.label.withdrawal == name]
    if not records:
        raise StrataError(f"No withdrawal {name!r} is in force. {WITHDRAWALS.path(plan.vault)} lists them.")
    vault, changes = plan.vault, []
    for record in records:
        # A journal was never edited, so it needs nothing back.
        if vault.layout.role(record.label.home.path) is not Role.JOURNAL and (
            change := put_back(vault, record.label.home, record.source)
        ):
            changes.append(change)
            vault = vault.after([change])
    changes += [take_out(vault, records), note_down(vault, "reinstated", [name], signature)]
    plan.add(changes, [Action("reinstated", records[0].label.home.path, f"withdrawal {name}", name)])


def note_undo(plan: Plan, undone: Run, signature: Signature) -> None:
    """The record is append-only, so an undo adds to it."""
    for was, now in (("withdrawn", "reinstated"), ("reinstated", "withdrawn")):
        if actions := [action for action in undone.actions if action.kind == was]:
            entered = note_down(plan.vault, now, [action.id for action in actions], signature._replace(reason="undo"))
            plan.add([entered], [Action(now, action.path, action.text, action.id) for action in actions])


def keep_withdrawn(vault: Snapshot, records: Iterable[bytes]) -> Change:
    introduction = (
        "# Withdrawn entries\n\nSearch, context and suggestions skip these. `strata reinstate` brings one back."
    )
    return own_notes.append(vault, withdrawn_path(vault), WITHDRAWN, introduction, b"".join(records), Care.RECORD)


def note_down(vault: Snapshot, what: str, names: list[str], signature: Signature, scope: str = "") -> Change:
    fields = {"scope": scope, "by": signature.who, "at": signature.when, "reason": redact(signature.reason)}
    return own_notes.enter(
        vault, WITHDRAWALS, *(Event(vault.today, what, name, fields) for name in names), care=Care.OUTPUT
    )


def _chosen(vault: Snapshot, typed: str, allowed: Allowed) -> list[Entry]:
    """The entry that was meant, and its copies in other strata. Another project's own copy is its own."""
    visible = [entry for entry in memories(vault) if allowed(vault, entry)]
    found = matching_entries(typed, visible)
    if not found and len(typed.strip()) == 10:
        found = [entry for entry in vault.entries(Role.JOURNAL) if entry.id == typed.strip() and allowed(vault, entry)]
    owners = {owner for entry in found if (owner := vault.project_at(entry.path))}
    is_one = len(owners) < 2 and all(says_the_same(found[0], entry) for entry in found)
    chosen = the_one(typed, found[:1] if is_one else found, described, "entry")
    is_distinct = len(claim_of(chosen.text).words) >= 3
    copies = [
        entry
        for entry in visible
        if entry in found
        or (
            is_distinct
            and says_the_same(chosen, entry)
            and (not owners or vault.project_at(entry.path) in (None, *owners))
        )
    ]
    outermost = [
        entry
        for entry in copies or [chosen]
        if not any(outer in copies for outer in entry.lineage() if outer is not entry)
    ]
    if any(
        not allowed(vault, member)
        for entry in outermost
        if entry in vault.note(entry.path).entries
        for member in vault.note(entry.path).family(entry)
    ):
        raise StrataError("That entry holds another that is not this server's to change.")
    return outermost


def _departure(vault: Snapshot, entry: Entry) -> tuple[Home, bytes, Splice | None]:
    """Where it belongs, its lines, and the splice that takes it from where it is."""
    role, note = vault.layout.role(entry.path), vault.note(entry.path)
    if role is not Role.ARCHIVE:
        return (
            home_of(note, entry),
            source_of(note, entry),
            None if role is Role.JOURNAL else Splice(entry.start, entry.end),
        )
    record = next(record for record in archived(vault) if entry in record.entries)
    if entry is record.entries[0]:
        return record.label.home, record.source, Splice(record.start, record.end)
    start, end = record.span_of(note, entry)
    return (
        Home(record.label.home.path, entry.kind, record.label.home.headings),
        note.data[start:end],
        Splice(start, end),
    )

"""Adds imported entries to the vault: nothing twice, nothing withdrawn, and nothing straight into L1."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from strata.language.words import phrase_key
from strata.markdown.entries import read_note
from strata.markdown.lines import has_a_fence, merged, overlaps
from strata.markdown.secrets import redact
from strata.markdown.suspects import without_labelled_suspects
from strata.memory.visibility import OWNER, View
from strata.model.change import Action, Splice, spliced
from strata.model.note import Entry, Note
from strata.model.wording import counted
from strata.plans.decay import add_to_archive
from strata.plans.import_placing import arrival
from strata.plans.plan import Plan
from strata.plans.withdrawals import Signature, keep_withdrawn, record_events
from strata.portable.untrusted import home_for, path_for, safe_markdown
from strata.records.archive import Label, archived, format_record, withdrawn
from strata.records.exported_entry import ExportedEntry
from strata.records.ledgers import WITHDRAWALS
from strata.vault.layout import LIVE, Role
from strata.vault.snapshot import Snapshot


def import_entries(plan: Plan, entries: list[ExportedEntry], closed: int) -> None:
    """The notes that get them must lack the permission bits in `closed`."""
    _import_withdrawals(plan, [exported for exported in entries if exported.withdrawal])
    vault = plan.vault
    by_note: dict[str, list[ExportedEntry]] = {}
    records = []
    for exported in _new(vault, [exported for exported in entries if not exported.withdrawal]):
        if exported.archived:
            label = Label(home_for(vault, exported), exported.archived, exported.private)
            records.append(format_record(label, safe_markdown(exported).encode()))
        else:
            by_note.setdefault(path_for(vault, exported), []).append(exported)
    for path, arriving in by_note.items():
        change = replace(arrival(plan.vault, path, arriving), closed=closed)
        plan.add([change], [Action("imported", path, counted(len(arriving), "entry"))])
    if records:
        change = add_to_archive(plan.vault, records)
        plan.add([change], [Action("imported", change.path, counted(len(records), "entry"))])


def _import_withdrawals(plan: Plan, entries: list[ExportedEntry]) -> None:
    """One that this vault has heard of, and perhaps reinstated since, is not made again."""
    known = {record.label.withdrawal for record in withdrawn(plan.vault)}
    for event in WITHDRAWALS.events(plan.vault):
        if event.what == "reinstated" and event.fields.get("reason") != "undo":
            known.add(event.id)
    for name, copies in groupby(entries, _withdrawal_id):
        if name not in known:
            _withdraw(plan, name, list(copies))


def _withdrawal_id(exported: ExportedEntry) -> str:
    return re.sub(r"\W", "", exported.withdrawal.get("id", "")) or "imported"


def _withdraw(plan: Plan, name: str, copies: list[ExportedEntry]) -> None:
    vault, given = plan.vault, copies[0].withdrawal
    labels = [Label(home_for(vault, copy), vault.today, copy.private, name, "shared" in given) for copy in copies]
    records = [format_record(label, safe_markdown(copy).encode()) for label, copy in zip(labels, copies, strict=True)]
    when = f"{given.get('day', '')} {given.get('at', '')}".strip()
    signature = Signature(given.get("by", "import"), when, given.get("reason", ""))
    changes = [
        keep_withdrawn(vault, records),
        record_events(vault, "withdrawn", [name], signature, given.get("scope", "")),
    ]
    plan.add(changes, [Action("withdrawn", changes[0].path, f"withdrawal {name}", name)])


def _new(vault: Snapshot, entries: list[ExportedEntry]) -> Iterator[ExportedEntry]:
    """Of a list, only what is new comes, under its parents. A procedure is one piece."""
    present = Counter(_key(vault, entry.path, entry) for entry in vault.entries(*LIVE, Role.JOURNAL))
    for record in archived(vault):
        present.update(_key(vault, record.label.home.path, entry) for entry in record.entries)
    for exported in entries:
        if exported.is_loose_code and _has_its_code(vault, exported):
            continue
        note = read_note(path_for(vault, exported), safe_markdown(exported).encode())
        barred = _withdrawn_in(vault, note, exported)
        wanted: set[Entry] = set()
        # A footnote comes if the entry that brings it does.
        defined = merged(note.definitions.values())
        own = [entry for entry in note.entries if not overlaps(defined, entry.start, entry.end)] or note.entries
        for entry in own:
            # Each entry that the vault has stands for one that arrives, so that repeats come over too.
            key = _key(vault, note.path, entry)
            present[key] -= 1
            if present[key] < 0 and entry not in barred:
                wanted.update(entry.lineage())
        if wanted:
            dropped = barred if exported.place == "procedure" else (set(own) - wanted) | barred
            cuts = [Splice(entry.start, entry.end) for entry in dropped if entry.parent not in dropped]
            yield replace(exported, markdown=spliced(note.data, cuts).decode())


def _has_its_code(vault: Snapshot, exported: ExportedEntry) -> bool:
    code = exported.markdown.partition("\n\n")[2].strip()
    notes = (note for note in vault.notes(*LIVE, Role.JOURNAL) if has_a_fence(note.data))
    as_exported = (without_labelled_suspects(note.data, redact(note.data.decode())) for note in notes)
    return any(code in text.replace("\r\n", "\n") for text in as_exported)


def _withdrawn_in(vault: Snapshot, note: Note, exported: ExportedEntry) -> set[Entry]:
    """With their children."""
    view, is_a_memory = View(vault, OWNER), exported.place not in ("journal", "inbox")
    project = exported.name if exported.place in ("core", "status") else ""
    hidden = (entry for entry in note.entries if not view.shows_words(entry.text, project, is_a_memory=is_a_memory))
    return {member for entry in hidden for member in note.family(entry)}


def _key(vault: Snapshot, path: str, entry: Entry) -> tuple[object, str, str]:
    """The vault has an entry already if it stands anywhere in its project, or in the journals of its day."""
    role = vault.layout.role(path)
    scope: object = None
    if role is Role.JOURNAL:
        scope = vault.layout.day_of(path)
    elif role in (Role.CORE, Role.STATUS):
        scope = path.rpartition("/")[0].casefold() or None
    return scope, entry.block_id, phrase_key(re.sub(r"#private\b|\[\^[^\[\]]+\]", "", entry.text))

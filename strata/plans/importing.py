"""Adds imported entries to the vault: nothing twice, nothing withdrawn, and nothing straight into L1."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

import yaml
from msgspec.structs import replace

from strata.language.words import phrase_key
from strata.markdown import placing
from strata.markdown.entries import read_note
from strata.markdown.lines import has_a_fence, merged, overlaps
from strata.markdown.quoting import as_entry, one_line
from strata.markdown.secrets import redact
from strata.markdown.suspects import without_labelled_suspects
from strata.memory.visibility import OWNER, View
from strata.model.change import Action, Change, Splice, in_order, spliced
from strata.model.home import Home
from strata.model.note import Entry, Form, Note
from strata.model.wording import counted
from strata.plans import arrivals, own_notes
from strata.plans.decay import add_to_archive
from strata.plans.footnotes import apart_from_its_definitions, followed_by
from strata.plans.plan import Plan
from strata.plans.withdrawals import Signature, keep_withdrawn, record_events
from strata.portable.untrusted import home_for, path_for, safe_markdown
from strata.records.archive import Label, archived, format_record, withdrawn
from strata.records.exported_entry import PROPERTIES, ExportedEntry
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


def arrival(vault: Snapshot, path: str, entries: list[ExportedEntry]) -> Change:
    """Under its heading where the note has that; the rest at the end, with the headings that they came under."""
    note, first = own_notes.note_or_new(vault, path), entries[0]
    if not vault.exists(path) and first.place != "memory":
        note = read_note(path, _properties(first) + note.data)
    entries, definitions = (entries, []) if first.place == "procedure" else _apart_from_definitions(note, entries)
    splices, loose = _under_known_parents(note, entries)
    tail: list[str] = []
    written: tuple[tuple[int, str], ...] = ()
    for home, neighbours in groupby(loose, lambda exported: home_for(vault, exported)):
        text = _joined(list(map(safe_markdown, neighbours)), home.kind)
        chain = tuple((level, name) for level, name in home.headings if level > 1)
        has_its_heading = bool(chain) and any(one_line(heading.text) == chain[-1][1] for heading in note.headings)
        belongs_above_the_sections = not chain and len(note.headings) > 1 and not tail and not note.private
        if has_its_heading:
            splices += arrivals.in_a_place_like(note, home, text)
        elif belongs_above_the_sections:
            splices.append(placing.after_title(note, text))
        else:
            new = (heading for depth, heading in enumerate(chain, 1) if written[:depth] != chain[:depth])
            tail += [*(f"{'#' * level} {name}\n" for level, name in new), text]
            written = chain
    if first.place == "procedure" and not vault.exists(path):
        return own_notes.create(path, _properties(first) + "\n".join(tail).encode())
    if tail:
        splices += arrivals.at_the_end(note, "\n".join(tail), "Imported")
    *others, last = in_order(splices) or [Splice(len(note.data), len(note.data))]
    return own_notes.add_to(vault, note, *others, *followed_by(definitions, note, last))


def _apart_from_definitions(note: Note, entries: list[ExportedEntry]) -> tuple[list[ExportedEntry], list[str]]:
    """Each entry brings the footnotes that it cites, and the note gets each of them once."""
    texts, definitions = [], []
    for exported in entries:
        text, own = apart_from_its_definitions(note, safe_markdown(exported))
        texts += [replace(exported, markdown=text)] if text.strip() else []
        definitions += own
    return texts, list(dict.fromkeys(definitions))


def _under_known_parents(note: Note, entries: list[ExportedEntry]) -> tuple[list[Splice], list[ExportedEntry]]:
    """New children go under the item that the note has already. Returns the other entries too."""
    parents = {entry.text: entry for entry in note.entries if entry.kind is Form.ITEM and not entry.parent}
    splices, others = [], []
    for exported in entries:
        arriving = read_note(note.path, safe_markdown(exported).encode())
        has_children = len(arriving.entries) > 1 and arriving.entries[1].parent
        if has_children and (parent := parents.get(arriving.entries[0].text)):
            children = arriving.data[arriving.entries[1].start :].decode()
            splices.append(next(placing.ways_home(note, Home(note.path, Form.ITEM, parent=parent.id), children)))
        else:
            others.append(exported)
    return splices, others


def _joined(texts: list[str], kind: Form) -> str:
    if kind is Form.ITEM:
        return "".join(texts)
    if kind is not Form.ROW:
        return "\n".join(texts)
    # Each row comes under its table's head, which is written once.
    tables = groupby((text.splitlines(keepends=True) for text in texts), lambda lines: lines[:2])
    return "\n".join("".join([*head, *(line for lines in rows for line in lines[2:])]) for head, rows in tables)


def _properties(exported: ExportedEntry) -> bytes:
    properties: dict[str, object] = {}
    for name, values in exported.properties.items():
        if name in PROPERTIES and values:
            properties[name] = list(map(as_entry, values)) if name in ("tags", "aliases") else as_entry(values[0])
    if not properties:
        return b""
    return f"---\n{yaml.safe_dump(properties, allow_unicode=True, sort_keys=False)}---\n".encode()

"""Where in a note imported entries go."""

from itertools import groupby

import yaml
from msgspec.structs import replace

from strata.markdown import placing
from strata.markdown.entries import read_note
from strata.markdown.quoting import as_entry, one_line
from strata.model.change import Change, Splice, in_order
from strata.model.home import Home
from strata.model.note import Form, Note
from strata.plans import arrivals, own_notes
from strata.plans.footnotes import apart_from_its_definitions, followed_by
from strata.portable.untrusted import home_for, safe_markdown
from strata.records.exported_entry import PROPERTIES, ExportedEntry
from strata.vault.snapshot import Snapshot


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

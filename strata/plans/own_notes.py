"""Changes to the notes that Strata generates, and the making of new notes."""

import json
import posixpath
from collections.abc import Iterable

from msgspec.structs import replace

from strata.markdown.entries import read_note
from strata.memory.filing import LESSONS, PREFERENCES
from strata.model.change import Care, Change, Splice
from strata.model.note import Note
from strata.records.generated_notes import generated_note, require_known_format
from strata.records.ledgers import Event, Ledger
from strata.vault.layout import Role
from strata.vault.modes import closed_in, closed_in_the_memory
from strata.vault.snapshot import Snapshot


def create(path: str, data: bytes, *, header: bytes = b"", care: Care = Care.RECORD) -> Change:
    return Change(path, None, (Splice(len(header), len(header), data),), care, header)


def note_or_new(vault: Snapshot, path: str, *, about: str = "") -> Note:
    """A user's note or, if there is none yet, one with only a title and the properties that its host looks for."""
    if vault.exists(path):
        return vault.note(path)
    name, properties = posixpath.basename(path).removesuffix(".md"), ""
    if vault.layout.kind.is_an_index and vault.layout.role(path) is Role.TOPIC:
        # A JSON string is a YAML one, whatever it holds.
        title, description = (json.dumps(text, ensure_ascii=False) for text in (name, about or name))
        kind = "feedback" if name in (PREFERENCES[0], LESSONS[0]) else "project"
        properties = f"---\nname: {title}\ndescription: {description}\ntype: {kind}\n---\n\n"
    return read_note(path, f"{properties}# {name[:1].upper()}{name[1:]}\n".encode())


def add_to(vault: Snapshot, note: Note, *splices: Splice, sources: Iterable[str] = ()) -> Change:
    """An addition to what `note_or_new` gave, of text from these notes."""
    closed = closed_in(vault, sources)
    if vault.exists(note.path):
        return Change(note.path, note.data, splices, closed=closed)
    return Change(note.path, None, splices, Care.RECORD, note.data, closed=closed)


def rewrite(vault: Snapshot, wanted: str, kind: str, text: str) -> Change:
    """A generated note, whole. It never takes the place of a user's, or of one of another kind."""
    path, closed = vault.own_path(wanted, kind), closed_in_the_memory(vault)
    if not vault.exists(path):
        return replace(create(path, text.encode(), care=Care.OUTPUT), closed=closed)
    note = vault.note(path)
    require_known_format(note)
    return Change(path, note.data, (Splice(0, len(note.data), text.encode()),), Care.OUTPUT, closed=closed)


def append(vault: Snapshot, wanted: str, kind: str, introduction: str, data: bytes, care: Care) -> Change:
    """More at the end of a generated note, which is begun if need be."""
    path, closed = vault.own_path(wanted, kind), closed_in_the_memory(vault)
    if not vault.exists(path):
        gap = b"" if data.startswith(b"\n") else b"\n"
        return replace(
            create(path, data, header=generated_note(kind, introduction).encode() + gap, care=care), closed=closed
        )
    note = vault.note(path)
    require_known_format(note)
    end = len(note.data)
    gap = b"" if note.data.endswith(b"\n") else b"\n"
    return Change(path, note.data, (Splice(end, end, gap + data),), care, closed=closed)


def enter(vault: Snapshot, ledger: Ledger, *events: Event, care: Care = Care.RECORD) -> Change:
    """Adds the events to a ledger."""
    lines = "".join(map(str, events)).encode()
    return append(vault, ledger.path(vault), ledger.kind, ledger.introduction, lines, care)


def delete(vault: Snapshot, path: str, care: Care) -> Change:
    data = vault.note(path).data
    return Change(path, data, (Splice(0, len(data)),), care, delete=True)

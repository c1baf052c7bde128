"""Writes a statement into a memory note, with links to its sources and, where it can decay, a tag."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from strata.markdown.definitions import with_definitions_inline
from strata.markdown.entries import read_note
from strata.markdown.parts import Part
from strata.markdown.quoting import as_entry, wikilink
from strata.markdown.tags import last_used_tag
from strata.memory.filing import is_to_be_tagged
from strata.model.change import Change, Splice, spliced
from strata.model.note import Entry, Kind, Note
from strata.plans import arrivals, own_notes
from strata.plans.relinking import relinked
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_MARKER = re.compile(r"[ \t]*(?:[-*+]|\d+[.)]) ")


def under_a_heading(vault: Snapshot, note: Note, sections: Sequence[str], text: str, sources: Sequence[str]) -> Change:
    """The first source is the note that its words come from."""
    return _written(
        vault, note, _item(vault, note, text, sources), lambda item: arrivals.under_a_heading(note, sections, item)
    )


def in_place_of(vault: Snapshot, gone: Part, text: str, sources: Sequence[str], task: str = "") -> Change:
    note, home = vault.note(gone.note.path), gone.home()
    is_an_item = home.kind is Kind.ITEM and gone.entry and not gone.entry.quoted
    marker = _MARKER.match(gone.note.bytes_of(gone.entry).decode()) if gone.entry and is_an_item else None
    box = f"[{task}] " if task else ""
    item = (marker[0] if marker else "- ") + box + _item(vault, note, text, sources).removeprefix("- ")
    place = replace(home, kind=Kind.ITEM)
    arrive = partial(arrivals.back_home, note, place, private=False)
    # A lasting fact must not start to decay by being corrected.
    could_decay = any(entry.last_used for entry in gone.entries)
    return _written(vault, note, item, arrive) if could_decay else own_notes.add_to(vault, note, *arrive(item))


def _item(vault: Snapshot, note: Note, text: str, sources: Sequence[str]) -> str:
    if not sources:
        return f"- {as_entry(text)}"
    links = []
    for path in sorted(set(sources)):
        # In L1, a link to `project-core` would not say which project's.
        project = vault.project_at(path) if vault.layout.role(note.path) is Role.MEMORY else None
        links.append(wikilink(path, label=project.name if project else ""))
    words = as_entry(with_definitions_inline(vault.note(sources[0]), text))
    item = relinked(vault, f"- {words}", sources[0], note.path)
    return f"{item} ({'sources' if len(links) > 1 else 'source'}: {', '.join(links)})"


def _written(vault: Snapshot, note: Note, item: str, arrive: Callable[[str], list[Splice]]) -> Change:
    splices = arrive(item)
    if is_to_be_tagged(vault, _written_by(note, splices[0])):
        splices = arrive(f"{item} {last_used_tag(vault.today)}")
    return own_notes.add_to(vault, note, *splices)


def _written_by(note: Note, splice: Splice) -> Entry:
    after = read_note(note.path, spliced(note.data, [splice]))
    return next(entry for entry in after.entries if entry.start >= splice.start)

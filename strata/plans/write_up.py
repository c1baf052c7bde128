"""Writes a statement into a memory note, with links to its sources."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from strata.markdown.definitions import with_definitions_inline
from strata.markdown.parts import Part
from strata.markdown.quoting import as_entry, wikilink
from strata.markdown.tags import last_used_tag
from strata.memory.filing import MILESTONES
from strata.model.change import Change
from strata.model.note import Form, Note
from strata.plans import arrivals, own_notes
from strata.plans.relinking import relinked
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_MARKER = re.compile(r"[ \t]*(?:[-*+]|\d+[.)]) ")


def under_a_heading(vault: Snapshot, note: Note, sections: Sequence[str], text: str, sources: Sequence[str]) -> Change:
    """The first source is the note that its words come from. Progress in a status note is tagged, and so can decay."""
    item = _item(vault, note, text, sources)
    if sections == MILESTONES and vault.layout.role(note.path) is Role.STATUS:
        item += f" {last_used_tag(vault.today)}"
    return own_notes.add_to(vault, note, *arrivals.under_a_heading(note, sections, item), sources=sources[:1])


def in_place_of(vault: Snapshot, gone: Part, text: str, sources: Sequence[str], task: str = "") -> Change:
    """Where this part stood, and with its list marker."""
    note, home = vault.note(gone.note.path), gone.home()
    is_an_item = home.kind is Form.ITEM and gone.entry and not gone.entry.quoted
    marker = _MARKER.match(gone.note.bytes_of(gone.entry).decode()) if gone.entry and is_an_item else None
    box = f"[{task}] " if task else ""
    item = (marker[0] if marker else "- ") + box + _item(vault, note, text, sources).removeprefix("- ")
    splices = arrivals.back_home(note, replace(home, kind=Form.ITEM), item, private=False)
    return own_notes.add_to(vault, note, *splices, sources=sources)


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

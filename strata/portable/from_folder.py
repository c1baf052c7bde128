"""Another agent's memory folder as entries: a workspace, Claude Code's or Hermes's, or a Cline memory bank."""

import posixpath
from collections.abc import Iterator

from msgspec.structs import replace

from strata.markdown.secrets import redact
from strata.memory.listing import topics_listed_by
from strata.memory.visibility import View
from strata.model.home import Home
from strata.model.note import Entry, Kind, Note
from strata.portable.to_pam import Exporter
from strata.records.exported_entry import ExportedEntry, PlaceKind
from strata.vault.layout import IS_A_COPY, LIVE, Role
from strata.vault.snapshot import Snapshot

MEMORY_BANK = "memory-bank"

_OF_A_MEMORY_BANK: dict[str, PlaceKind] = {
    "projectbrief.md": "core",
    "productcontext.md": "core",
    "systempatterns.md": "core",
    "techcontext.md": "core",
    "activecontext.md": "status",
    "progress.md": "status",
}


def is_a_memory_bank(vault: Snapshot) -> bool:
    return not vault.layout.kind.has_memory and any(map(vault.layout.has, _OF_A_MEMORY_BANK))


def entries_in(view: View, exporter: Exporter) -> Iterator[ExportedEntry]:
    """The lines of an index say nothing without its files, and are left out."""
    vault = view.vault
    for note in notes_of(vault):
        own = [(entry.start, one) for entry, one in exporter.outermost(note) if not topics_listed_by(vault, entry)]
        for _, exported in sorted([*own, *_loose_code(view, exporter, note)], key=lambda pair: pair[0]):
            yield _placed(vault, note, exported)


def notes_of(vault: Snapshot) -> list[Note]:
    """A workspace also has code and its docs. Of its other notes, only USER.md and those among the journals count."""

    def is_memory(path: str) -> bool:
        is_with_the_journals = path.startswith(f"{vault.layout.paths.journal}/") and not IS_A_COPY.search(path)
        return is_a_memory_bank(vault) or is_with_the_journals or path.lower() == "user.md"

    others = [
        vault.note(path) for path in vault.paths_of(Role.OTHER) if path.lower().endswith(".md") and is_memory(path)
    ]
    if is_a_memory_bank(vault):
        order = list(_OF_A_MEMORY_BANK)
        others.sort(key=lambda note: order.index(note.path.lower()) if note.path.lower() in order else len(order))
    return [*vault.notes(*LIVE, Role.JOURNAL), *(note for note in others if not note.outline.generated)]


def _loose_code(view: View, exporter: Exporter, note: Note) -> Iterator[tuple[int, ExportedEntry]]:
    """Code straight under a heading gets a line to introduce it, since only an entry can travel."""
    for aside in filter(view.shows, view.vault.read(note.path, with_asides=True).asides):
        code = redact(note.data[aside.start : aside.end].decode()).replace("\r\n", "\n").strip()
        if code.startswith(("```", "~~~")):
            exported = exporter.exported(_home_of(aside), f"{aside.section or 'Code'}:\n\n{code}\n")
            yield aside.start, replace(exported, private=aside.private)


def _home_of(aside: Entry) -> Home:
    return Home(aside.path, Kind.PARAGRAPH, tuple((heading.level, heading.text) for heading in aside.headings))


def _placed(vault: Snapshot, note: Note, exported: ExportedEntry) -> ExportedEntry:
    name = posixpath.basename(note.path)[: -len(".md")]
    if is_a_memory_bank(vault) and (place := _OF_A_MEMORY_BANK.get(note.path.lower())):
        project = vault.root.parent.name if vault.root.name == MEMORY_BANK else vault.root.name
        # Several files become one note, so each one's title becomes a section.
        titled = (
            exported.headings
            if exported.headings[:1] and exported.headings[0][0] == 1
            else ((1, name), *exported.headings)
        )
        return replace(exported, place=place, name=project, headings=tuple((level + 1, text) for level, text in titled))
    if name.lower() == "user":
        return replace(exported, place="topic", name="User")
    # A procedure travels as one piece, and these come entry by entry.
    return replace(exported, place="topic") if exported.place == "procedure" else exported

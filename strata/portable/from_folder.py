"""Another agent's memory folder as entries: a workspace, Claude Code's or Hermes's, or a Cline memory bank."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from msgspec.structs import replace

from strata.language.key_words import key_words
from strata.markdown.lines import DIVIDER, overlaps
from strata.markdown.parts import Part, parts_of
from strata.markdown.quoting import as_entry
from strata.memory.index_lines import topic_listed_by
from strata.memory.visibility import View, listed_as_private
from strata.model.note import Form, Note, name_of_note
from strata.portable.to_pam import Exporter
from strata.records.exported_entry import ExportedEntry, PlaceKind
from strata.vault.layout import IS_A_COPY, LIVE, Role
from strata.vault.snapshot import Snapshot

MEMORY_BANK = "memory-bank"

_FEWEST_WORDS_OF_A_FACT = 3
_LINK_TO_A_FILE = re.compile(r"\]\((?:\./)?(\w+\.md)(?:#[^()]*)?\)")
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
        own = [(entry.start, one) for entry, one in exporter.outermost(note) if not topic_listed_by(vault, entry)]
        for _, exported in sorted([*own, *_bare_headings(view, exporter, note)], key=lambda pair: pair[0]):
            is_private = exported.private or note.path in listed_as_private(vault)
            yield _placed(vault, note, replace(exported, private=is_private))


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
    notes = [*vault.notes(*LIVE, Role.JOURNAL), *others]
    return [note for note in notes if not note.outline.generated and not note.is_of_conversations]


def _bare_headings(view: View, exporter: Exporter, note: Note) -> Iterator[tuple[int, ExportedEntry]]:
    """`## Status: shipped to 40 users` has nothing under it, and is the fact itself. So is `# of workers is 4`."""
    for part in parts_of(note).walk():
        says_something = part.heading and len(key_words(part.text)) >= _FEWEST_WORDS_OF_A_FACT
        is_bare = not part.children or (note.is_to_be_divided and _is_alone_between_dividers(part))
        if says_something and is_bare and not note.holds_a_secret(*part.span) and view.shows_words(part.text):
            exported = exporter.exported(replace(part.home(), kind=Form.ITEM), f"- {as_entry(part.text)}\n")
            yield part.start, replace(exported, private=overlaps(note.private, part.start, part.start + 1))


def _is_alone_between_dividers(part: Part) -> bool:
    return part.source().partition(b"\n")[2].lstrip().startswith(DIVIDER)


def _placed(vault: Snapshot, note: Note, exported: ExportedEntry) -> ExportedEntry:
    name = name_of_note(note.path)
    if is_a_memory_bank(vault):
        return _from_a_memory_bank(vault, name, exported)
    if name.lower() == "user":
        return replace(exported, place="topic", name="User")
    if exported.place == "journal" and exported.headings and len(key_words(exported.headings[0][1])) > 1:
        return _with_its_title_as_a_section(exported, "")
    # A procedure travels as one piece, and these come entry by entry.
    return replace(exported, place="topic") if exported.place == "procedure" else exported


def _from_a_memory_bank(vault: Snapshot, name: str, exported: ExportedEntry) -> ExportedEntry:
    """Its files become two notes, and links follow them there."""
    project = vault.root.parent.name if vault.root.name == MEMORY_BANK else vault.root.name
    notes = {"core": vault.settings.core_names[0], "status": vault.settings.status_names[0]}

    def merged_into(link: re.Match[str]) -> str:
        place = _OF_A_MEMORY_BANK.get(link[1].lower())
        return f"]({quote(project)}/{notes[place]})" if place else link[0]

    exported = replace(exported, markdown=_LINK_TO_A_FILE.sub(merged_into, exported.markdown))
    if place := _OF_A_MEMORY_BANK.get(f"{name.lower()}.md"):
        return replace(_with_its_title_as_a_section(exported, name), place=place, name=project)
    return exported


def _with_its_title_as_a_section(exported: ExportedEntry, or_else: str) -> ExportedEntry:
    """The note that it arrives in has a title of its own."""
    headings = exported.headings
    if not any(level == 1 for level, _ in headings):
        if not or_else:
            return exported
        headings = ((1, or_else), *headings)
    return replace(exported, headings=tuple((level + 1, text) for level, text in headings))

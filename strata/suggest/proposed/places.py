"""Where a model's words go: the note and the section that it names, or else those that Strata chooses."""

import re

from strata.markdown.quoting import plain
from strata.memory.filing import FACTS, Destination, safe_name, takes_entries, topic_path
from strata.memory.projects import project_called, project_named, project_of
from strata.model.errors import DroppedError
from strata.model.note import name_of_note
from strata.model.statement import Kind
from strata.records.proposal import Proposal
from strata.statements.kinds import kind_of
from strata.suggest.judgement import destinations_of
from strata.suggest.proposed.quotations import Quotation
from strata.suggest.proposed.wording import checked_heading
from strata.vault.layout import STRATA, Role
from strata.vault.snapshot import Snapshot

MEMORY = "MEMORY"
WRITABLE = (*STRATA, Role.TOPIC)

_OF_A_PROJECT = re.compile(r"([^/]+)/(?:(?:project-)?(core)|(?:dev-)?status)", re.IGNORECASE)
_NO_NOTE = "its `note` is none of MEMORY, NAME/core, NAME/status and a topic's name"


def name_of_page(vault: Snapshot, path: str) -> str:
    """What a model calls this note."""
    role, project = vault.layout.role(path), vault.project_at(path)
    if project and role in (Role.CORE, Role.STATUS):
        return f"{project.name}/{'core' if role is Role.CORE else 'status'}"
    return MEMORY if path == vault.layout.paths.memory else name_of_note(path)


def note_called(vault: Snapshot, typed: str) -> str:
    """The path of the memory note with this name or path. It need not be there yet."""
    name = re.sub(r"(?i)\.md$", "", typed.strip().strip("[]"))
    for path in vault.paths_of(*WRITABLE):
        if name.casefold() in (path[:-3].casefold(), name_of_page(vault, path).casefold()):
            return _if_it_takes_entries(vault, path)
    if name.upper() == MEMORY:
        path = vault.layout.paths.memory
    elif found := _OF_A_PROJECT.fullmatch(name):
        path = _note_of_a_project(vault, found[1].strip(), is_the_core=bool(found[2]))
    elif re.search(r"[/\\]|^\.", name) or not re.search(r"\w", name):
        raise DroppedError(_NO_NOTE)
    else:
        path = topic_path(vault, name)
    if vault.layout.role(path) not in WRITABLE or vault.is_ignored(path):
        raise DroppedError(_NO_NOTE)
    return _if_it_takes_entries(vault, path)


def _note_of_a_project(vault: Snapshot, name: str, *, is_the_core: bool) -> str:
    project = project_called(vault, name)
    names = vault.settings.core_names if is_the_core else vault.settings.status_names
    if project and (path := project.core if is_the_core else project.status):
        return path
    if not names or not re.match(r"\w", name):
        raise DroppedError(_NO_NOTE)
    folder = project.folder if project else f"{vault.layout.paths.projects}/{safe_name(name)}"
    return vault.layout.spelled(f"{folder}/{names[0]}".lstrip("/"))


def _if_it_takes_entries(vault: Snapshot, path: str) -> str:
    if not takes_entries(vault, path) or (vault.exists(path) and vault.note(path).outline.generated):
        raise DroppedError("its `note` cannot be written to: choose another name")
    return path


def place_named(vault: Snapshot, proposal: Proposal, was_in: str, section: str) -> Destination:
    """The proposal's note and section or, where it names none, these."""
    path = note_called(vault, proposal.note) if proposal.note else was_in
    section = checked_heading(vault, path, proposal.section) if proposal.section else section
    if proposal.action == "add" and vault.layout.kind.is_an_index and path == vault.layout.paths.memory:
        # Its host keeps only a list of notes there.
        return Destination(note_called(vault, safe_name(plain(section or FACTS[-1]))), ())
    if vault.layout.kind.is_an_index and path == vault.layout.paths.memory != was_in:
        raise DroppedError("MEMORY only lists the notes here: name one of those")
    return Destination(path, (section,) if section else ())


def place_of_an_addition(vault: Snapshot, proposal: Proposal, text: str, quotation: Quotation) -> Destination:
    passage = quotation.passage
    if proposal.note:
        return place_named(vault, proposal, "", "")
    project = project_named(vault, proposal.project) or project_of(vault, passage.entry) or project_named(vault, text)
    kind = Kind.FACT if quotation.is_from_outside else kind_of(passage, names_a_project=bool(project))
    _, best = destinations_of(vault, passage, kind, project)[0]
    layout = vault.layout
    if not project and not proposal.is_doubtful and layout.kind.has_memory and not layout.kind.is_an_index:
        best = Destination(layout.paths.memory, best.sections)
    return place_named(vault, proposal, best.path, "") if proposal.section else best

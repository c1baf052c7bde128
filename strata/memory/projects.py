"""Which project an entry is about."""

import re
from collections.abc import Callable
from functools import cache

from strata.markdown.quoting import plain
from strata.model.note import Entry
from strata.records.archive import record_of
from strata.records.conversations import conversation_in, folder_in
from strata.vault.layout import Role
from strata.vault.snapshot import Project, Snapshot, remembered


def owner_of(vault: Snapshot, entry: Entry) -> str:
    """The project to which an entry is limited, or nothing. All of L1 is every project's."""
    role = vault.layout.role(entry.path)
    if role is Role.MEMORY or not vault.projects:
        return ""
    if record := record_of(vault, entry):
        project = vault.project_at(record.label.home.path)
    elif role.is_live or role is Role.JOURNAL:
        project = project_of(vault, entry)
    else:
        project = vault.project_at(entry.path)
    return project.name if project else ""


def project_of(vault: Snapshot, entry: Entry) -> Project | None:
    """The one whose folder holds it; else the one that it, a parent, a heading or its note names or links to."""
    if owner := vault.project_at(entry.path):
        return owner
    if not vault.projects:
        return None
    if vault.note(entry.path).is_of_conversations and entry.headings and (folder := folder_in(entry.headings[-1].text)):
        return project_named(vault, plain(folder))
    clues = [
        entry.fields.get("project", ""),
        *(outer.text for outer in entry.lineage()),
        *(heading.text for heading in reversed(entry.headings) if not conversation_in(heading.text)),
        vault.note(entry.path).value("project"),
        entry.path.rpartition("/")[2],
    ]
    return next(filter(None, (project_named(vault, clue) for clue in clues)), None)


def project_named(vault: Snapshot, text: str) -> Project | None:
    """The first project that the text names. A link to a project's note spells its folder, and so names it."""
    return _finder(vault)(text) if text else None


def project_called(vault: Snapshot, name: str) -> Project | None:
    """The project of which this is the name or an alias, and no more."""
    key = name.strip("* ").casefold()
    return next((project for project in vault.projects if project.name.casefold() == key), vault.aliases.get(key))


def without_its_project(vault: Snapshot, text: str, path: str) -> str:
    """The text for this note, which needs no label that names the note's own project."""
    label, colon, rest = text.partition(": ")
    project = vault.project_at(path) if colon else None
    return rest if project and project == project_called(vault, label) else text


def projects_named(vault: Snapshot, text: str) -> set[Project]:
    projects, names = _names(vault)
    return {projects[found.lastindex - 1] for found in names.finditer(text.lower()) if found.lastindex}


@remembered
def _finder(vault: Snapshot) -> Callable[[str], Project | None]:
    projects, names = _names(vault)

    @cache
    def find(text: str) -> Project | None:
        found = names.search(text.lower()) if projects else None
        return projects[found.lastindex - 1] if found and found.lastindex else None

    return find


@remembered
def _names(vault: Snapshot) -> tuple[list[Project], re.Pattern[str]]:
    """Each name is one group of the expression."""
    named = {project.name: project for project in reversed(vault.projects)} | vault.aliases
    names = sorted(named, key=len, reverse=True)
    projects = [named[name] for name in names]
    spellings = ["[-_ ]?".join(map(re.escape, re.split(r"[-_ ]+", name.lower()))) for name in names]
    either = "|".join(f"({spelling})" for spelling in spellings)
    # Chinese has no spaces, so only a Latin letter or a digit can run on into a name.
    return projects, re.compile(rf"(?:(?<![a-z0-9])|(?![a-z0-9]))(?:{either})(?:(?![a-z0-9])|(?<![a-z0-9]))")

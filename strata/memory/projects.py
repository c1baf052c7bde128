"""Which project an entry is about."""

import re

from strata.language.words import CJK_RUN
from strata.model.note import Entry
from strata.vault.snapshot import Project, Snapshot, remembered


def project_of(vault: Snapshot, entry: Entry) -> Project | None:
    """The one whose folder holds it; else the one that it, a parent, a heading or its note names or links to."""
    if owner := vault.project_at(entry.path):
        return owner
    if not vault.projects:
        return None
    clues = [
        entry.fields.get("project", ""),
        *(outer.text for outer in entry.lineage()),
        *(heading.text for heading in reversed(entry.headings)),
        vault.note(entry.path).value("project"),
        entry.path.rpartition("/")[2],
    ]
    return next(filter(None, (project_named(vault, clue) for clue in clues)), None)


def project_named(vault: Snapshot, text: str) -> Project | None:
    """The first project that the text names. A link to a project's note spells its folder, and so names it."""
    names, projects = _names(vault)
    found = names.search(text) if projects else None
    return projects[int(found.lastgroup[1:])] if found and found.lastgroup else None


@remembered
def _names(vault: Snapshot) -> tuple[re.Pattern[str], list[Project]]:
    projects = sorted(vault.projects, key=lambda project: -len(project.name))
    patterns = []
    for number, project in enumerate(projects):
        name = "[-_ ]?".join(map(re.escape, re.split(r"[-_ ]+", project.name)))
        whole = name if CJK_RUN.search(name) else rf"(?<![a-z0-9]){name}(?![a-z0-9])"
        patterns.append(f"(?P<p{number}>{whole})")
    return re.compile("|".join(patterns), re.IGNORECASE), projects

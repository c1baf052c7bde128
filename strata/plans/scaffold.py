"""Lays down the vault template, adopts an existing vault, and adds a project. It never overwrites."""

import os
import re

from msgspec.structs import astuple

from strata.markdown.quoting import wikilink
from strata.model.change import Action, Care, Change
from strata.model.errors import StrataError
from strata.plans import own_notes
from strata.plans.plan import Plan
from strata.records.settings_file import SETTINGS_FILE
from strata.vault.layouts import TEMPLATE
from strata.vault.shipped import shipped
from strata.vault.snapshot import Project, Snapshot

_PROJECT_NAME = re.compile(r"\w(?:[\w .+&'()-]{0,78}[\w+)])?")


def lay_down(plan: Plan, *, whole: bool, autopilot: bool) -> None:
    """The whole template, or only what a vault with a layout of its own needs."""
    vault, template = plan.vault, shipped("vault-template")
    files = {
        file.relative_to(template).as_posix(): file.read_bytes()
        for file in sorted(template.rglob("*"))
        if file.is_file()
    }
    kind, inbox = vault.layout.kind, TEMPLATE.paths.inbox
    if autopilot:
        files[SETTINGS_FILE] = files[SETTINGS_FILE].replace(b"# autopilot: false", b"autopilot: true")
    if not whole:
        settings = files[SETTINGS_FILE]
        if kind.has_memory:
            # Named, so that a deleted MEMORY.md is noticed, and not taken for another kind of vault.
            settings = settings.replace(b"# layout: auto", f"layout: {kind.name}".encode())
        files = {SETTINGS_FILE: settings, inbox: files[inbox]}
    # From each of the template's paths to this vault's own.
    moved = {}
    if not whole or kind is TEMPLATE:
        moved = dict(zip(astuple(TEMPLATE.paths), astuple(vault.layout.paths), strict=True))
    for name, data in files.items():
        path = vault.layout.spelled(moved.get(name, name))
        if not os.path.lexists(vault.root / path):
            plan.add([own_notes.create(path, data, care=Care.OUTPUT)], [Action("created", path, "")])


def add_project(plan: Plan, name: str) -> None:
    if not _PROJECT_NAME.fullmatch(name):
        raise StrataError(f"{name!r} cannot name a project. Use up to 80 letters, digits, spaces and hyphens.")
    if not plan.vault.settings.core_names or not plan.vault.settings.status_names:
        raise StrataError("strata.yaml: `core_names` and `status_names` each need a name.")
    if not (changes := missing_notes_of(plan.vault, name)):
        project = plan.vault.project(name)
        raise StrataError(f"The project {project.name} is already there, in {project.folder}.")
    plan.add(changes, [Action("created", change.path, "") for change in changes])


def missing_notes_of(vault: Snapshot, name: str) -> list[Change]:
    """Makes whichever of the project's two notes is not there."""
    folder = vault.layout.spelled(f"{vault.layout.paths.projects}/{name}")
    known = (project for project in vault.projects if project.name.casefold() == name.casefold())
    project = next(known, Project(name, folder, None, None))
    core = project.core or os.path.join(project.folder, vault.settings.core_names[0])
    status = project.status or os.path.join(project.folder, vault.settings.status_names[0])
    changes = []
    for path, template in ((core, "project-core.md"), (status, "dev-status.md")):
        if not vault.exists(path):
            text = _template(vault, template)
            text = text.replace("[[dev-status]]", wikilink(status)).replace("[[project-core]]", wikilink(core))
            text = re.sub(r"\{\{(?:project|title)\}\}", name, text)
            text = re.sub(r"\{\{date(?::[^}]*)?\}\}", str(vault.today), text)
            changes.append(own_notes.create(path, text.encode()))
    return changes


def _template(vault: Snapshot, name: str) -> str:
    """The vault's own template, so that users can change it, or else the one that Strata ships."""
    own = vault.layout.spelled(f"{vault.layout.paths.templates}/{name}")
    if vault.exists(own) and vault.note(own).is_intact:
        return vault.note(own).data.decode()
    return (shipped("vault-template") / "templates" / name).read_text(encoding="utf-8")

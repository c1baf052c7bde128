"""The turns of a project's life: it is renamed or moved, it rests, and it is taken up again."""

import json
import posixpath
import re
from collections.abc import Iterator
from datetime import date

from strata.language.key_words import key_words
from strata.links.resolver import resolver_of
from strata.markdown.quoting import inert
from strata.markdown.retargeting import retargeted
from strata.memory.facts import field_date
from strata.memory.freshness import DONE, last_updated
from strata.memory.sightings import text_digest
from strata.memory.sources import receipt_of_its_words
from strata.model.change import Action, Care, Change, Splice
from strata.model.note import Entry
from strata.plans import own_notes
from strata.plans.plan import Plan, edit
from strata.plans.properties import updated_today, with_property
from strata.plans.scaffold import missing_notes_of
from strata.records.following import Following
from strata.records.history import history_of
from strata.records.receipts import SOURCES, receipt_for, receipts
from strata.suggest.offers import FINISH, offers
from strata.vault.layout import LIVE, Role
from strata.vault.snapshot import Project, Snapshot
from strata.work.life import last_day_of

_QUIET_JOURNALS = 5
"""After so many days' journals with no word of it, a project that was said to be finished is."""


def with_status(vault: Snapshot, path: str, status: str) -> list[Change]:
    """Sets a project's `status`, wherever its two notes give one, and the day since which that holds."""
    project = vault.project_at(path)
    others = (other for other in (project.core, project.status) if other and other != path) if project else ()
    paths = [path, *(other for other in others if "status" in vault.note(other).properties)]
    changes = [with_property(vault.note(path), "status", status) for path in paths]
    return changes if status != DONE else [*changes, updated_today(vault.after(changes), path)]


def new_project(vault: Snapshot, name: str) -> list[Change]:
    """Its two notes. Nobody has told its journals in them, so the status follows those from their start."""
    notes = missing_notes_of(vault, name)
    following = Following(vault.today, notes[-1].path, date.min) if notes else None
    return [*notes, own_notes.enter(vault, SOURCES, following.as_event())] if following else []


def close_finished_projects(plan: Plan) -> None:
    for offer in (offer for offer in offers(plan.vault) if offer.kind == FINISH):
        vault, project = plan.vault, plan.vault.project_at(offer.destination)
        last_day = last_day_of(vault, project) if project else None
        quiet = sum(day > (last_day or vault.today) for day in vault.journals)
        if quiet >= _QUIET_JOURNALS and offer.id not in history_of(vault).spared and plan.may_edit([offer.destination]):
            with plan.reporting_refusals():
                action = Action("finished", offer.destination, "its journals say so", offer.id)
                plan.attempt(with_status(vault, offer.destination, DONE), [action])


def date_the_cores(plan: Plan) -> None:
    """A core that has got a decision or a fact since its `updated` is not stale."""
    for path in filter(None, (project.core for project in plan.vault.projects)):
        vault, updated = plan.vault, last_updated(plan.vault, path).day
        days = (
            receipt.day if (receipt := receipt_for(vault, entry.id)) else field_date(entry, "recorded")
            for entry in vault.note(path).entries
        )
        if any(updated < day <= vault.today for day in days if day) and plan.may_edit([path]):
            with plan.reporting_refusals():
                plan.attempt([updated_today(vault, path)], [Action("dated", path, "it is up to date")])


def follow_renames(plan: Plan) -> None:
    """A project's old name becomes an alias, by which its journals and its archive are still its own."""
    for old_name, project in _renamed(plan.vault):
        if project.core and plan.may_edit([project.core]):
            core = plan.vault.note(project.core)
            key = "alias" if "alias" in core.properties and "aliases" not in core.properties else "aliases"
            names = list(dict.fromkeys([*core.outline.aliases, old_name]))
            with plan.reporting_refusals():
                change = with_property(core, key, json.dumps(names, ensure_ascii=False))
                plan.attempt([change], [Action("renamed", core.path, f"it is also known as {old_name}")])
        is_an_alias = project.core and old_name in plan.vault.note(project.core).outline.aliases
        for path in (path for path in (project.core, project.status) if path and is_an_alias and plan.may_edit([path])):
            with plan.reporting_refusals():
                plan.attempt(_retitled(plan.vault, path, old_name, project.name))
    _mend_links(plan)
    _renew_receipts(plan)


def _retitled(vault: Snapshot, path: str, old_name: str, name: str) -> list[Change]:
    """The title and the `project` property, where they are still as the template made them."""
    note, old = vault.note(path), old_name.encode()
    titles = (head for head in note.headings if head.text in (f"{old_name}: core", f"{old_name}: status"))
    starts = (note.data.find(old, title.start, title.end) for title in titles if title.level == 1)
    splices = tuple(Splice(start, start + len(old), inert(name).encode()) for start in starts if start >= 0)
    changes = [Change(path, note.data, splices, Care.RECORD)] if splices else []
    if note.value("project") == old_name:
        changes.append(with_property(vault.after(changes).note(path), "project", json.dumps(name, ensure_ascii=False)))
    return changes


def _renew_receipts(plan: Plan) -> None:
    """An entry's id is made from its path, so the receipts of a project that has moved are given again."""
    vault, renewed = plan.vault, []
    moved = {
        vault.present_path(path) for path in {receipt.path for receipt in receipts(vault)} if not vault.exists(path)
    }
    for note in map(vault.note, filter(vault.exists, sorted(moved))):
        for entry in (entry for entry in note.entries if not receipt_for(vault, entry.id)):
            if receipt := receipt_of_its_words(vault, entry):
                renewed.append(receipt._replace(id=entry.id, path=entry.path).as_event())
    if renewed:
        plan.attempt([own_notes.enter(vault, SOURCES, *renewed)])


def _renamed(vault: Snapshot) -> Iterator[tuple[str, Project]]:
    """Each name that the last run knew and no project has now, with the new one that has it as an alias, or has most
    of its entries.
    """
    seen = (lifetime.seen for lifetime in history_of(vault).state.lifetimes)
    known: dict[str, set[str]] = {}
    for sighting in (sighting for sighting in seen if vault.layout.role(sighting.path) in (Role.CORE, Role.STATUS)):
        known.setdefault(posixpath.dirname(sighting.path), set()).add(sighting.digest)
    folders = {project.folder for project in vault.projects}
    for folder in (folder for folder in known if folder not in folders):
        name = posixpath.basename(folder)
        if not name or name.casefold() in (project.name.casefold() for project in vault.projects):
            continue
        if heir := vault.aliases.get(name.casefold()):
            yield from [(name, heir)] if heir.folder not in known else []
            continue
        for project in (project for project in vault.projects if project.folder not in known):
            entries = (entry for path in (project.core, project.status) if path for entry in vault.note(path).entries)
            digests = {text_digest(entry.text) for entry in entries if not _is_only_a_link(entry)}
            if digests and 2 * len(digests & known[folder]) > len(digests):
                yield name, project
                break


def _is_only_a_link(entry: Entry) -> bool:
    """True for `See [[project-core]].`, which every project has."""
    return len(key_words(re.sub(r"\[\[.*?\]\]", "", entry.text))) <= 1


def _mend_links(plan: Plan) -> None:
    """Obsidian does this itself, but a folder is often renamed elsewhere. Without the autopilot, only its own notes."""
    vault = plan.vault
    for note in (
        vault.notes(*(LIVE if vault.settings.autopilot else (Role.CORE, Role.STATUS))) if vault.projects else ()
    ):
        splices: list[Splice] = []
        for link in note.outline.links:
            name, mark, fragment = link.target.partition("#")
            path = f"{name.removesuffix('.md')}.md"
            if (
                "/" in name
                and (now := vault.present_path(path)) != path
                and not resolver_of(vault).file(name, note.path)
            ):
                target = now if name.endswith(".md") else now.removesuffix(".md")
                splices += filter(None, [retargeted(note, link, f"{target}{mark}{fragment}")])
        if splices:
            plan.attempt(
                [edit(note, *splices)], [Action("repaired", note.path, "the links to a project that has moved")]
            )

"""Where a capture is filed: with the entry that it replaces, or else by its kind and its project."""

from typing import NamedTuple

from strata.judge.kinds import holds_for_a_while
from strata.language.days import days_in
from strata.language.signals import Signal
from strata.markdown.quoting import excerpt, plain
from strata.memory.filing import (
    DECISIONS,
    FACTS,
    LESSONS,
    NOTES,
    PREFERENCES,
    STEPS,
    note_for,
    safe_name,
    takes_entries,
)
from strata.model.note import Entry
from strata.vault.layout import STRATA, Role
from strata.vault.snapshot import Project, Snapshot

_ENDS_WITHIN_A_MONTH = Signal("ends_within_a_month")
_SECTIONS = {"preference": PREFERENCES, "decision": DECISIONS, "lesson": LESSONS}
_LONGEST_NAME = 60


class Home(NamedTuple):
    path: str
    sections: tuple[str, ...]


def home_for(vault: Snapshot, capture: Entry, project: Project | None) -> Home:
    """A public entry passes a private note by."""
    kind = capture.fields.get("kind", "")
    for home in filter(None, [_of_the_replaced(vault, capture), _by_kind(vault, capture, kind, project)]):
        if takes_entries(vault, home.path, private=capture.private):
            return home
    if sections := _SECTIONS.get(kind):
        return Home(note_for(vault, capture, project, name=sections[0]), sections)
    return Home(note_for(vault, capture, project), NOTES)


def is_passing(vault: Snapshot, capture: Entry) -> bool:
    """True for a state, and for a rule that ends within weeks and names no day. Only these are tagged to decay."""
    if capture.fields.get("kind") == "state":
        return True
    ends_soon = _is_a_rule_for_a_while(capture) and bool(_ENDS_WITHIN_A_MONTH.search(plain(capture.text)))
    return ends_soon and not days_in(capture.text, vault.today)


def _is_a_rule_for_a_while(capture: Entry) -> bool:
    return capture.fields.get("kind") == "preference" and holds_for_a_while(capture.text)


def replaced_by(vault: Snapshot, capture: Entry) -> Entry | None:
    """The filed entry, even if other captures came between the two."""
    if "replaces" not in capture.fields:
        return None
    waiting = {entry.id: entry.fields.get("replaces", "") for entry in vault.entries(Role.INBOX)}
    name = capture.fields["replaces"]
    while name in waiting:
        name = waiting.pop(name)
    entries = vault.entries(*STRATA, Role.TOPIC, Role.PROCEDURE, Role.FEEDBACK)
    return next((entry for entry in entries if entry.id == name), None)


def _of_the_replaced(vault: Snapshot, capture: Entry) -> Home | None:
    """Unless the capture was given a kind or a project of its own."""
    old = replaced_by(vault, capture)
    if not old or capture.fields.get("kind") in (*_SECTIONS, "procedure"):
        return None
    owner = vault.project_at(old.path)
    if capture.fields.get("project", "") != (owner.name if owner else old.fields.get("project", "")):
        return None
    return Home(old.path, (old.section,) if old.section else NOTES)


def _by_kind(vault: Snapshot, capture: Entry, kind: str, project: Project | None) -> Home | None:
    paths = vault.layout.paths
    if kind == "procedure":
        title = "Private" if capture.private else excerpt(capture.text, _LONGEST_NAME).partition(": ")[0]
        return Home(vault.layout.spelled(f"{paths.procedures}/{safe_name(title)}.md"), STEPS)
    if kind not in _SECTIONS:
        return None
    # Under Preferences it would be pinned for good.
    sections = FACTS if _is_a_rule_for_a_while(capture) else _SECTIONS[kind]
    if project:
        return Home(project.core, sections) if project.core else None
    return Home(paths.memory, sections) if kind != "decision" and vault.layout.kind.has_memory else None

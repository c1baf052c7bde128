"""An entry as the context gives it: with all that it needs to be understood, and nothing that may not be given."""

import re

from strata.markdown.comments import comments
from strata.markdown.lines import blanked
from strata.markdown.placing import source_of, with_its_code
from strata.markdown.secrets import readable, redact
from strata.markdown.tags import without_bookkeeping
from strata.memory.facts import is_current
from strata.memory.projects import project_of
from strata.memory.withdrawals import withdrawal_of
from strata.model.note import Entry, Kind
from strata.vault.layout import Role
from strata.vault.snapshot import Project, Snapshot


def owner_of(vault: Snapshot, entry: Entry) -> Project | None:
    """All of L1 is every project's."""
    return None if vault.layout.role(entry.path) is Role.MEMORY else project_of(vault, entry)


def _may_be_given(vault: Snapshot, entry: Entry, project: Project | None) -> bool:
    owner = owner_of(vault, entry)
    withdrawn = withdrawal_of(vault, entry.text, owner.name if owner else "", live=True)
    return owner in (None, project) and not entry.private and is_current(vault, entry) and not withdrawn


def rendered(vault: Snapshot, entry: Entry, project: Project | None) -> str:
    """The entry with its children and its code, less what may not be given."""
    note = vault.note(entry.path)
    hidden = [member for member in note.family(entry) if not _may_be_given(vault, member, project)]
    if entry in hidden:
        return ""
    stale = " (marked stale)" * (entry.fields.get("status") == "stale")
    source = note.shown[entry.start : entry.end]
    if entry.kind is not Kind.ITEM or entry.quoted:
        members = (each for each in note.family(entry)[1:] if not any(outer in hidden for outer in each.lineage()))
        code = readable(note.shown[entry.end : with_its_code(note, entry).end]).strip().splitlines()
        lines = [*(f"- {member.text}" for member in members), *code]
        return "\n  ".join([f"- {entry.text}{stale}", *lines])
    source = blanked(source, [(member.start - entry.start, member.end - entry.start) for member in hidden])
    lines = readable(
        blanked(source, comments(re.sub(rb"`[^`]*`", lambda code: b" " * len(code[0]), source)))
    ).splitlines()
    kept = [line[: len(line) - len(line.lstrip())] + without_bookkeeping(line) for line in lines if line.strip()]
    return "\n".join([kept[0].lstrip() + stale, *kept[1:]])


def lead_in_of(vault: Snapshot, entry: Entry, introduction: Entry | None, project: Project | None) -> str | None:
    """What must stand above the entry. None if that may not be given, since alone the entry could mislead."""
    if introduction:
        return rendered(vault, introduction, project) or None
    if entry.kind is not Kind.ROW:
        return ""
    head = source_of(vault.note(entry.path), entry).decode().partition("\n")[0]
    return "- " + " | ".join(cell.strip() for cell in redact(head).strip(">| \t\r").split("|"))

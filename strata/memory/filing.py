"""The L3 note in which something belongs."""

import posixpath
import re

from strata.language.words import phrase_key
from strata.model.note import Entry
from strata.vault.layout import Role
from strata.vault.snapshot import Project, Snapshot

MILESTONES: tuple[str, ...] = ("Milestones", "Done", "Completed", "里程碑", "已完成")
NOTES: tuple[str, ...] = ("Notes", "Facts", "备注")
"""The headings that fit, of which the first is added to a note that has none."""

_GENERAL = "general"


def note_for(vault: Snapshot, entry: Entry, project: Project | None) -> str:
    """Its project's dev-status; else the topic note that it links to, is tagged with or names; else a general one."""
    if project and (own_note := project.status or project.core):
        return own_note
    topics = {phrase_key(posixpath.basename(path)[: -len(".md")]): path for path in vault.paths_of(Role.TOPIC)}
    linked = [name.rpartition("/")[2] for name in re.findall(r"\[\[([^\[\]|#]+)", entry.text)]
    subject = entry.fields.get("subject", "").partition(":")[0]
    for name in [*linked, *sorted(entry.tags), subject]:
        if named := topics.get(phrase_key(name)):
            return named
    words = phrase_key(entry.text)
    mentioned = [key for key in topics if key.strip() and key in words]
    return topics[max(mentioned, key=len)] if mentioned else topic_path(vault, _GENERAL)


def topic_path(vault: Snapshot, name: str) -> str:
    safe = " ".join(re.sub(r"[^\w -]", " ", name).split())[:60].strip() or _GENERAL
    return vault.layout.spelled(f"{vault.layout.paths.topics}/{safe}.md")

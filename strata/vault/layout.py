"""Which note plays which part."""

import posixpath
import re
from datetime import date
from enum import IntEnum, auto
from pathlib import Path
from typing import NamedTuple

from strata.markdown.dates import date_in_name
from strata.model.errors import StrataError
from strata.model.settings import Settings
from strata.vault import obsidian
from strata.vault.scan import Listing


class Role(IntEnum):
    MEMORY = auto()
    CORE = auto()
    STATUS = auto()
    JOURNAL = auto()
    TOPIC = auto()
    PROCEDURE = auto()
    FEEDBACK = auto()
    INBOX = auto()
    CONTEXT = auto()
    ARCHIVE = auto()
    BYPRODUCT = auto()
    """In a folder of reports or the like, or a conflict copy: no journal, no sign of use, no finding."""
    TARGET_ONLY = auto()
    OTHER = auto()

    @property
    def is_live(self) -> bool:
        """Memory in use: neither a record of the past nor any other note."""
        return self in LIVE


STRATA = (Role.MEMORY, Role.CORE, Role.STATUS)
LIVE = (*STRATA, Role.TOPIC, Role.PROCEDURE, Role.FEEDBACK, Role.INBOX, Role.CONTEXT)
SILENT = (Role.TARGET_ONLY, Role.ARCHIVE, Role.BYPRODUCT)
"""What these notes say raises no finding."""
STRATUM_NAMES = {
    Role.MEMORY: "L1",
    Role.CORE: "L2",
    Role.STATUS: "L3",
    Role.TOPIC: "L3",
    Role.PROCEDURE: "L3",
    Role.FEEDBACK: "L3",
    Role.CONTEXT: "L3",
    Role.JOURNAL: "L4",
    Role.INBOX: "inbox",
    Role.ARCHIVE: "archive",
}


class Paths(NamedTuple):
    memory: str
    projects: str
    journal: str
    reports: str
    summaries: str
    archive: str
    inbox_snapshots: str
    inbox: str
    review: str
    index: str  # type: ignore[assignment]  # hides tuple.index, which nothing here calls
    log: str
    context_snapshot: str
    topics: str
    procedures: str
    feedback: str
    templates: str = "templates"


STRATA_PATHS = Paths(
    memory="00-brain/MEMORY.md",
    projects="20-projects",
    journal="10-journal",
    reports="10-journal/maintenance",
    summaries="10-journal/summary",
    archive="60-learnings/archive",
    inbox_snapshots="10-journal/inbox",
    inbox="00-brain/inbox.md",
    review="00-brain/review.md",
    index="00-brain/index.md",
    log="00-brain/log.md",
    context_snapshot="00-brain/context-snapshot.md",
    topics="30-knowledge",
    procedures="30-knowledge/procedures",
    feedback="60-learnings/feedback.md",
)
_WORKSPACE_PATHS = Paths(
    memory="MEMORY.md",
    projects="projects",
    journal="memory",
    reports="strata/maintenance",
    summaries="strata/summary",
    archive="strata/archive",
    inbox_snapshots="strata/inbox",
    inbox="strata/inbox.md",
    review="strata/review.md",
    index="strata/index.md",
    log="strata/log.md",
    context_snapshot="memory/context-snapshot.md",
    topics="memory/topics",
    procedures="memory/procedures",
    feedback="memory/feedback.md",
)
_PLAIN_PATHS = _WORKSPACE_PATHS._replace(
    context_snapshot="strata/context-snapshot.md",
    topics="strata/topics",
    procedures="strata/procedures",
    feedback="strata/feedback.md",
)
_DEFAULTS = {"strata": STRATA_PATHS, "workspace": _WORKSPACE_PATHS, "plain": _PLAIN_PATHS}

# Syncthing; Dropbox, Nextcloud, Obsidian Sync and Strata itself; ownCloud; Seafile; rclone.
_CONFLICT_MARK = re.compile(
    r"\.sync-conflict-\d{8}-\d{6}(?:-\w+)?| \([^()/]*conflicted copy[^()/]*\)|_conflict-\d{8}-\d{6}|"
    r" \(SFConflict [^()/]*\)",
    re.IGNORECASE,
)


def original_of(path: str) -> str | None:
    """The note that this is a sync tool's conflict copy of."""
    if "onflict" not in path:
        return None
    original = _CONFLICT_MARK.sub("", path)
    return original if original != path else None


class Layout:
    def __init__(self, root: Path, listing: Listing, settings: Settings) -> None:
        self._spellings = {path.lower(): path for path in (*listing.folders, *listing.stamps)}
        self._daily_notes = obsidian.daily_notes(root)
        self._layers = {name.lower(): Role.CORE for name in settings.core_names}
        self._layers |= {name.lower(): Role.STATUS for name in settings.status_names}
        self._roles: dict[str, Role] = {}
        self.kind = self._detect() if settings.layout == "auto" else settings.layout
        paths = _DEFAULTS[self.kind]
        if self.kind == "plain" and self._daily_notes and self._daily_notes.folder:
            paths = paths._replace(journal=self._daily_notes.folder)
        paths = paths._replace(**{key: _inside(root, key, path) for key, path in settings.paths.items() if path})
        self.paths = Paths(*map(self.spelled, paths))
        self._notes = {
            self.paths.memory.lower(): Role.MEMORY,
            self.paths.inbox.lower(): Role.INBOX,
            self.paths.context_snapshot.lower(): Role.CONTEXT,
            self.paths.feedback.lower(): Role.FEEDBACK,
        }
        folders = {
            obsidian.templates_folder(root): Role.TARGET_ONLY,
            self.paths.journal: Role.JOURNAL,
            self.paths.topics: Role.TOPIC,
            self.paths.procedures: Role.PROCEDURE,
            self.paths.templates: Role.TARGET_ONLY,
            self.paths.archive: Role.ARCHIVE,
            self.paths.reports: Role.BYPRODUCT,
            self.paths.summaries: Role.BYPRODUCT,
            self.paths.inbox_snapshots: Role.BYPRODUCT,
        }
        self._folder_roles = {folder.lower(): role for folder, role in folders.items()} | {"": Role.OTHER}

    def has(self, path: str) -> bool:
        return path.lower() in self._spellings

    def spelled(self, path: str) -> str:
        """The path in the letter case that it has on disk, as far as it exists."""
        if path.lower() in self._spellings or "/" not in path:
            return self._spellings.get(path.lower(), path)
        folder, name = posixpath.split(path)
        return f"{self.spelled(folder)}/{name}"

    def role(self, path: str) -> Role:
        role = self._roles.get(path)
        if role is None:
            role = self._roles[path] = self._role(path)
        return role

    def day_of(self, path: str) -> date | None:
        """The day of a journal."""
        day = self._daily_notes and self._daily_notes.day_of(path)
        if day or not path.lower().startswith(self.paths.journal.lower() + "/"):
            return day or None
        # `2026/03/30.md` has its date in its folders.
        return date_in_name(posixpath.basename(path)) or date_in_name(path[len(self.paths.journal) :])

    def _detect(self) -> str:
        if self.has(STRATA_PATHS.memory):
            return "strata"
        if self.has(_WORKSPACE_PATHS.memory):
            return "workspace"
        return "strata" if self.has("00-brain") or (self.has("10-journal") and self.has("20-projects")) else "plain"

    def _folder_role(self, folder: str) -> Role:
        """That of the nearest folder around it that has one."""
        outer = folder
        while outer not in self._folder_roles:
            outer = outer.rpartition("/")[0]
        return self._folder_roles.setdefault(folder, self._folder_roles[outer])

    def _role(self, path: str) -> Role:
        lower = path.lower()
        if lower in self._notes:
            return self._notes[lower]
        if "node_modules/" in lower:
            return Role.TARGET_ONLY
        folder, _, name = lower.rpartition("/")
        role = self._folder_roles.get(folder) or self._folder_role(folder)
        if role in SILENT:
            return role
        if "conflict" in name and (original := original_of(path)) and self.has(original):
            return Role.BYPRODUCT
        if name in self._layers and (self.kind != "strata" or folder.startswith(self.paths.projects.lower() + "/")):
            return self._layers[name]
        if not name.endswith(".md"):
            return Role.OTHER
        if (role is Role.JOURNAL or self._daily_notes) and self.day_of(path):
            return Role.JOURNAL
        return Role.OTHER if role is Role.JOURNAL else role


def _inside(root: Path, key: str, typed: str) -> str:
    if key not in Paths._fields:
        raise StrataError(f"strata.yaml: there is no setting `paths.{key}`. Choose from {', '.join(Paths._fields)}.")
    path = posixpath.normpath(typed.strip().replace("\\", "/"))
    hidden = any(part.startswith((".", "~")) for part in path.split("/"))
    if hidden or "\0" in path or posixpath.isabs(path) or not (root / path).resolve().is_relative_to(root.resolve()):
        raise StrataError(f"strata.yaml: bad value for `paths.{key}`: it must be a visible place inside the vault.")
    is_note = getattr(STRATA_PATHS, key).endswith(".md")
    return f"{path}.md" if is_note and not path.lower().endswith(".md") else path

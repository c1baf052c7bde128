"""Which note plays which part."""

import posixpath
import re
from datetime import date
from enum import IntEnum, auto
from functools import cached_property
from pathlib import Path

from msgspec.structs import asdict, replace

from strata.model.errors import StrataError
from strata.model.settings import Settings
from strata.vault import obsidian
from strata.vault.host_limits import limit_set_for
from strata.vault.journal_names import USUAL_FORMS, day_in_path, is_day_first
from strata.vault.layouts import FALLBACK, LAYOUTS, SIGNS_OF_A_WORKSPACE, TEMPLATE, LayoutKind, Loading, Paths
from strata.vault.scan import Listing, Stamp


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
    SECOND_NAME = auto()
    """A symbolic link makes it one file with another note, as which it is read and edited."""

    @property
    def is_live(self) -> bool:
        """Memory in use: neither a record of the past nor any other note."""
        return self in LIVE


STRATA = (Role.MEMORY, Role.CORE, Role.STATUS)
LIVE = (*STRATA, Role.TOPIC, Role.PROCEDURE, Role.FEEDBACK, Role.INBOX, Role.CONTEXT)
SILENT = (Role.TARGET_ONLY, Role.ARCHIVE, Role.BYPRODUCT, Role.SECOND_NAME)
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


# Syncthing; Dropbox, Nextcloud, Obsidian Sync and Strata itself; ownCloud; Seafile; rclone.
_CONFLICT_MARK = (
    r"(?i)\.sync-conflict-\d{8}-\d{6}(?:-\w+)?| \([^()/]*conflicted copy[^()/]*\)|_conflict-\d{8}-\d{6}|"
    r" \(SFConflict [^()/]*\)"
)


_COPIES = r"(?:dreaming|backups?(?:[-_ ]?\d[^/]*)?)/|(?:dreams|memory[^/]*(?:backup|bak)[^/]*)\.md$"
IS_A_COPY = re.compile(rf"(?:^|/)(?:{_COPIES})", re.IGNORECASE)
"""What a host made of other notes, or a backup. Its words are no evidence."""
_NO_JOURNAL = rf"(?i)(?:^|/)(?:{_COPIES}|(?:research|transcripts?)/|memory\.md$)"
"""Dated notes that a host or an agent puts among the journals, and that tell of no day."""


_JOURNALS_THAT_SHOW_A_FORM = 10


def original_of(path: str) -> str | None:
    """The note that this is a sync tool's conflict copy of."""
    # A quick test that fits both `conflict` and `SFConflict`.
    if "onflict" not in path:
        return None
    original = re.sub(_CONFLICT_MARK, "", path)
    return original if original != path else None


class Layout:
    def __init__(self, root: Path, listing: Listing, settings: Settings) -> None:
        self._spellings = {path.lower(): path for path in (*listing.folders, *listing.stamps)}
        self._root = root
        self._listing = listing
        self._as_set: dict[Loading, Loading] = {}
        self._daily_notes = obsidian.daily_notes(root)
        self._project_notes = {name.lower(): Role.CORE for name in settings.core_names}
        self._project_notes |= {name.lower(): Role.STATUS for name in settings.status_names}
        self._roles: dict[str, Role] = {}
        self.kind = LAYOUTS.get(settings.layout) or self._detect(root)
        paths = asdict(self.kind.paths)
        if self.kind.follows_daily_notes and self._daily_notes and self._daily_notes[0].folder:
            paths["journal"] = self._daily_notes[0].folder
        paths |= {key: _inside(root, key, path) for key, path in settings.paths.items() if path}
        self.paths = Paths(**{key: self.spelled(path) for key, path in _with_output_apart(paths).items()})
        self._notes = {
            self.paths.memory.lower(): Role.MEMORY,
            self.paths.inbox.lower(): Role.INBOX,
            self.paths.context_snapshot.lower(): Role.CONTEXT,
            self.paths.feedback.lower(): Role.FEEDBACK,
            **{name.lower(): Role.MEMORY for name in self.kind.further_memory},
        }
        self._topics_lie_at_the_root = self.kind.is_an_index and not settings.paths.get("topics")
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
        self._first_names = self._by_second_name()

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
            role = self._roles[path] = Role.SECOND_NAME if path in self._first_names else self._role(path)
        return role

    def loading_of(self, path: str) -> Loading:
        """How much of this L1 note its host takes, by the host's own config if that says."""
        kind = self.kind
        usual = kind.loading_with_journals if self.has(self.paths.journal) else None
        further = (
            loading for name, loading in (kind.further_memory | kind.also_cut).items() if name.lower() == path.lower()
        )
        loading = next(further, usual or kind.loading)
        if loading not in self._as_set:
            limit = loading.set_by and limit_set_for(self._root, loading.set_by)
            self._as_set[loading] = replace(loading, characters=limit) if limit else loading
        return self._as_set[loading]

    def topic_named(self, name: str) -> str:
        beside_the_index = self.spelled(f"{name}.md")
        if self._topics_lie_at_the_root and self.role(beside_the_index) is Role.TOPIC:
            return beside_the_index
        return self.spelled(f"{self.paths.topics}/{name}.md")

    def is_a_second_name(self, path: str) -> bool:
        return path in self._first_names

    def first_name(self, path: str | None) -> str | None:
        return self._first_names.get(path or "", path)

    def is_incidental(self, path: str) -> bool:
        """A workspace also holds code and its docs, which were never written for Obsidian."""
        return self.kind.holds_code and self.role(path) is Role.OTHER

    def day_of(self, path: str) -> date | None:
        """The day of a journal."""
        try:
            return self._read_day(path)
        except ValueError:
            return None

    def fault_in_date_of(self, path: str) -> str:
        """Why a note that is named like a journal is of no day, or nothing."""
        try:
            self._read_day(path)
        except ValueError as error:
            return str(error)
        return ""

    def journal_for(self, day: date) -> str:
        """Named as Obsidian would, so that it does not make a second one; else as the latest journal is."""
        named = self._daily_notes[0].path_for(day) if self._daily_notes else None
        # A host reads its journals from its own folder only.
        if named and (self._below_journal_folder(named) or self.kind is TEMPLATE):
            return named
        like_the_others = (f"{self.paths.journal}/{day:{form}}.md" for form in self._forms_of_names)
        return next((path for path in like_the_others if self.day_of(path) == day), f"{self.paths.journal}/{day}.md")

    @property
    def journal_template(self) -> str:
        """The path of the daily notes' template, or nothing."""
        name = self._daily_notes[0].template if self._daily_notes else ""
        return self.spelled(f"{name.removesuffix('.md')}.md") if name else ""

    @cached_property
    def _forms_of_names(self) -> list[str]:
        """Those of the usual forms that most of the latest journals have."""
        days = (
            (day, path)
            for path in self._listing.stamps
            if self._below_journal_folder(path) and "/sessions/" not in path and (day := self.day_of(path))
        )
        latest = [(day, self._below_journal_folder(path)) for day, path in sorted(days)[-_JOURNALS_THAT_SHOW_A_FORM:]]
        return [
            form for form in USUAL_FORMS if 2 * sum(f"{day:{form}}.md" == name for day, name in latest) > len(latest)
        ]

    def _read_day(self, path: str) -> date | None:
        below = self._below_journal_folder(path)
        if re.search(_NO_JOURNAL, below):
            return None
        for plugin in self._daily_notes:
            if day := plugin.day_of(path):
                return day
        return day_in_path(below, lambda: self._is_day_first) if below else None

    def _below_journal_folder(self, path: str) -> str:
        return path[len(self.paths.journal) + 1 :] if path.lower().startswith(self.paths.journal.lower() + "/") else ""

    @cached_property
    def _is_day_first(self) -> bool | None:
        return is_day_first(filter(None, map(self._below_journal_folder, self._listing.stamps)))

    def _by_second_name(self) -> dict[str, str]:
        """Of the names that links give one file, the first is that with the greatest part in the memory."""
        stamps, links = self._listing.stamps, self._listing.linked_notes
        names: dict[Stamp, list[str]] = {stamps[path]: [] for path in links}
        for path, stamp in stamps.items() if links else ():
            if stamp in names:
                names[stamp].append(path)
        first_names: dict[str, str] = {}
        for paths in names.values():
            first, *others = sorted(paths, key=lambda path: (self._role(path), path in links, path))
            first_names |= dict.fromkeys(others, first)
        return first_names

    def _detect(self, root: Path) -> LayoutKind:
        may_be_a_hosts = not any(map(self.has, SIGNS_OF_A_WORKSPACE))

        def has_its_memory(kind: LayoutKind) -> bool:
            is_there = kind.has_memory and any(map(self.has, [kind.paths.memory, *kind.further_memory]))
            return is_there and (not kind.is_this_hosts or (may_be_a_hosts and kind.is_this_hosts(root)))

        by_signs = (kind for kind in LAYOUTS.values() if any(all(map(self.has, paths)) for paths in kind.signs))
        return next(filter(has_its_memory, LAYOUTS.values()), None) or next(by_signs, FALLBACK)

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
        may_be_a_project = self.kind.projects_anywhere or folder.startswith(self.paths.projects.lower() + "/")
        if name in self._project_notes and may_be_a_project:
            return self._project_notes[name]
        if not name.endswith(".md"):
            return Role.OTHER
        if self.kind.is_an_index and not folder and name not in self.kind.no_topics:
            return Role.TOPIC
        if (role is Role.JOURNAL or self._daily_notes) and self.day_of(path):
            return Role.JOURNAL
        return Role.OTHER if role is Role.JOURNAL else role


def _with_output_apart(paths: dict[str, str]) -> dict[str, str]:
    """Reports and the like are named by their day, as much else is. Given another's folder, they get one inside it."""
    output = ("reports", "summaries", "inbox_snapshots")
    taken = {path.lower() for key, path in paths.items() if key not in output}
    apart = dict(paths)
    for key in output:
        if paths[key].lower() in taken:
            apart[key] += f"/{key}"
        taken.add(apart[key].lower())
    return apart


def _inside(root: Path, key: str, typed: str) -> str:
    defaults = asdict(TEMPLATE.paths)
    if key not in defaults:
        raise StrataError(f"strata.yaml: there is no setting `paths.{key}`. Choose from {', '.join(defaults)}.")
    path = posixpath.normpath(typed.strip().replace("\\", "/"))
    hidden = any(part.startswith((".", "~")) for part in path.split("/"))
    if hidden or "\0" in path or posixpath.isabs(path) or not (root / path).resolve().is_relative_to(root.resolve()):
        raise StrataError(f"strata.yaml: bad value for `paths.{key}`: it must be a visible place inside the vault.")
    is_note = defaults[key].endswith(".md")
    return f"{path}.md" if is_note and not path.lower().endswith(".md") else path

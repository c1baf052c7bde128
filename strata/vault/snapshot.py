"""The vault at one moment: all that a check or a planner may look at. Each part is read when first asked for."""

import posixpath
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime
from functools import cached_property, wraps
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from strata.markdown.lines import with_line_feeds
from strata.model.change import Change
from strata.model.clock import zone_named
from strata.model.errors import StrataError
from strata.model.note import Entry, Note, Outline
from strata.model.settings import Settings
from strata.vault.disk import Disk
from strata.vault.layout import SILENT, Layout, Role
from strata.vault.outlines import Progress, unreadable
from strata.vault.scan import MTIME, NO_STAMP, SIZE, read_file

_Answer = TypeVar("_Answer")
_Asked = TypeVar("_Asked", "Snapshot", Disk)


_RECORDS = ("archive", "withdrawn", "verdicts", "withdrawals", "sources", "conversations")


class Project(NamedTuple):
    name: str
    folder: str
    core: str | None
    status: str | None


class Snapshot:
    def __init__(self, disk: Disk, today: date, planned: dict[str, bytes | None] | None = None) -> None:
        self.disk = disk
        self.root = disk.root
        self.settings = disk.settings
        self.today = today
        self.answers: dict[object, Any] = {}
        self._planned = planned or {}

    @classmethod
    def take(cls, root: Path, settings: Settings, today: date, progress: Progress | None = None) -> "Snapshot":
        disk = Disk(root, settings, progress)
        if not disk.listing.stamps:
            raise StrataError(f"There is no note in {root}. Check the path, or make a vault with `strata init`.")
        return cls(disk, today)

    def after(self, changes: Iterable[Change]) -> "Snapshot":
        """The vault as these changes would leave it."""
        return Snapshot(self.disk, self.today, self._planned | {change.path: change.after for change in changes})

    @cached_property
    def as_on_disk(self) -> "Snapshot":
        """The vault without the changes that were planned."""
        return Snapshot(self.disk, self.today) if self._planned else self

    def on(self, day: date) -> "Snapshot":
        return Snapshot(self.disk, day, self._planned)

    @property
    def layout(self) -> Layout:
        return self.disk.layout

    @cached_property
    def paths(self) -> list[str]:
        """Every note and canvas."""
        on_disk = self.disk.listing.stamps
        return sorted(filter(self.exists, {*on_disk, *self._planned}) if self._planned else on_disk)

    def exists(self, path: str) -> bool:
        if path in self._planned:
            return self._planned[path] is not None
        return path in self.disk.listing.stamps

    def is_planned(self, path: str) -> bool:
        """True if a plan has changed the note, so that it is not as on disk."""
        return path in self._planned

    def note(self, path: str) -> Note:
        key = (path, self._planned.get(path))
        if key not in self.disk.notes:
            self.disk.notes[key] = self.read(path)
        return self.disk.notes[key]

    def read(self, path: str, *, with_asides: bool = False) -> Note:
        """A note that is not kept, for one pass over very many."""
        # Checking links reads no entry, and should not wait for the parser to load.
        from strata.markdown.entries import read_note

        role, data = self.layout.role(path), self._planned.get(path)
        try:
            return read_note(
                path,
                read_file(f"{self.root}/{path}") if data is None else data,
                with_asides=with_asides,
                # Journals are what Strata copies from.
                with_suspects=role is Role.JOURNAL,
                is_divided=self.layout.kind.divides_entries and role is Role.MEMORY,
            )
        except OSError as error:
            return Note(path, b"", unreadable(self.root / path, error))

    def unparsed(self, path: str) -> bytes:
        """A note's bytes, for a caller that should not wait for its entries. Nothing if it cannot be read."""
        try:
            return self._planned.get(path) or read_file(self.root / path)
        except OSError:
            return b""

    def paths_of(self, *roles: Role) -> list[str]:
        return [path for role in roles for path in self._by_role.get(role, ())]

    def notes(self, *roles: Role) -> list[Note]:
        """The users' notes in these roles. A drawing's labels are no memories."""
        notes = map(self.note, self.paths_of(*roles))
        return [note for note in notes if not note.outline.generated and not note.is_a_drawing]

    def entries(self, *roles: Role) -> Iterator[Entry]:
        for note in self.notes(*roles):
            yield from note.entries

    def own_path(self, wanted: str, kind: str) -> str:
        """Where a note of Strata's goes: at this path or, if a note of any other kind is there, beside it."""
        stem = wanted.removesuffix(".md")
        first = self.layout.spelled(wanted), f"{stem} (strata).md"
        # One that was put beside another note stays there when that note goes.
        if known := next((path for path in first if self.exists(path) and self._is_of_kind(path, kind)), None):
            return known
        paths = chain(first, (f"{stem} (strata {number}).md" for number in count(2)))
        return next(path for path in paths if not self.exists(path) or self._is_of_kind(path, kind))

    def _is_of_kind(self, path: str, kind: str) -> bool:
        """A stray byte must not hide a record. Mere output is begun anew beside the damaged note."""
        note = self.note(path)
        return note.value("strata") == kind and (note.is_intact or kind in _RECORDS)

    @cached_property
    def _by_role(self) -> dict[Role, list[str]]:
        by_role: dict[Role, list[str]] = {}
        role = self.layout.role
        for path in self.paths:
            by_role.setdefault(role(path), []).append(path)
        return by_role

    @cached_property
    def journals(self) -> dict[date, list[str]]:
        """By day, oldest first."""
        days: dict[date, list[str]] = {}
        for path in self.paths_of(Role.JOURNAL):
            if day := self.layout.day_of(path):
                days.setdefault(day, []).append(path)
        return dict(sorted(days.items()))

    def recent_journals(self, days: int) -> list[tuple[date, Note]]:
        """Those of today and of this many days before, oldest first."""
        recent = ((day, paths) for day, paths in self.journals.items() if 0 <= (self.today - day).days <= days)
        notes = ((day, self.note(path)) for day, paths in recent for path in paths)
        return [(day, note) for day, note in notes if not note.outline.generated]

    @cached_property
    def projects(self) -> list[Project]:
        # By their names first, which spares working out the role of every note.
        names = tuple(name.lower() for name in (*self.settings.core_names, *self.settings.status_names))
        paths = [path for path in reversed(self.paths) if path.lower().endswith(names)]
        cores = {posixpath.dirname(path): path for path in paths if self.layout.role(path) is Role.CORE}
        statuses = {posixpath.dirname(path): path for path in paths if self.layout.role(path) is Role.STATUS}
        return [
            Project(posixpath.basename(folder) or self.root.name, folder, cores.get(folder), statuses.get(folder))
            for folder in sorted({*cores, *statuses})
            if not self.is_ignored(folder + "/")
        ]

    def project(self, name: str) -> Project:
        for project in self.projects:
            if project.name.casefold() == name.strip().casefold():
                return project
        if project_by_alias := self.aliases.get(name.strip().casefold()):
            return project_by_alias
        known = ", ".join(project.name for project in self.projects) or "none yet"
        raise StrataError(f"There is no project {name!r} (there are: {known}). Add it with `strata init-project`.")

    @cached_property
    def aliases(self) -> dict[str, Project]:
        """The projects' other names, from their core notes, in lower case. One that two of them have is nobody's."""
        owners = {project.name.casefold(): {project} for project in self.projects}
        names = set(owners)
        for project in self.projects:
            for alias in self._aliases_of(project.core) if project.core else ():
                owners.setdefault(" ".join(alias.casefold().split()), set()).add(project)
        sole = {alias: projects.pop() for alias, projects in owners.items() if len(projects) == 1}
        return {alias: sole[alias] for alias in sole if alias not in names and sum(map(str.isalnum, alias)) > 1}

    def _aliases_of(self, path: str) -> tuple[str, ...]:
        """Its `aliases`, and its `project`, which outlasts the renaming of its folder. The start hook asks."""
        from strata.markdown.properties import read_properties

        try:
            values = read_properties(with_line_feeds(self._planned.get(path) or read_file(self.root / path))).values
        except OSError:
            return ()
        found = filter(None, [values.get("aliases") or values.get("alias"), values.get("project")])
        return tuple(name for names in found for name in names.values)

    def present_path(self, path: str) -> str:
        """Where a core or a status note is now, if its project's folder has been moved or renamed."""
        if self.exists(path) or self.layout.role(path) not in (Role.CORE, Role.STATUS):
            return path
        folder, name = posixpath.split(path)
        former_name = posixpath.basename(folder).casefold()
        namesakes = [project for project in self.projects if project.name.casefold() == former_name]
        project = namesakes[0] if len(namesakes) == 1 else self.aliases.get(former_name)
        return posixpath.join(project.folder, name) if project and folder not in self._projects_by_folder else path

    def project_at(self, path: str) -> Project | None:
        """The project whose folder holds this note, or held it before it was moved."""
        path = self.present_path(path) if self.projects else path
        folder = posixpath.dirname(path)
        while folder and folder not in self._projects_by_folder:
            folder = posixpath.dirname(folder)
        project = self._projects_by_folder.get(folder)
        return project if project and (folder or path in (project.core, project.status)) else None

    @cached_property
    def _projects_by_folder(self) -> dict[str, Project]:
        return {project.folder: project for project in self.projects}

    @cached_property
    def outlines(self) -> dict[str, Outline]:
        outlines = self.disk.outlines
        if self._planned:
            outlines = {path: outline for path, outline in outlines.items() if path not in self._planned}
            outlines |= {path: self.note(path).outline for path in self._planned if self.exists(path)}
        return outlines

    def outline(self, path: str) -> Outline:
        """That of one note, without waiting for those of all."""
        return self.note(path).outline if path in self._planned else self.disk.outline(path)

    def is_guarded(self, path: str) -> bool:
        """True if an edit could make OpenClaw stop loading the note, and the owner has not accepted that."""
        return not self.settings.edit_guarded_notes and self.disk.trust_record.guards(path)

    def is_ignored(self, path: str) -> bool:
        return any(pattern.search(path) for pattern in self.disk.ignored)

    @cached_property
    def authored(self) -> list[str]:
        """The notes whose links count: not Strata's output, the archive or templates."""
        outlines = self.outlines
        return [path for path in self.paths if self.is_authored(path, outlines[path])]

    def is_authored(self, path: str, outline: Outline) -> bool:
        return self.layout.role(path) not in SILENT and not outline.generated

    def size(self, path: str) -> int:
        """In bytes, as it is on disk."""
        return self.disk.listing.stamps.get(path, NO_STAMP)[SIZE]

    def modified_ns(self, path: str) -> int:
        """0 for a note that is only planned."""
        return self.disk.listing.stamps.get(path, NO_STAMP)[MTIME]

    def modified(self, path: str) -> date:
        if path not in self.disk.listing.stamps:
            return self.today
        return datetime.fromtimestamp(self.modified_ns(path) / 1e9, zone_named(self.settings.timezone)).date()


def remembered(question: Callable[[_Asked], _Answer]) -> Callable[[_Asked], _Answer]:
    """Works a thing out once for each snapshot, or for each disk."""

    @wraps(question)
    def ask(asked: _Asked) -> _Answer:
        if question not in asked.answers:
            asked.answers[question] = question(asked)
        answer: _Answer = asked.answers[question]
        return answer

    return ask

"""`setup`: what there is to set up on this machine, the books of what was done, and the way back."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from strata.commands.connect import disconnect, stop_curating
from strata.commands.conversations import listen
from strata.commands.init import init, session_for_new, set_autopilot
from strata.commands.undo import undo
from strata.hosts.locations import Locations
from strata.hosts.memories import host_memories
from strata.hosts.table import HOSTS, Host
from strata.model.change import digest_of
from strata.model.errors import StrataError
from strata.records.connections import read_connections
from strata.records.conversations import RUN
from strata.records.history import FOLDER, History
from strata.records.listening import listening_file, listening_of
from strata.records.runs import CURATE, DAILY
from strata.records.settings_file import SETTINGS_FILE, load_user_settings
from strata.records.setups import SetUp, setup_file, setup_of
from strata.run.session import Session, plain_errors
from strata.vault.layouts import LAYOUTS
from strata.vault.scan import scan
from strata.writer import files
from strata.writer.local import LOCAL, store_privately

_MERE_OUTPUT = ("report", "index", "review", "log", "summary")
_MOST_MEMORIES = 8
_FIRST_RUNS = (RUN, CURATE, "accept", DAILY)


class Place(NamedTuple):
    """A folder that could be the vault."""

    folder: Path
    host: str = ""
    """The one whose own memory it is."""


def places() -> list[Place]:
    """The best first: the one memory that a host keeps, then a vault for all, then those of single projects."""
    found = [Place(memory.folder.resolve(), memory.host) for memory in host_memories() if memory.is_kept_in_place]
    of_projects = [place for place in found if _is_of_one_project(place)]
    others = [place for place in found if place not in of_projects]
    return [*others[:_MOST_MEMORIES], Place((Path.home() / "memory").resolve()), *of_projects[:_MOST_MEMORIES]]


def place_at(folder: Path) -> Place:
    return next((Place(folder, one.host) for one in host_memories() if one.folder.resolve() == folder), Place(folder))


def why_not_a_vault(folder: Path) -> str:
    """Nothing if it can be one."""
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if Path.home().resolve().is_relative_to(folder):
        return "That holds all your files. Name a folder for the memory alone."
    if not os.path.isdir(nearest):
        return f"{nearest} is no folder."
    return "" if os.access(nearest, os.W_OK) else f"You cannot write in {nearest}."


def suits(place: Place, host: Host) -> bool:
    """False if connecting would hand the host another's memory, or one project's in all folders."""
    return place.host in ("", host.name) and not _is_of_one_project(place)


def hosts_to_connect() -> list[Host]:
    """One that is connected already is left as it is, since that could not be taken back."""
    connected = {connection.host for connection in read_connections() if not connection.folder}
    return [host for host in HOSTS.values() if _is_installed(host) and host.name not in connected]


def possible_models() -> list[Host]:
    """None if there is a model already."""
    able = [host for host in HOSTS.values() if host.model_command and shutil.which(host.name)]
    return [] if load_user_settings().model_command else able


def hosts_with_conversations(root: Path) -> list[Host]:
    """Those that the vault does not read yet."""
    unread = (host for host in HOSTS.values() if host.name not in listening_of(root).hosts)
    return [host for host in unread if (folder := host.conversations_folder()) and folder.is_dir()]


def _is_installed(host: Host) -> bool:
    at = Locations(host, None)
    folders = [file.parent for file in filter(None, [at.servers and at.servers.file, at.hooks])]
    folders.append(host.users_places()[0])
    return bool(shutil.which(host.name)) or any(folder.is_dir() and folder != Path.home() for folder in folders)


def _is_of_one_project(place: Place) -> bool:
    return place.host in LAYOUTS and LAYOUTS[place.host].is_an_index


class Books:
    """Each step is entered as it is done, so that a setup which was cut short can be taken back too."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.done = setup_of(root) or SetUp(vault=str(root))

    def enter(self, **steps: object) -> None:
        self.done = replace(self.done, **steps)
        store_privately(setup_file(self.root), self.done)

    def make_the_vault(self, *, whole: bool, autopilot: bool) -> None:
        root, settings = self.root, self.root / SETTINGS_FILE
        empty = [folder for folder in scan(root).folders if _is_empty(root / folder)] if root.is_dir() else []
        _, outcome = init(session_for_new(root), whole=whole, autopilot=False)
        before = settings.read_bytes()
        if autopilot and set_autopilot(root, is_on=True):
            self.enter(settings=(before.decode(), settings.read_bytes().decode()))
        added = _digests(root, [action.path for action in outcome.changes])
        self.enter(laid_down=self.done.laid_down | added, empty_folders=(*self.done.empty_folders, *empty))

    @contextmanager
    def first_runs(self) -> Iterator[None]:
        """Enters the runs that are made meanwhile, and the output that they begin."""
        session = Session.open(self.root)
        before, known = session.snapshot(), {run.id for run in History(self.root).runs}
        # What someone has written in since is no longer Strata's to remove.
        ours = {*_still_as(self.root, self.done.output), *_still_as(self.root, self.done.laid_down)}
        try:
            yield
        finally:
            vault = session.snapshot()
            runs = (run for run in History(self.root).runs if run.id not in known and run.command in _FIRST_RUNS)
            new = (vault.note(path) for path in vault.paths if path in ours or not before.exists(path))
            self.enter(
                runs=(*self.done.runs, *(run.id for run in runs)),
                output={note.path: note.outline.digest for note in new if note.value("strata") in _MERE_OUTPUT},
            )


def take_back(root: Path, done: SetUp) -> Iterator[str]:
    """All but the service. It tells each step, and goes on past one that fails. Then it raises what went wrong."""
    failures = []
    for told, step in _steps_back(root, done):
        try:
            with plain_errors():
                step()
            yield told
        except StrataError as error:
            failures.append(str(error))
    if failures:
        advice = "That stays as it is, and so do the files that setup added. The rest was taken back."
        raise StrataError("\n".join([*failures, advice]))
    files.remove(setup_file(root))


def _steps_back(root: Path, done: SetUp) -> Iterator[tuple[str, Callable[[], object]]]:
    for name in done.conversations:
        yield (
            f"The conversations of {name} are no longer read.",
            partial(listen, listening_file(root), name, None, dry_run=False),
        )
    if done.model:
        yield (
            f"{done.model} is no longer the model.",
            partial(stop_curating, HOSTS[done.model], however_written=False, dry_run=False),
        )
    for one in read_connections():
        if one.host in done.hosts and not one.folder and one.vault == str(root):
            yield f"{one.host} is disconnected.", partial(disconnect, HOSTS[one.host], None, dry_run=False)
    if root.is_dir():
        yield from _steps_back_in_the_vault(root, done)


def _steps_back_in_the_vault(root: Path, done: SetUp) -> Iterator[tuple[str, Callable[[], object]]]:
    """Each is worked out once the one before it is done."""
    history = History(root)
    runs = [run for run in history.runs if run.id in done.runs]
    last = max((run.number for run in history.runs if run in runs or run.command == "init"), default=0)
    later = [run for run in history.runs if run.number > last and run.undoes not in done.runs]
    untouched = _still_as(root, done.output)
    editing = [run for run in reversed(runs) if any(edit.hunks for edit in run.edits)]
    for run in (run for run in editing if run.id not in history.undone):
        yield f"Run {run.id} ({run.command}) is undone.", partial(undo, Session.open(root), run.id)
    # A vault that has been used since, or that keeps some of those edits, needs its settings and its inbox.
    laid_down = {path: digest for path, digest in done.laid_down.items() if path not in untouched}
    unused = _still_as(root, laid_down)
    is_as_before = not later and History(root).undone >= {run.id for run in editing}
    if is_as_before and all(path in unused or not (root / path).exists() for path in laid_down):
        yield "The files that it added are removed.", partial(_remove, root, done, untouched + unused)
    elif is_as_before:
        yield "The files that it added stay, since some have been edited.", lambda: None
    if done.settings and (root / SETTINGS_FILE).exists():
        yield "The autopilot is off.", partial(_turn_the_autopilot_off, root, *done.settings)
    if any(edit.hunks for run in later for edit in run.edits):
        yield "What later runs changed stays. `strata log` lists them.", lambda: None


def _digests(root: Path, paths: list[str]) -> dict[str, str]:
    return {path: digest_of((root / path).read_bytes()) for path in paths if (root / path).is_file()}


def _still_as(root: Path, digests: dict[str, str]) -> list[str]:
    return [path for path, digest in _digests(root, list(digests)).items() if digest == digests[path]]


def _is_empty(folder: Path) -> bool:
    return os.access(folder, os.R_OK) and not os.listdir(folder)


def _turn_the_autopilot_off(root: Path, before: str, after: str) -> None:
    if (root / SETTINGS_FILE).read_bytes() == after.encode():
        files.replace_unless_changed(root / SETTINGS_FILE, after.encode(), before.encode())
    else:
        set_autopilot(root, is_on=False)


def _remove(root: Path, done: SetUp, paths: list[str]) -> None:
    for path in paths:
        files.remove(root / path)
        with suppress(OSError):
            for folder in takewhile(lambda folder: str(folder) not in done.empty_folders, Path(path).parents[:-1]):
                os.rmdir(root / folder)
    # A history of nothing but these runs would keep another setup from doing them again. Displaced copies stay.
    if all(run.command == "init" or run.id in done.runs or run.undoes in done.runs for run in History(root).runs):
        for record in (root / FOLDER).rglob("*.json*"):
            if not record.is_relative_to(root / LOCAL):
                files.remove(record)

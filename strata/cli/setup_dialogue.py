"""The questions of `strata setup`, in a terminal."""

import os
import shlex
import shutil
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from strata.cli.curate import work_through_the_news
from strata.cli.progress import ProgressBar
from strata.cli.results import print_findings
from strata.cli.terminal import print_diff, printable, say, styled
from strata.commands import setup
from strata.commands.connect import as_the_model, connect
from strata.commands.conversations import folder_of, import_conversations, listen, where_they_go
from strata.commands.init import lacks_a_memory
from strata.commands.maintain import maintain
from strata.commands.setup import Books, Place
from strata.daemon import service
from strata.hosts.connect import Setup
from strata.model.errors import StrataError
from strata.model.finding import Code
from strata.model.wording import clipped, counted
from strata.records.connections import read_connections
from strata.records.listening import listening_file, listening_of
from strata.records.settings_file import load_user_settings
from strata.report.diff import diff
from strata.report.names import tally
from strata.run.session import Session, plain_errors

_MOST_LINES_OF_A_DIFF = 30
_WIDTH = 100


def ask_and_do(named: Place | None) -> None:
    _Dialogue(_chosen(named)).hold()


def _chosen(named: Place | None) -> Place:
    say("Nothing changes without a yes, and one command takes it all back.")
    _title("1. The vault")
    if named:
        return named
    places = setup.places()
    say(*(f"  {number}  {described(place)}" for number, place in enumerate(places, 1)))
    while True:
        answer = click.prompt("Which one? A number, or any folder's path", default="1").strip()
        folder: Path | None
        if answer.isdecimal() and 1 <= int(answer) <= len(places):
            folder = places[int(answer) - 1].folder
        elif not (folder := _folder_meant_by(answer)):
            say("Give one of those numbers, or a path such as ~/notes.")
            continue
        if not (cause := setup.why_not_a_vault(folder)):
            return setup.place_at(folder)
        say(cause)


def _folder_meant_by(answer: str) -> Path | None:
    """It may be quoted as for a shell, as a folder that is dragged in is. A bare word must name one that is there."""
    with suppress(ValueError):
        if not os.path.exists(os.path.expanduser(answer)) and len(words := shlex.split(answer)) == 1:
            answer = words[0]
    path = os.path.expanduser(answer)
    return Path(path).resolve() if os.path.isdir(path) or ("/" in path and not path.startswith("~")) else None


class _Dialogue:
    def __init__(self, place: Place) -> None:
        self._place, self._root, self._books = place, place.folder, Books(place.folder)

    def hold(self) -> None:
        if not self._vault():
            say("Nothing was changed.")
            return
        try:
            memory = self._root / self._session().snapshot().layout.paths.memory
            before = memory.read_bytes() if memory.is_file() else b""
            for step in (self._hosts, self._model, self._conversations):
                step()
            self._daily_runs()
            if memory.is_file():
                _show_the_change(memory.name, before, memory.read_bytes())
            _title("From here")
            say(
                f"  strata report --vault {typed(self._root)}",
                f"  export OBSIDIAN_VAULT_PATH={typed(self._root)}   # spares you --vault",
            )
        finally:
            say("", f"To take it all back: strata setup --undo --vault {typed(self._root)}")

    def _vault(self) -> bool:
        is_there, where = self._root.is_dir(), typed(self._root)
        _tell(
            f"Strata would add its settings, an inbox and its reports to {where}, and overwrite nothing."
            if is_there
            else f"Strata would make {where}, with a MEMORY.md and folders for journals and projects."
        )
        if not click.confirm("Use it?", default=True):
            return False
        session, whole = Session.open(self._root) if is_there else None, False
        if session and lacks_a_memory(session):
            _tell("It has no MEMORY.md, so only its links and daily notes would be checked.")
            whole = click.confirm("Add one, with folders for journals and projects?", default=True)
        is_on = session and session.settings.autopilot
        if not is_on:
            _tell(
                "On autopilot, each daily run files what is worth keeping, archives what is outdated and keeps "
                "MEMORY.md within its budget. Every run can be undone. Without it, Strata only suggests those."
            )
        self._books.make_the_vault(
            whole=whole, autopilot=not is_on and click.confirm("Turn the autopilot on?", default=True)
        )
        return True

    def _hosts(self) -> None:
        _title("2. Your agents")
        if not (hosts := setup.hosts_to_connect()):
            _tell("You have connected them already." if read_connections() else "None was found on this machine.")
        for host in hosts:
            with _going_on():
                vault = self._session().snapshot()
                change = Setup(host, None, vault)
                change.connect(vault, "", block=False, recall=False, server=False)
                changed = ", ".join(map(typed, change.draft.changed()))
                _tell(f"To give {host.name} this memory, Strata would add to {changed}.", *change.remarks)
                if click.confirm(f"Connect {host.name}?", default=setup.suits(self._place, host)):
                    self._books.enter(hosts=(*self._books.done.hosts, host.name))
                    # A host that is running may have saved its config while the question waited.
                    connect(self._session(), host, None, "", block=False, recall=False, server=False, dry_run=False)

    def _model(self) -> None:
        _title("3. A model")
        if not (hosts := {host.name: host for host in setup.possible_models()}):
            has_one = load_user_settings().model_command
            _tell(
                "You have one already."
                if has_one
                else "None was found, so rules alone will judge what to keep. `strata curate --help` shows other ways."
            )
            return
        _tell("Rules find under half of what is worth keeping. Your model finds most, and Strata checks each line.")
        first = next(iter(hosts))
        name = click.prompt("Which would it be?", first, type=click.Choice(list(hosts))) if len(hosts) > 1 else first
        with _going_on():
            draft, remarks = as_the_model(self._session(), hosts[name])
            _tell(*remarks)
            if click.confirm(f"Make {name} the model?"):
                self._books.enter(model=name)
                draft.write()

    def _conversations(self) -> None:
        _title("4. Conversations")
        if not (hosts := setup.hosts_with_conversations(self._root)):
            _tell("They are read already." if listening_of(self._root).hosts else "None were found.")
            return
        _tell(
            "If your agent keeps no journal, Strata can learn from what you type to it."
            + ("" if load_user_settings().model_command else " Without a model, little of that reaches MEMORY.md."),
            where_they_go(self._session()),
        )
        for host in hosts:
            if click.confirm(printable(f"Read those of {host.name}, in {typed(folder_of(host.name))}?")):
                self._books.enter(conversations=(*self._books.done.conversations, host.name))
                listen(listening_file(self._root), host.name, folder_of(host.name), dry_run=False)

    def _daily_runs(self) -> None:
        _title("5. The daily run")
        _tell(
            "It checks the vault, files the inbox, archives entries whose `last_used` tag is old, and writes a report."
        )
        wants_the_service = self._wants_the_service()
        # A service that was started sooner would make the first run itself, unseen.
        if wants_the_service or click.confirm("Make the first one now?", default=True):
            self._first_run()
        if wants_the_service:
            self._install_the_service()

    def _wants_the_service(self) -> bool:
        if service.installed(self._root):
            _tell("The service is installed already.")
        elif not service.has_a_manager():
            say(f"No systemd user manager answers here. {service.alternatives(self._root)}")
        else:
            _tell(f"A systemd user service would make one now, and each day at {self._session().settings.schedule}.")
            return click.confirm("Install it?", default=True)
        return False

    def _first_run(self) -> None:
        _title("The first run")
        session = self._session()
        with self._books.first_runs(), _going_on():
            for host in self._books.done.conversations:
                with _going_on():
                    read = import_conversations(session, host, folder_of(host))
                    _tell(f"It {tally(read.outcome.changes) or 'found nothing that you typed'} with {host}.")
                    print_findings(read.findings)
            if self._books.done.model:
                with _going_on():
                    work_through_the_news(session, None, is_for_a_program=False)
            result = maintain(session, ask_model=False)
            _tell(
                f"The daily run {tally(result.changes)}."
                if result.changes
                else "The daily run found nothing to change."
            )
            print_findings(finding for finding in result.findings if finding.code is Code.EDIT_WAITING)
            if waiting := len(result.suggestions) + len(result.outdated):
                _tell(f"`strata review` has {counted(waiting, 'suggestion')} for you.")

    def _install_the_service(self) -> None:
        with _going_on():
            self._books.enter(service=True)
            service.install(self._root, timer=False)
            say("The service is running.")
            if not service.outlives_the_login():
                say("It stops when you log out, unless you turn on lingering: loginctl enable-linger")

    def _session(self) -> Session:
        return Session.open(self._root, progress=ProgressBar(worth_showing=30))


def _show_the_change(name: str, before: bytes, after: bytes) -> None:
    _title(f"{name}, before and after")
    sizes = [f"{len(data.decode(errors='replace').rstrip()):,}" for data in (before, after)]
    if before == after:
        say(f"It is as it was, with {sizes[0]} characters.")
        return
    lines = [
        clipped(line, 2 * _WIDTH)
        for line in diff(name, before, after, context=1).splitlines()[2:]
        if not line.startswith("@@") and line[1:].strip()
    ]
    print_diff("\n".join(lines[:_MOST_LINES_OF_A_DIFF]))
    rest = f"And {counted(len(lines[_MOST_LINES_OF_A_DIFF:]), 'more line')}. " if lines[_MOST_LINES_OF_A_DIFF:] else ""
    say(f"{rest}It had {sizes[0]} characters, and has {sizes[1]}.")


@contextmanager
def _going_on() -> Iterator[None]:
    """One step's failure is told, and does not stop the others."""
    try:
        with plain_errors():
            yield
    except StrataError as error:
        click.echo(f"{styled('That failed:', 'yellow')} {printable(str(error))}")


def described(place: Place) -> str:
    what = f"the memory of {place.host}" if place.host else "your folder" if place.folder.is_dir() else "a new vault"
    return f"{typed(place.folder)}, {what}"


def typed(path: Path) -> str:
    """As it would be typed in a shell."""
    return (
        f"~/{shlex.quote(str(path.relative_to(Path.home())))}"
        if path.is_relative_to(Path.home())
        else shlex.quote(str(path))
    )


def _title(text: str) -> None:
    click.echo(f"\n{styled(text, 'cyan', bold=True)}")


def _tell(*paragraphs: str) -> None:
    width = min(_WIDTH, shutil.get_terminal_size().columns)
    say(*(textwrap.fill(paragraph, width, break_long_words=False, break_on_hyphens=False) for paragraph in paragraphs))

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

from strata.cli.options import named_vault, vault_option
from strata.cli.setup_dialogue import ask_and_do, described, typed
from strata.cli.terminal import say
from strata.commands import setup
from strata.commands.setup import Place
from strata.daemon import service
from strata.model.errors import NoVaultError, StrataError
from strata.records.setups import setup_of, vaults_set_up
from strata.vault.locate import find_vault


@click.command("setup")
@click.option("--undo", is_flag=True, help="Take back all that it did for this vault.")
@vault_option
def command(undo: bool) -> None:
    """Go from nothing to a looked-after memory, a question at a time.

    It finds your agents and their memories. Without a terminal it only prints the commands.

    \b
      strata setup
      strata setup --vault ~/notes
      strata setup --undo --vault ~/notes
    """
    if undo:
        _take_back(_vault_that_was_set_up())
        return
    try:
        named = setup.place_at(find_vault(named_vault(), must_exist=False))
    except NoVaultError:
        named = None
    if named and (cause := setup.why_not_a_vault(named.folder)):
        raise StrataError(cause)
    if _has_a_terminal():
        ask_and_do(named)
    else:
        # A path may hold a line end, and what follows that must stay a comment.
        say(
            *(
                line.replace("\n", "\n# ") if line.startswith("#") else line
                for line in _commands([named] if named else setup.places())
            )
        )


def _has_a_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _commands(places: list[Place]) -> Iterator[str]:
    """A shell script. What needs a choice of the owner's is a comment."""
    place, *others = places
    vault = f"--vault {typed(place.folder)}"
    yield "# There is no terminal to ask in, so nothing was changed. `strata setup` would offer these."
    yield from ("", f"# The vault: {described(place)}", f"strata init {typed(place.folder)} --autopilot")
    yield from (f"# Or: strata setup --vault {typed(other.folder)}" for other in others)
    steps = {
        "Give your agents this memory": [
            f"{'' if setup.suits(place, host) else '# '}strata connect {host.name} {vault}"
            for host in setup.hosts_to_connect()
        ],
        "Have one of them curate it. Your notes are then sent to its model": [
            f"# strata connect {host.name} --curate {vault}" for host in setup.possible_models()
        ],
        "Learn from what you type to them. That is then copied into the vault": [
            f"# strata connect {host.name} --sessions {vault}" for host in setup.hosts_with_conversations(place.folder)
        ],
        "The first run, which `strata undo` takes back": [f"strata maintain {vault}"],
        "One each day from then on": [
            f"strata service install {vault}" if service.has_a_manager() else f"# {service.alternatives(place.folder)}"
        ],
    }
    for title, lines in steps.items():
        if lines:
            yield from ("", f"# {title}", *lines)


def _vault_that_was_set_up() -> Path:
    with suppress(NoVaultError):
        return find_vault(named_vault(), must_exist=False)
    if len(vaults := vaults_set_up()) == 1:
        return vaults[0]
    choice = f"Name one with --vault: {', '.join(map(typed, vaults))}"
    raise StrataError(choice if vaults else "`strata setup` has done nothing that is not taken back.")


def _take_back(root: Path) -> None:
    if not (done := setup_of(root)):
        raise StrataError(f"`strata setup` has done nothing for {root} that is not taken back.")
    if done.service and service.uninstall(root):
        say("The service is removed.")
    for told in setup.take_back(root, done):
        say(told)

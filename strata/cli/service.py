import click

from strata.cli.inputs import open_session
from strata.cli.options import dry_run_option, named_vault, vault_option
from strata.cli.terminal import say
from strata.daemon import service
from strata.vault.locate import find_vault


@click.group("service")
@vault_option
def command() -> None:
    """Install or remove the systemd user service.

    \b
      strata service install
      strata service uninstall
    """


@command.command()
@click.option("--timer", is_flag=True, help="A timer and a one-shot service, instead of a daemon.")
@dry_run_option
@vault_option
def install(timer: bool, dry_run: bool) -> None:
    """Write, enable and start the unit for this vault."""
    root = open_session().snapshot().root
    if dry_run:
        say(*(f"# {file}\n{text}" for file, text in service.units(root, timer=timer).items()))
        return
    say(
        *(f"Wrote {file}" for file in service.install(root, timer=timer)),
        "It is enabled and started. `strata doctor` checks it.",
    )
    if not service.outlives_the_login():
        say("It stops when you log out, unless you turn on lingering: loginctl enable-linger")


@command.command()
@vault_option
def uninstall() -> None:
    """Stop, disable and remove this vault's units."""
    # A unit outlives an unmounted or deleted vault.
    if removed := service.uninstall(find_vault(named_vault(), must_exist=False)):
        say(*(f"Removed {file}" for file in removed))
    else:
        say("No unit is installed for this vault.")

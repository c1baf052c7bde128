"""Commands that run Strata unattended, and tell whether that works."""

from pathlib import Path

import click

from strata.cli import output
from strata.cli.options import dry_run_option, json_option, named_vault, open_session, vault_option


@click.command()
@click.option("--once", is_flag=True, help="Do what is due, if anything is, and exit. For timers and cron.")
@vault_option
def daemon(once: bool) -> None:
    """Maintain the vault each day, and watch it in between.

    SIGTERM finishes the write in hand and stops; SIGHUP reloads the settings.

    \b
      strata daemon
      strata daemon --once
    """
    from strata.app.session import Session
    from strata.daemon import announce, loop

    session = Session.open(named_vault())
    announce.start_logging()
    loop.run_once(session) if once else loop.Daemon(session).run()


@click.command()
@vault_option
@json_option
def status(as_json: bool) -> None:
    """Show the daemon, the last and next run, and health.

    \b
      strata status
    """
    from strata.app import status as use_case

    current = use_case.status(_root_even_if_gone())
    if as_json:
        output.print_json(current)
        return
    watching = f" (process {current.pid}), watching by {current.watching}" * bool(current.pid)
    output.say(
        f"Daemon:   {'running' + watching if current.running else 'not running (`strata service install` sets it up)'}",
        f"Last run: {f'{current.last_run:%Y-%m-%d %H:%M}' if current.last_run else 'never'}",
        f"Next due: {f'{current.next_run:%Y-%m-%d %H:%M}' if current.next_run else 'on another machine'}",
    )
    for error in current.errors:
        click.echo(f"{output.styled('error:', 'red', bold=True)} {output.printable(error)}")
    output.print_findings(finding for finding in current.findings if finding.needs_attention)
    output.print_health(current.health)


@click.command()
@vault_option
@json_option
def doctor(as_json: bool) -> int:
    """Find out why a daily run would not happen.

    Exits 1 if a layer fails.

    \b
      strata doctor
    """
    from strata.daemon.doctor import examine
    from strata.vault.locate import find_vault

    diagnoses = list(examine(find_vault(named_vault())))
    colours = {"ok": "green", "warn": "yellow", "fail": "red"}
    if as_json:
        output.print_json(diagnoses)
    for each in () if as_json else diagnoses:
        detail = f": {output.printable(each.detail)}" * bool(each.detail)
        click.echo(f"{output.styled(f'{each.state:<7}', colours.get(each.state))} {each.layer}{detail}")
        output.say(*[f"        fix: {each.fix}"] * bool(each.fix))
    return int(any(each.state == "fail" for each in diagnoses))


@click.group()
@vault_option
def service() -> None:
    """Install or remove the systemd user service.

    \b
      strata service install
      strata service uninstall
    """


@service.command()
@click.option("--timer", is_flag=True, help="A timer and a one-shot service, instead of a daemon.")
@dry_run_option
@vault_option
def install(timer: bool, dry_run: bool) -> None:
    """Write, enable and start the unit for this vault."""
    from strata.daemon import service as systemd

    session = open_session()
    session.snapshot()
    if dry_run:
        output.say(*(f"# {file}\n{text}" for file, text in systemd.units(session.root, timer=timer).items()))
        return
    output.say(
        *(f"Wrote {file}" for file in systemd.install(session.root, timer=timer)),
        "It is enabled and started. `strata doctor` checks it.",
        "It stops when you log out, unless you turn on lingering: loginctl enable-linger",
    )


@service.command()
@vault_option
def uninstall() -> None:
    """Stop, disable and remove this vault's units."""
    from strata.daemon import service as systemd

    removed = systemd.uninstall(_root_even_if_gone())
    output.say(*[f"Removed {file}" for file in removed] or ["No unit is installed for this vault."])


def _root_even_if_gone() -> Path:
    """A daemon and a unit outlive an unmounted or deleted vault."""
    from strata.vault.locate import find_vault

    return find_vault(named_vault(), must_exist=False)

import click

from strata.cli.options import json_option, named_vault, vault_option
from strata.cli.results import print_findings, print_health
from strata.cli.terminal import print_json, printable, say, styled
from strata.commands.status import status
from strata.daemon import service
from strata.records.daemon_status import Status
from strata.vault.locate import find_vault


@click.command("status")
@vault_option
@json_option
def command(as_json: bool) -> None:
    """Show the daemon, the last and next run, and health.

    \b
      strata status
    """
    # A daemon outlives an unmounted or deleted vault.
    root = find_vault(named_vault(), must_exist=False)
    current = status(root)
    if as_json:
        print_json(current)
        return
    last_run = f"{current.last_run:%Y-%m-%d %H:%M}" if current.last_run else "never"
    next_run = f"{current.next_run:%Y-%m-%d %H:%M}" if current.next_run else "on another machine"
    say(f"Daemon:   {_daemon(current, service.installed(root))}", f"Last run: {last_run}", f"Next due: {next_run}")
    for error in current.errors:
        click.echo(f"{styled('error:', 'red', bold=True)} {printable(error)}")
    print_findings(finding for finding in current.findings if finding.needs_attention)
    print_health(current.health)


def _daemon(current: Status, unit: str | None) -> str:
    if not current.running and unit:
        return f"none; {unit} starts each run" if unit.endswith(".timer") else "not running (`strata doctor` says why)"
    if not current.running:
        return "not running (`strata service install` sets it up)"
    return f"running (process {current.pid}), watching by {current.watching}" if current.pid else "running"

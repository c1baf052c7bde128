import click

from strata.cli.inputs import open_session
from strata.cli.options import json_option, vault_option
from strata.cli.results import print_actions
from strata.cli.terminal import print_json, say, styled
from strata.commands.log import LoggedRun, log


@click.command("log")
@click.option("--limit", type=click.IntRange(1), default=20, show_default=True, help="How many runs to list.")
@vault_option
@json_option
def command(limit: int, as_json: bool) -> None:
    """List the runs and their changes, newest first.

    \b
      strata log --limit 5
    """
    runs = log(open_session())[:limit]
    if as_json:
        print_json(runs)
        return
    for run in runs:
        click.echo(f"{styled(run.run, 'cyan')}  {run.started:%Y-%m-%d %H:%M}  {run.command}{_remark(run)}")
        print_actions(run.changes, indent="    ", most=1_000)
    if not runs:
        say("No run yet.")


def _remark(run: LoggedRun) -> str:
    if run.undone:
        return "  (undone)"
    return "" if run.finished else "  (cut short)"

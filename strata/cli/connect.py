from pathlib import Path

import click

from strata.cli.inputs import open_session
from strata.cli.options import dry_run_option, vault_option
from strata.cli.results import DRY_RUN
from strata.cli.terminal import print_diff, say
from strata.commands.connect import connect, disconnect
from strata.hosts.table import HOSTS


@click.command("connect")
@click.argument("host", type=click.Choice(list(HOSTS)))
@click.option("--project", metavar="NAME", default="", help="Give the host this project, and no other.")
@click.option(
    "--in",
    "folder",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="For one code folder, not for all of yours.",
)
@click.option("--block", is_flag=True, help="A managed block in the host's instructions, instead of a start hook.")
@click.option("--recall", is_flag=True, help="Add a hook that gives each prompt the few entries that bear on it.")
@click.option("--server", is_flag=True, help="For OpenClaw: register the server, which can make it distrust MEMORY.md.")
@click.option("--remove", is_flag=True, help="Take out all that was added.")
@dry_run_option
@vault_option
def command(
    host: str, project: str, folder: Path | None, block: bool, recall: bool, server: bool, remove: bool, dry_run: bool
) -> None:
    """Set an agent host up to use this memory.

    It adds the MCP server or a skill, and a start hook or a managed block that loads the context.

    \b
      strata connect claude --dry-run
      strata connect codex --project atlas --in ~/code/atlas
      strata connect claude --remove
    """
    if folder and not remove and not folder.is_dir():
        raise click.BadParameter(f"There is no folder at {folder}.", param_hint="--in")
    if remove:
        diff, remarks = disconnect(HOSTS[host], folder, dry_run=dry_run)
    else:
        diff, remarks = connect(
            open_session(), HOSTS[host], folder, project, block=block, recall=recall, server=server, dry_run=dry_run
        )
    print_diff(diff)
    say(*(f"Note: {remark}" for remark in remarks))
    if diff:
        say(DRY_RUN if dry_run else f"Done. It takes effect when {host} starts again.")
    else:
        say("Nothing to change.")

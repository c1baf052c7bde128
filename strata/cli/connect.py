import sys
from pathlib import Path

import click

from strata.cli.inputs import open_session
from strata.cli.options import dry_run_option, vault_option
from strata.cli.results import DRY_RUN
from strata.cli.terminal import print_diff, say
from strata.commands.connect import as_the_model, connect, disconnect, stop_curating
from strata.commands.conversations import folder_of, listen, stop_listening_everywhere, where_they_go
from strata.hosts.table import HOSTS, Host
from strata.records.listening import listening_file

_NO_LONGER_READ = "Its conversations are no longer read. The notes that were made of them stay."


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
@click.option("--curate", is_flag=True, help="Only make it the model that edits the memory, with no tools.")
@click.option("--sessions", is_flag=True, help="Only have each daily run read what you typed in its conversations.")
@click.option("--remove", is_flag=True, help="Take out all that was added.")
@dry_run_option
@vault_option
def command(
    host: str,
    project: str,
    folder: Path | None,
    block: bool,
    recall: bool,
    server: bool,
    curate: bool,
    sessions: bool,
    remove: bool,
    dry_run: bool,
) -> None:
    """Set an agent host up to use this memory.

    It adds the MCP server or a skill, and a start hook or a managed block that loads the context.

    \b
      strata connect claude --dry-run
      strata connect claude --curate
      strata connect claude --sessions
      strata connect codex --project atlas --in ~/code/atlas
      strata connect claude --remove
    """
    if folder and not remove and not folder.is_dir():
        raise click.BadParameter(f"There is no folder at {folder}.", param_hint="--in")
    if curate and (project or folder or block or recall or server):
        raise click.UsageError("--curate only sets the model. Connect the host in a command of its own.")
    if sessions and (project or folder or block or recall or server):
        raise click.UsageError("--sessions only reads its conversations. Connect the host in a command of its own.")
    if sessions:
        _listen(host, remove=remove, dry_run=dry_run)
        if not curate:
            return
    if curate and not remove:
        _make_it_the_model(HOSTS[host], dry_run=dry_run)
        return
    if curate:
        diff, remarks = stop_curating(HOSTS[host], however_written=True, dry_run=dry_run), list[str]()
    elif remove:
        diff, remarks = disconnect(HOSTS[host], folder, dry_run=dry_run)
        if not folder and stop_listening_everywhere(host, dry_run=dry_run):
            say(DRY_RUN if dry_run else _NO_LONGER_READ)
            if not diff:
                return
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


def _make_it_the_model(host: Host, *, dry_run: bool) -> None:
    draft, remarks = as_the_model(open_session(), host)
    say(*remarks)
    print_diff(draft.diff())
    if not draft.changed():
        say("Nothing to change.")
    elif dry_run or (sys.stdin.isatty() and not click.confirm("Go on?", default=True)):
        say(DRY_RUN if dry_run else "Nothing was written.")
    else:
        draft.write()
        say("Done. `strata curate --run` works through the news now.")


def _listen(host: str, *, remove: bool, dry_run: bool) -> None:
    session, folder = open_session(), folder_of(host)
    if not listen(listening_file(session.root), host, None if remove else folder, dry_run=dry_run):
        say("Nothing to change.")
    elif remove:
        say(DRY_RUN if dry_run else _NO_LONGER_READ)
    else:
        say(f"Each daily run will read {folder}.", where_they_go(session))
        say(DRY_RUN if dry_run else f"Done. `strata import --sessions {host}` reads it now.")

import click

from strata.cli.inputs import open_session
from strata.cli.options import dry_run_option, json_option, vault_option
from strata.cli.results import print_outcome
from strata.commands.undo import undo


@click.command("undo")
@click.argument("run", required=False)
@dry_run_option
@vault_option
@json_option
def command(run: str | None, dry_run: bool, as_json: bool) -> None:
    """Take back a run, and keep the edits made since.

    Without RUN, it is the last one that changed a note.

    \b
      strata undo
      strata undo 42 --dry-run
    """
    print_outcome(undo(open_session(), run, dry_run=dry_run), as_json)

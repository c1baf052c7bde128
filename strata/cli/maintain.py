import click

from strata.cli.inputs import open_session
from strata.cli.options import dry_run_option, json_option, vault_option
from strata.cli.results import print_maintenance
from strata.cli.terminal import print_json
from strata.commands.maintain import maintain


@click.command("maintain")
@dry_run_option
@click.option("--force", is_flag=True, help="Archive even when most of a note has expired at once.")
@vault_option
@json_option
def command(dry_run: bool, force: bool, as_json: bool) -> None:
    """The daily run: check, archive, file, summarise, report.

    \b
      strata maintain --dry-run
      strata maintain
    """
    result = maintain(open_session(), dry_run=dry_run, force=force)
    if as_json:
        print_json(result)
    else:
        print_maintenance(result)

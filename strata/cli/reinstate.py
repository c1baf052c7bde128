import click

from strata.cli.inputs import open_session
from strata.cli.options import dry_run_option, json_option, vault_option
from strata.cli.results import print_outcome
from strata.commands.reinstate import reinstate


@click.command("reinstate")
@click.argument("withdrawal", metavar="ID")
@dry_run_option
@vault_option
@json_option
def command(withdrawal: str, dry_run: bool, as_json: bool) -> None:
    """Bring a withdrawn entry back.

    \b
      strata reinstate w1a2b3c4d
    """
    print_outcome(reinstate(open_session(), withdrawal, dry_run=dry_run), as_json)

import click

from strata.cli.inputs import open_session
from strata.cli.options import dry_run_option, json_option, vault_option
from strata.cli.results import print_outcome
from strata.commands.forget import forget


@click.command("forget")
@click.argument("entry")
@click.option("--reason", default="", help="For the record, which anyone who reads the vault can see.")
@dry_run_option
@vault_option
@json_option
def command(entry: str, reason: str, dry_run: bool, as_json: bool) -> None:
    """Withdraw an entry, so that nothing brings it back.

    `strata reinstate` or `strata undo` reverses it.

    \b
      strata forget "staging database" --reason "moved to another team"
    """
    print_outcome(forget(open_session(), entry, reason, dry_run=dry_run), as_json)

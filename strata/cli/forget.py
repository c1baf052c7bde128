import sys

import click

from strata.cli.inputs import open_session
from strata.cli.options import dry_run_option, json_option, vault_option
from strata.cli.results import print_outcome
from strata.cli.terminal import printable
from strata.commands.forget import forget, what_else_goes
from strata.model.errors import StrataError


@click.command("forget")
@click.argument("entry")
@click.option("--reason", default="", help="For the record, which anyone who reads the vault can see.")
@click.option("--yes", is_flag=True, help="Do not ask, even if other statements or entries go with it.")
@dry_run_option
@vault_option
@json_option
def command(entry: str, reason: str, yes: bool, dry_run: bool, as_json: bool) -> None:
    """Withdraw an entry, so that nothing brings it back.

    `strata reinstate` or `strata undo` reverses it.

    \b
      strata forget "staging database" --reason "moved to another team"
    """
    session = open_session()
    if others := what_else_goes(session, entry):
        click.echo(printable("\n  ".join(["Forgetting it also takes:", *others])), err=True)
        if not (yes or dry_run) and sys.stdin.isatty():
            yes = click.confirm("Forget them all?", err=True)
            if not yes:
                raise StrataError("Nothing was forgotten.")
    print_outcome(forget(session, entry, reason, is_confirmed=yes or dry_run, dry_run=dry_run), as_json)

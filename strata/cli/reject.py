import click

from strata.cli.inputs import open_session
from strata.cli.options import json_option, vault_option
from strata.cli.results import print_outcome
from strata.commands.accept import reject


@click.command("reject")
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@vault_option
@json_option
def command(ids: tuple[str, ...], as_json: bool) -> None:
    """Turn a suggestion down, also when it comes up again.

    \b
      strata reject 3fa9c01b
    """
    print_outcome(reject(open_session(), ids), as_json)

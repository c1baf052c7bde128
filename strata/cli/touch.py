import click

from strata.cli.inputs import open_session
from strata.cli.options import json_option, vault_option
from strata.cli.results import print_outcome
from strata.commands.touch import touch


@click.command("touch")
@click.argument("entry")
@vault_option
@json_option
def command(entry: str, as_json: bool) -> None:
    """Record that an entry was used today.

    The next `maintain` writes the date into its tag.

    \b
      strata touch "build command"
    """
    print_outcome(touch(open_session(), entry), as_json, undoable=False)

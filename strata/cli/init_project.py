import click

from strata.cli.inputs import open_session
from strata.cli.options import json_option, vault_option
from strata.cli.results import print_outcome
from strata.commands.init_project import init_project


@click.command("init-project")
@click.argument("name")
@vault_option
@json_option
def command(name: str, as_json: bool) -> None:
    """Add a project's core and status notes.

    \b
      strata init-project atlas
    """
    print_outcome(init_project(open_session(), name), as_json)

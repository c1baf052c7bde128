import click

from strata.cli.inputs import open_session
from strata.cli.options import json_option, project_option, vault_option
from strata.cli.results import print_inspection
from strata.cli.terminal import print_json
from strata.commands.check import check


@click.command("check")
@project_option
@click.option("--all", "everything", is_flag=True, help="List every finding, however many there are.")
@vault_option
@json_option
def command(project: str | None, everything: bool, as_json: bool) -> int:
    """Run every check, and change nothing.

    Exits 1 if there is a warning or an error.

    \b
      strata check
      strata check --project atlas --json
    """
    inspection = check(open_session(), project)
    if as_json:
        print_json(inspection)
    else:
        print_inspection(inspection, everything=everything)
    return 0 if inspection.ok else 1

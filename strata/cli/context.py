import click

from strata.cli.inputs import open_session
from strata.cli.options import json_option, vault_option
from strata.cli.terminal import print_json, say
from strata.commands.context import context


@click.command("context")
@click.option(
    "--project", metavar="NAME", help="Add this project's memory. Without it, only --query can bring any of that in."
)
@click.option("--budget", metavar="TOKENS", type=int, help="Default: 8,000.")
@click.option("--query", metavar="TEXT", default="", help="Add what bears on this task.")
@vault_option
@json_option
def command(project: str | None, budget: int | None, query: str, as_json: bool) -> None:
    """Print what an agent should know on waking.

    \b
      strata context --project atlas --budget 4000
      strata context --query "why does the label printer jam?"
    """
    result = context(open_session(), project, budget, query)
    if as_json:
        print_json(result._asdict())
    else:
        say(result.text.rstrip())

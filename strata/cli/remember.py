from datetime import date

import click

from strata.cli.inputs import Day, open_session
from strata.cli.options import json_option, vault_option
from strata.cli.results import print_outcome
from strata.commands.remember import remember
from strata.plans.capture import Capture


@click.command("remember")
@click.argument("text")
@click.option("--subject", metavar="KEY", default="", help="What it is the state of. It supersedes the old value.")
@click.option("--project", metavar="NAME", default="", help="File it in this project's dev-status.")
@click.option("--valid-from", type=Day(), help="The day from which it held. Default: today.")
@click.option("--kind", type=click.Choice(["state", "knowledge"]), help="Default: state if it has a subject.")
@click.option("--source", default="cli", help="Where it came from.")
@vault_option
@json_option
def command(
    text: str, subject: str, project: str, valid_from: date | None, kind: str | None, source: str, as_json: bool
) -> None:
    """Capture a fact in the inbox, for the next run to file.

    \b
      strata remember "Invoices go out on the 3rd"
      strata remember "The gateway is 192.0.2.7" --subject office:gateway
    """
    outcome = remember(open_session(), Capture(text, subject, project, valid_from, kind or "", source))
    print_outcome(outcome, as_json, "That is already the current value.", undoable=False)

from datetime import date

import click

from strata.cli.inputs import Day, open_session
from strata.cli.options import json_option, vault_option
from strata.cli.results import print_outcome
from strata.cli.terminal import say
from strata.commands.remember import remember
from strata.memory.visibility import OWNER, agent
from strata.model.wording import clipped
from strata.plans.capture import KINDS, Capture


@click.command("remember")
@click.argument("text")
@click.option("--subject", metavar="KEY", default="", help="What it is the state of. It supersedes the old value.")
@click.option("--project", metavar="NAME", default="", help="File it with this project.")
@click.option("--valid-from", type=Day(), help="The day from which it held. Default: today.")
@click.option("--kind", type=click.Choice(KINDS), help="It decides where the fact is filed. Only a state expires.")
@click.option(
    "--replaces", metavar="ENTRY", default="", help="The id, or some words, of an entry that no longer holds."
)
@click.option("--whole", is_flag=True, help="That entry's other statements no longer hold either.")
@click.option("--source", default="cli", help="Where it came from. With `agent`, nothing private is shown.")
@vault_option
@json_option
def command(
    text: str,
    subject: str,
    project: str,
    valid_from: date | None,
    kind: str | None,
    replaces: str,
    whole: bool,
    source: str,
    as_json: bool,
) -> None:
    """Capture a fact in the inbox, for the next run to file.

    \b
      strata remember "Invoices go out on the 3rd"
      strata remember "The gateway is 192.0.2.7" --subject office:gateway
      strata remember "Invoices go out on the 5th" --replaces "on the 3rd"
    """
    session = open_session()
    audience = agent(session.snapshot().project(project).name if project else "") if source == "agent" else OWNER
    wanted = Capture(text, subject, project, valid_from, kind or "", source, replaces, is_for_the_whole=whole)
    outcome = remember(session, wanted, audience)
    print_outcome(outcome, as_json, "That is already the current value.", undoable=False)
    if as_json:
        return
    for one in outcome.related:
        say(f"{one.id}  {one.path}:{one.line}  says {one.says}: {clipped(one.text, 200)}")
    if any(one.says == "otherwise" for one in outcome.related):
        say("If one no longer holds, remember this again with --replaces ID. It is still filed once.")

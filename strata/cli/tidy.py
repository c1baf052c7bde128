import sys

import click

from strata.cli.inputs import open_session
from strata.cli.options import json_option, vault_option
from strata.cli.results import print_actions, print_outcome
from strata.cli.terminal import print_diff, print_json, say
from strata.commands.tidy import tidy
from strata.model.results import Tidying
from strata.report.names import tally

_STILL_TOO_LONG = (
    "MEMORY.md is still over its budget. What is private, holds a credential, is linked to or was rejected "
    "does not move: shorten that by hand, or raise its limit in strata.yaml."
)


@click.command("tidy")
@click.option("--yes", is_flag=True, help="Do not ask.")
@vault_option
@json_option
def command(yes: bool, as_json: bool) -> None:
    """Bring MEMORY.md within its budget, in one undoable step.

    What is certainly outdated is archived. Then what a session needs least moves to other notes, word for word.

    \b
      strata tidy
      strata tidy --yes
    """
    session = open_session()
    result = tidy(session, dry_run=not yes)
    if as_json:
        print_json(result)
        return
    if result.diff:
        _preview(result)
        if not (sys.stdin.isatty() and click.confirm("Make these changes?")):
            say("Nothing was written. `strata tidy --yes` makes these changes.")
            return
        result = tidy(session)
    print_outcome(result, as_json, "Nothing to tidy." if result.fits else "Nothing can be moved.")
    if not result.fits:
        say(_STILL_TOO_LONG)


def _preview(result: Tidying) -> None:
    print_diff(result.diff or "")
    print_actions(action for action in result.changes if action.kind == "refused")
    say(f"In all: {tally(action for action in result.changes if action.kind != 'refused')}.")
    if not result.fits:
        say(_STILL_TOO_LONG)

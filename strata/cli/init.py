import os
import shlex
from pathlib import Path

import click

from strata.cli.options import json_option, named_vault, vault_option
from strata.cli.results import print_actions
from strata.cli.terminal import print_json, say
from strata.commands.init import init, session_for_new, set_autopilot


@click.command("init")
@click.argument("path", required=False, type=click.Path(file_okay=False))
@click.option("--template", is_flag=True, help="Add the whole template, even to a vault with another layout.")
@click.option("--autopilot", is_flag=True, help="Turn the autopilot on, as it is in a new vault.")
@vault_option
@json_option
def command(path: str | None, template: bool, autopilot: bool, as_json: bool) -> None:
    """Make a vault, or adopt one that is there.

    An existing vault or agent workspace keeps its own layout. Nothing is ever overwritten.

    \b
      strata init ~/memory
      strata init ~/.openclaw/workspace
    """
    root = Path(path or named_vault() or os.environ.get("OBSIDIAN_VAULT_PATH") or ".").expanduser().resolve()
    layout, outcome = init(session_for_new(root), whole=template)
    if autopilot:
        set_autopilot(root, is_on=True)
    if as_json:
        print_json(outcome)
        return
    print_actions(outcome.changes)
    say(
        f"The vault at {root} is ready, in the {layout.name} layout. Next:",
        f"  strata maintain --dry-run --vault {shlex.quote(str(root))}",
    )
    if not layout.has_memory:
        say(
            "It has no MEMORY.md, so only its links and daily notes are checked. "
            "`strata init --template` adds the four strata."
        )

"""Commands that make a vault or a project."""

import os
from pathlib import Path

import click

from strata.cli.options import json_option, named_vault, open_session, vault_option
from strata.cli.output import print_actions, print_json, print_outcome, say


@click.command()
@click.argument("path", required=False, type=click.Path(file_okay=False))
@click.option("--template", is_flag=True, help="Add the whole template, even to a vault with another layout.")
@vault_option
@json_option
def init(path: str | None, template: bool, as_json: bool) -> None:
    """Make a vault, or adopt one that is there.

    An existing vault or agent workspace keeps its own layout. Nothing is ever overwritten.

    \b
      strata init ~/memory
      strata init ~/.openclaw/workspace
    """
    import shlex

    from strata.app import create

    root = Path(path or named_vault() or os.environ.get("OBSIDIAN_VAULT_PATH") or ".").expanduser().resolve()
    layout, outcome = create.init(root, whole=template)
    if as_json:
        print_json(outcome)
        return
    print_actions(outcome.changes)
    say(
        f"The vault at {root} is ready, in the {layout} layout. Next:",
        f"  strata maintain --dry-run --vault {shlex.quote(str(root))}",
    )
    if layout == "plain":
        say(
            "It has no MEMORY.md, so only its links and daily notes are checked. "
            "`strata init --template` adds the four strata."
        )


@click.command("init-project")
@click.argument("name")
@vault_option
@json_option
def init_project(name: str, as_json: bool) -> None:
    """Add a project's core and status notes.

    \b
      strata init-project atlas
    """
    from strata.app import create

    print_outcome(create.init_project(open_session(), name), as_json)

"""Commands that make a vault or a project."""

import os
import sys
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
    layout, outcome = create.init(create.session_for_new(root), whole=template)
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


@click.command()
@click.argument("path", default="strata-demo", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@json_option
def demo(path: Path, as_json: bool) -> None:
    """Make a vault with six weeks of history, to look around in.

    \b
      strata demo
      strata demo /tmp/try-strata
    """
    import shlex
    from urllib.parse import quote

    from strata.app.demo import demo as make_demo
    from strata.cli.progress import ProgressBar
    from strata.cli.upkeep import print_maintenance

    result = make_demo(path, ProgressBar("Living six weeks", 1) if sys.stderr.isatty() else lambda done, total: None)
    if as_json:
        print_json(result)
        return
    say("Two projects and six weeks of daily runs. This morning's:", "")
    print_maintenance(result)
    say(
        "",
        f"In Obsidian, choose “Open folder as vault” and pick {path}. From then on, this opens the dashboard:",
        f"  obsidian://open?path={quote(str(path / '00-brain/index.md'), safe='')}",
        "Or stay here:",
        *(f"  strata {command} -v {shlex.quote(str(path))}" for command in ("report", "review", "search gateway")),
    )

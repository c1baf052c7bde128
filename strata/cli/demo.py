import shlex
from pathlib import Path
from urllib.parse import quote

import click

from strata.cli.options import json_option
from strata.cli.progress import ProgressBar
from strata.cli.results import print_maintenance
from strata.cli.terminal import print_json, say
from strata.commands.demo import demo


@click.command("demo")
@click.argument("path", default="strata-demo", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@json_option
def command(path: Path, as_json: bool) -> None:
    """Make a vault with six weeks of history, to look around in.

    \b
      strata demo
      strata demo /tmp/try-strata
    """
    highlights, result = demo(path, ProgressBar("Living six weeks", worth_showing=1))
    if as_json:
        print_json(result)
        return
    say("Two projects and six weeks of daily runs. On the way:", "", *highlights)
    say("", "For the last days it has been on autopilot. This morning's run:", "")
    print_maintenance(result)
    say(
        "",
        f"In Obsidian, choose “Open folder as vault” and pick {path}. From then on, this opens the dashboard:",
        f"  obsidian://open?path={quote(str(path / '00-brain/index.md'), safe='')}",
        "Or stay here:",
        *(f"  strata {words} -v {shlex.quote(str(path))}" for words in ("report", "review", "context", "curate")),
    )

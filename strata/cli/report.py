from datetime import date

import click

from strata.cli.inputs import Day, open_session
from strata.cli.options import json_option, vault_option
from strata.cli.terminal import print_json, printable
from strata.commands.report import report, without_obsidian


@click.command("report")
@click.argument("day", metavar="[DATE]", required=False, type=Day())
@vault_option
@json_option
def command(day: date | None, as_json: bool) -> None:
    """Show the latest report, or that of a day.

    \b
      strata report
      strata report 2026-03-31
    """
    path, markdown = report(open_session(), day)
    if as_json:
        print_json({"path": path, "markdown": markdown})
        return
    from rich.console import Console
    from rich.markdown import Markdown

    Console().print(Markdown(printable(without_obsidian(markdown)), hyperlinks=False))

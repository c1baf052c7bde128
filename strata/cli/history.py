from datetime import date

import click

from strata.cli.inputs import Day, open_session
from strata.cli.options import json_option, vault_option
from strata.cli.terminal import print_json, say
from strata.commands.history import SOURCE, FactVersion, history
from strata.memory.facts import UPCOMING


@click.command("history")
@click.argument("key")
@click.option("--as-of", type=Day(), help="Only the version that held on this day.")
@click.option("--known-on", type=Day(), help="Only what had been recorded by this day.")
@vault_option
@json_option
def command(key: str, as_of: date | None, known_on: date | None, as_json: bool) -> None:
    """Show the versions of one fact, or the sources of one entry.

    \b
      strata history "words of an entry"
      strata history office:gateway
      strata history office:gateway --as-of 2026-03-15
    """
    versions = history(open_session(), key, as_of, known_on)
    if as_json:
        print_json(versions)
    elif versions:
        say(*map(_line, versions))
    else:
        say("No version held then.")


def _line(version: FactVersion) -> str:
    if version.status == SOURCE:
        return f"{version.valid_from!s:<24}  {SOURCE:<10}  {version.text}  ({version.path}:{version.line})"
    open_end = "…" if version.status == UPCOMING else "now"
    end = str(version.valid_to or open_end)
    return f"{version.valid_from} to {end:<10}  {version.status:<10}  {version.text}  (recorded {version.recorded})"

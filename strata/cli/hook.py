from contextlib import suppress
from pathlib import Path

import click

from strata.cli.inputs import open_session
from strata.cli.options import vault_option
from strata.cli.terminal import say
from strata.commands.context import context_for_a_hook


@click.command("hook", hidden=True)
@click.option("--project")
@vault_option
def command(project: str | None) -> None:
    """A host's start hook: prints the context, and never fails."""
    with suppress(Exception):
        say(context_for_a_hook(open_session(), project, Path.cwd()).text.rstrip())

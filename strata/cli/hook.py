import json
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import click

from strata.cli.inputs import open_session
from strata.cli.options import vault_option
from strata.cli.terminal import say
from strata.commands.context import context_for_a_hook, context_for_a_prompt
from strata.run.model_process import is_under_a_model_command


@click.command("hook", hidden=True)
@click.option("--project")
@click.option(
    "--prompt", "for_a_prompt", is_flag=True, help="Read the host's JSON, and print what bears on its prompt."
)
@click.option("--workspace", type=click.Path(path_type=Path), help="That of a private chat of OpenClaw's.")
@click.option("--agent", default="main", help="The agent of that chat.")
@vault_option
def command(project: str | None, for_a_prompt: bool, workspace: Path | None, agent: str) -> None:
    """A host's hook: prints the context, and never fails."""
    with suppress(Exception):
        if is_under_a_model_command():
            return
        if workspace:
            # Only this host's hook waits for those modules to load.
            bootstrap = import_module("strata.commands.bootstrap")
            click.echo(bootstrap.context_for_a_private_chat(open_session(), project, workspace, agent), nl=False)
        elif not for_a_prompt:
            say(context_for_a_hook(open_session(), project, Path.cwd()).text.rstrip())
        elif text := context_for_a_prompt(open_session(), project, *_folder_and_prompt()):
            say(text)


def _folder_and_prompt() -> tuple[Path, str]:
    event = json.load(sys.stdin)
    return Path(event.get("cwd") or Path.cwd()), event["prompt"]

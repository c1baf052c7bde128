"""The command line: a thin front over `app/`. Each command imports its use case when it runs, to start fast."""

import gc
import os
import sys
from contextlib import suppress

import click

from strata.cli import agents, distill, govern, history, porting, start, unattended, upkeep
from strata.cli.options import vault_option
from strata.cli.output import printable
from strata.model.errors import StrataError, explain

_SECTIONS = {
    "Start here": [start.demo, start.init, upkeep.maintain, agents.search, distill.review],
    "Set up": [start.init_project, unattended.service, agents.connect, unattended.doctor, unattended.daemon],
    "Look closer": [unattended.status, upkeep.report, upkeep.check, upkeep.links, distill.history, history.log],
    "Add and promote": [distill.remember, distill.accept, distill.reject, history.touch],
    "Serve agents": [agents.context, agents.mcp],
    "Take back": [history.undo, history.restore, govern.forget, govern.reinstate, govern.erase],
    "Move": [porting.export, porting.import_],
}


class _Sectioned(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{command.name:<12}", command.get_short_help_str(64)) for command in commands])


@click.group(cls=_Sectioned, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="strata-vault", prog_name="strata")
@vault_option
def cli() -> None:
    """Looks after an AI agent's long-term memory, kept as an Obsidian vault.

    `strata COMMAND --help` shows examples. For shell completion, add this to ~/.bashrc (zsh and fish alike):

    \b
      eval "$(_STRATA_COMPLETE=bash_source strata)"
    """


for _commands in _SECTIONS.values():
    for _command in _commands:
        cli.add_command(_command)
cli.add_command(agents.hook)


def main() -> None:
    # Nearly all that a command builds lives until it ends, so looking for garbage often is wasted.
    gc.set_threshold(100_000, 50, 100)
    try:
        code = cli.main(prog_name="strata", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        code = 2
    except click.Abort:
        code = _fail("Stopped.")
    except StrataError as error:
        code = _fail(str(error))
    except OSError as error:
        code = _fail(f"{explain(error)}.")
    except Exception as error:
        if os.environ.get("STRATA_DEBUG"):
            raise
        code = _fail(f"An unexpected {type(error).__name__}. This is a fault in Strata; STRATA_DEBUG=1 shows where.")
    gc.freeze()
    sys.exit(code or 0)


def _fail(message: str) -> int:
    with suppress(OSError):
        click.echo(f"strata: {printable(message)}", err=True)
    return 2

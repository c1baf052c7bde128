"""The command line: a thin front over `commands/`, with one file a command. Only the one that is run is loaded."""

import gc
import os
import sys
from contextlib import suppress
from importlib import import_module
from keyword import iskeyword
from types import ModuleType

import click

from strata.cli.options import edit_guarded_option, vault_option
from strata.cli.terminal import printable
from strata.model.errors import NoVaultError, StrataError, explain

# Each command's first line of help stands here too, so that `strata --help` loads none of them.
SECTIONS = {
    "The ten that most people need": {
        "setup": "Go from nothing to a looked-after memory, a question at a time.",
        "check": "Run every check, and change nothing.",
        "maintain": "The daily run: check, archive, file, summarise, report.",
        "report": "Show the latest report, or that of a day.",
        "review": "List what is worth keeping, and what is outdated.",
        "search": "Find entries in the notes, the inbox and the archive.",
        "remember": "Capture a fact in the inbox, for the next run to file.",
        "forget": "Withdraw an entry, so that nothing brings it back.",
        "undo": "Take back a run, and keep the edits made since.",
        "doctor": "Find out why a daily run would not happen.",
    },
    "Set up by hand": {
        "demo": "Make a vault with six weeks of history, to look around in.",
        "init": "Make a vault, or adopt one that is there.",
        "init-project": "Add a project's core and status notes.",
        "connect": "Set an agent host up to use this memory.",
        "service": "Install or remove the systemd user service.",
        "daemon": "Maintain the vault each day, and watch it in between.",
    },
    "Edit": {
        "accept": "Carry a suggestion out.",
        "reject": "Turn a suggestion down, also when it comes up again.",
        "curate": "Have your own model edit the memory, and check its work.",
        "tidy": "Bring MEMORY.md within its budget, in one undoable step.",
        "touch": "Record that an entry was used today.",
        "restore": "Bring back an archived entry or a lost anchor.",
        "reinstate": "Bring a withdrawn entry back.",
        "erase": "Remove an entry's words from everywhere, for good.",
    },
    "Look closer": {
        "status": "Show the daemon, the last and next run, and health.",
        "links": "List links, find broken ones, and fix them.",
        "history": "Show the versions of one fact, or the sources of one entry.",
        "log": "List the runs and their changes, newest first.",
    },
    "For agents and other tools": {
        "context": "Print what an agent should know on waking.",
        "mcp": "Serve the memory over MCP, on stdin and stdout.",
        "export": "Write the memory as Portable Agent Memory JSON.",
        "import": "Add an export, an agent's memory folder or its conversations, as one undoable run.",
    },
}
# Only hosts run `hook`, so the help leaves it out.
_NAMES = sorted(["hook", *(name for commands in SECTIONS.values() for name in commands)])


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _NAMES

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _NAMES:
            # With the names at hand, click can say which one was probably meant.
            self.commands = {name: click.Command(name) for name in _NAMES}
            return None
        module = f"{cmd_name}_" if iskeyword(cmd_name) else cmd_name.replace("-", "_")
        command: click.Command = import_module(f"strata.cli.{module}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{name:<12}", summary) for name, summary in commands.items()])


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="strata-vault", prog_name="strata")
@vault_option
@edit_guarded_option
def cli() -> None:
    """Looks after an AI agent's long-term memory, kept as Markdown.

    `strata COMMAND --help` shows examples. For shell completion, add this to ~/.bashrc (zsh and fish alike):

    \b
      eval "$(_STRATA_COMPLETE=bash_source strata)"
    """


def main() -> None:
    # Nearly all that a command builds lives until it ends, so looking for garbage often is wasted.
    # The daemon and the MCP server look for it themselves, after each job.
    gc.set_threshold(1_000_000, 5, 100)
    try:
        code = cli.main(prog_name="strata", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        code = 2
        if not sys.argv[1:]:
            _first_run().greet()
    except NoVaultError as error:
        code = _fail(f"{error}\n\n{_first_run().memories_to_try()}")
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
    sys.exit(code or 0)


def _first_run() -> ModuleType:
    return import_module("strata.cli.first_run")


def _fail(message: str) -> int:
    with suppress(OSError):
        click.echo(f"strata: {printable(message)}", err=True)
    return 2

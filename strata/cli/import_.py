from pathlib import Path

import click

from strata.cli.inputs import ask_passphrase, open_session
from strata.cli.options import dry_run_option, json_option, vault_option
from strata.cli.results import print_outcome
from strata.cli.terminal import print_json, say
from strata.commands.import_ import import_, open_export


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--verify", is_flag=True, help="Only check the file: is it well-formed, and is it verified?")
@click.option("--key", metavar="HEX", help="Refuse it unless it is signed with this public key.")
@dry_run_option
@vault_option
@json_option
def command(file: Path, verify: bool, key: str | None, dry_run: bool, as_json: bool) -> None:
    """Add an export's entries, as one undoable run.

    Nothing is added twice, and nothing goes straight into MEMORY.md.

    \b
      strata import memory.pam.json --verify
      strata import memory.pam.json
    """
    opened = open_export(file, key, lambda: ask_passphrase(confirm=False))
    if not as_json:
        say(f"The file is {opened.trust}. {opened.why}")
    elif verify:
        print_json({"trust": opened.trust, "why": opened.why})
    if not verify:
        outcome = import_(open_session(), opened.entries, dry_run=dry_run)
        print_outcome(outcome, as_json, "The vault has all of it already.")

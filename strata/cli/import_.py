from pathlib import Path

import click

from strata.cli.inputs import ask_passphrase, open_session
from strata.cli.options import dry_run_option, json_option, vault_option
from strata.cli.results import print_outcome
from strata.cli.terminal import print_json, printable, say
from strata.commands.import_ import import_, open_export, open_folder
from strata.model.wording import counted, listed


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--verify", is_flag=True, help="Only check the file: is it well-formed, and is it verified?")
@click.option("--key", metavar="HEX", help="Refuse it unless it is signed with this public key.")
@dry_run_option
@vault_option
@json_option
def command(file: Path, verify: bool, key: str | None, dry_run: bool, as_json: bool) -> None:
    """Add an export, or an agent's memory folder, as one undoable run.

    A folder is OpenClaw's, Claude Code's, Hermes's or a Cline memory bank, and is only read.
    Nothing is added twice, and nothing goes straight into MEMORY.md.

    \b
      strata import memory.pam.json --verify
      strata import memory.pam.json
      strata import ~/.hermes/memories --dry-run
    """
    if file.is_dir():
        if verify or key:
            raise click.UsageError("A folder has no hashes or signature. --dry-run shows what it would add.")
        _import_folder(file, dry_run=dry_run, as_json=as_json)
        return
    opened = open_export(file, key, lambda: ask_passphrase(confirm=False))
    if not as_json:
        say(f"The file is {opened.trust}. {opened.why}")
    elif verify:
        print_json({"trust": opened.trust, "why": opened.why})
    if not verify:
        outcome = import_(open_session(), opened.entries, dry_run=dry_run)
        print_outcome(outcome, as_json, "The vault has all of it already.")


def _import_folder(path: Path, *, dry_run: bool, as_json: bool) -> None:
    session = open_session()
    folder = open_folder(path, session)
    print_outcome(
        import_(session, folder.entries, dry_run=dry_run, closed=folder.closed),
        as_json,
        "The vault has all of it already.",
    )
    if folder.with_a_credential:
        click.echo(
            f"Left out {counted(folder.with_a_credential, 'entry')} with a credential. `check` there says where.",
            err=as_json,
        )
    if folder.unread:
        click.echo(printable(f"Could not read {listed(folder.unread)}; `strata check` there says why."), err=as_json)

from pathlib import Path

import click

from strata.cli.inputs import ask_passphrase, open_session
from strata.cli.options import dry_run_option, json_option, vault_option
from strata.cli.results import print_outcome
from strata.cli.terminal import print_json, printable, say
from strata.commands.conversations import folder_of, import_conversations, where_they_go
from strata.commands.import_ import import_, open_export, open_folder
from strata.conversations.stores import STORES
from strata.model.wording import counted, listed


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path), required=False)
@click.option(
    "--sessions", "host", type=click.Choice(list(STORES)), help="Read what you typed in this host's conversations."
)
@click.option("--verify", is_flag=True, help="Only check the file: is it well-formed, and is it verified?")
@click.option("--key", metavar="HEX", help="Refuse it unless it is signed with this public key.")
@dry_run_option
@vault_option
@json_option
def command(file: Path | None, host: str | None, verify: bool, key: str | None, dry_run: bool, as_json: bool) -> None:
    """Add an export, an agent's memory folder or its conversations, as one undoable run.

    A folder is OpenClaw's, Claude Code's, Hermes's or a Cline memory bank, and is only read.
    Nothing is added twice, and nothing goes straight into MEMORY.md.

    \b
      strata import memory.pam.json --verify
      strata import memory.pam.json
      strata import ~/.hermes/memories --dry-run
      strata import --sessions claude
    """
    if bool(file) == bool(host) or (host and (verify or key)):
        raise click.UsageError("Give a FILE or a folder, or else only --sessions HOST.")
    if not file:
        _import_conversations(host or "", dry_run=dry_run, as_json=as_json)
        return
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


def _import_conversations(host: str, *, dry_run: bool, as_json: bool) -> None:
    session = open_session()
    imported = import_conversations(session, host, folder_of(host), dry_run=dry_run)
    changed = counted(imported.files_read, "new or changed file")
    print_outcome(imported.outcome, as_json, f"There is nothing new that you typed, in {changed}.")
    remarks = [finding.message for finding in imported.findings]
    for remark in [*remarks, where_they_go(session)] if imported.is_the_first else remarks:
        click.echo(printable(remark), err=as_json)

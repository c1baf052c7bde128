"""Commands that carry memory to another vault or agent."""

import os
import sys
from pathlib import Path

import click

from strata.cli import output
from strata.cli.options import dry_run_option, json_option, open_session, vault_option
from strata.model.errors import StrataError
from strata.model.wording import counted


@click.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--sign", is_flag=True, help="Sign it with your Ed25519 key, which is made on first use.")
@click.option("--encrypt", is_flag=True, help="Seal it under a passphrase: $STRATA_PASSPHRASE, or one that you type.")
@click.option("--private", is_flag=True, help="Include #private entries.")
@click.option("--secrets", is_flag=True, help="Include entries that hold a credential.")
@vault_option
@json_option
def export(file: Path | None, sign: bool, encrypt: bool, private: bool, secrets: bool, as_json: bool) -> None:
    """Write the memory as Portable Agent Memory JSON.

    Without FILE, it goes to stdout.

    \b
      strata export memory.pam.json --sign
      strata export memory.sealed --encrypt
    """
    from strata.app import porting

    if encrypt and not file and (as_json or sys.stdout.isatty()):
        raise click.UsageError("A sealed export is not text. Give it a file.")
    passphrase = _passphrase(confirm=True) if encrypt else None
    result = porting.export(open_session(), private=private, with_secrets=secrets, sign=sign, passphrase=passphrase)
    porting.save(file, result.data) if file else click.echo(result.data, nl=False)
    if file and as_json:
        output.print_json(
            {"file": str(file), "entries": result.entries, "left_out": result.left_out, "public_key": result.public_key}
        )
        return
    lines = [f"Exported {counted(result.entries, 'entry')}."]
    lines += [f"Left out {counted(number, f'{kind} entry')}." for kind, number in result.left_out.items()]
    click.echo("\n".join([*lines, *[f"Public key: {result.public_key}"] * sign]), err=not file)


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--verify", is_flag=True, help="Only check the file: is it well-formed, and is it verified?")
@click.option("--key", metavar="HEX", help="Refuse it unless it is signed with this public key.")
@dry_run_option
@vault_option
@json_option
def import_(file: Path, verify: bool, key: str | None, dry_run: bool, as_json: bool) -> None:
    """Add an export's entries, as one undoable run.

    Nothing is added twice, and nothing goes straight into MEMORY.md.

    \b
      strata import memory.pam.json --verify
      strata import memory.pam.json
    """
    from strata.app import porting

    opened = porting.open_export(file, key, lambda: _passphrase(confirm=False))
    if verify and as_json:
        output.print_json({"trust": opened.trust, "why": opened.why})
    elif not as_json:
        output.say(f"The file is {opened.trust}. {opened.why}")
    if not verify:
        output.print_outcome(
            porting.import_artifact(open_session(), opened.artifact, dry_run=dry_run),
            as_json,
            "The vault has all of it already.",
        )


def _passphrase(*, confirm: bool) -> str:
    """Never an argument, which other users could see."""
    if passphrase := os.environ.get("STRATA_PASSPHRASE"):
        return passphrase
    if not sys.stdin.isatty():
        raise StrataError("This needs a passphrase. Set STRATA_PASSPHRASE, or run it in a terminal.")
    return str(click.prompt("Passphrase", hide_input=True, confirmation_prompt=confirm, err=True))

import sys
from pathlib import Path

import click

from strata.cli.inputs import ask_passphrase, open_session
from strata.cli.options import json_option, vault_option
from strata.cli.terminal import print_json
from strata.commands.export import export, save
from strata.model.wording import counted


@click.command("export")
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--format",
    "form",
    type=click.Choice(["pam", "pam-sdk"]),
    default="pam",
    help="The specification's form, which is whole; or the one that PAM's SDK loads.",
)
@click.option("--sign", is_flag=True, help="Sign it with your Ed25519 key, which is made on first use.")
@click.option(
    "--encrypt", is_flag=True, help="Encrypt it under a passphrase: $STRATA_PASSPHRASE, or one that you type."
)
@click.option("--private", is_flag=True, help="Include #private entries.")
@click.option("--secrets", is_flag=True, help="Include entries that hold a credential.")
@vault_option
@json_option
def command(
    file: Path | None, form: str, sign: bool, encrypt: bool, private: bool, secrets: bool, as_json: bool
) -> None:
    """Write the memory as Portable Agent Memory JSON.

    Without FILE, it goes to stdout.

    \b
      strata export memory.pam.json --sign
      strata export memory.pam --format pam-sdk
      strata export memory.encrypted --encrypt
    """
    if encrypt and not file and (as_json or sys.stdout.isatty()):
        raise click.UsageError("An encrypted export is not text. Give it a file.")
    passphrase = ask_passphrase(confirm=True) if encrypt else None
    result = export(
        open_session(),
        private=private,
        secrets=secrets,
        sign=sign,
        passphrase=passphrase,
        for_the_sdk=form == "pam-sdk",
    )
    if file:
        save(file, result.data)
    else:
        click.echo(result.data, nl=False)
    if file and as_json:
        print_json(
            {"file": str(file), "entries": result.entries, "left_out": result.left_out, "public_key": result.public_key}
        )
        return
    lines = [f"Exported {counted(result.entries, 'entry')}."]
    lines += [f"Left out {counted(number, f'{kind} entry')}." for kind, number in result.left_out.items()]
    if sign:
        lines.append(f"Public key: {result.public_key}")
    click.echo("\n".join(lines), err=not file)

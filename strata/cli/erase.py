import sys

import click

from strata.cli.inputs import open_session
from strata.cli.options import json_option, vault_option
from strata.cli.terminal import print_json, printable, say
from strata.commands.erase import erase, preview
from strata.model.errors import StrataError


@click.command("erase")
@click.argument("entry")
@click.option("--yes", is_flag=True, help="Do not ask.")
@click.option("--all", "everywhere", is_flag=True, help="Every entry with these words, even if they differ.")
@click.option("--dry-run", is_flag=True, help="Only list what would be touched.")
@vault_option
@json_option
def command(entry: str, yes: bool, everywhere: bool, dry_run: bool, as_json: bool) -> None:
    """Remove an entry's words from everywhere, for good.

    This cannot be undone.

    \b
      strata erase "locker code" --dry-run
      strata erase "locker code" --yes
    """
    session = open_session()
    words, places = preview(session, entry, everywhere=everywhere)
    if as_json and dry_run:
        print_json(places)
        return
    click.echo(printable("\n  ".join(["Erasing touches:", *places])), err=as_json)
    if dry_run:
        return
    if not yes and not (sys.stdin.isatty() and click.confirm("Erase for good?", err=True)):
        raise StrataError("Nothing was erased. Erasing cannot be undone, so it needs --yes.")
    receipt = erase(session, words)
    if as_json:
        print_json(receipt)
    else:
        say(f"Receipt {receipt.id}:", *(f"  {name}: {result}" for name, result in receipt.holders.items()))
    if "partially completed" in receipt.holders.values():
        remaining = ", ".join(receipt.remaining) or "the cache"
        raise StrataError(f"The erasure is not complete. Clear these by hand: {remaining}")

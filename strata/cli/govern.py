"""Commands that forget on purpose."""

import sys

import click

from strata.cli import output
from strata.cli.options import dry_run_option, json_option, open_session, vault_option
from strata.model.errors import StrataError


@click.command()
@click.argument("entry")
@click.option("--reason", default="", help="For the record, which anyone who reads the vault can see.")
@dry_run_option
@vault_option
@json_option
def forget(entry: str, reason: str, dry_run: bool, as_json: bool) -> None:
    """Withdraw an entry, so that nothing brings it back.

    `strata reinstate` or `strata undo` reverses it.

    \b
      strata forget "staging database" --reason "moved to another team"
    """
    from strata.app import forgetting

    output.print_outcome(forgetting.forget(open_session(), entry, reason, dry_run=dry_run), as_json)


@click.command()
@click.argument("withdrawal", metavar="ID")
@dry_run_option
@vault_option
@json_option
def reinstate(withdrawal: str, dry_run: bool, as_json: bool) -> None:
    """Bring a withdrawn entry back.

    \b
      strata reinstate w1a2b3c4d
    """
    from strata.app import forgetting

    output.print_outcome(forgetting.reinstate(open_session(), withdrawal, dry_run=dry_run), as_json)


@click.command()
@click.argument("entry")
@click.option("--yes", is_flag=True, help="Do not ask.")
@click.option("--all", "everywhere", is_flag=True, help="Every entry with these words, even if they differ.")
@click.option("--dry-run", is_flag=True, help="Only list what would be touched.")
@vault_option
@json_option
def erase(entry: str, yes: bool, everywhere: bool, dry_run: bool, as_json: bool) -> None:
    """Remove an entry's words from everywhere, for good.

    This cannot be undone.

    \b
      strata erase "locker code" --dry-run
      strata erase "locker code" --yes
    """
    from strata.app import erasing

    session = open_session()
    traces, places = erasing.preview(session, entry, everywhere=everywhere)
    if as_json and dry_run:
        output.print_json(places)
        return
    click.echo(output.printable("\n  ".join(["Erasing touches:", *places])), err=as_json)
    if dry_run:
        return
    if not yes and not (sys.stdin.isatty() and click.confirm("Erase for good?", err=True)):
        raise StrataError("Nothing was erased. Erasing cannot be undone, so it needs --yes.")
    receipt = erasing.erase(session, traces)
    if as_json:
        output.print_json(receipt)
    else:
        output.say(f"Receipt {receipt.id}:", *(f"  {name}: {result}" for name, result in receipt.holders.items()))
    if "partially completed" in receipt.holders.values():
        raise StrataError(
            f"The erasure is not complete. Clear these by hand: {', '.join(receipt.remaining) or 'the cache'}"
        )

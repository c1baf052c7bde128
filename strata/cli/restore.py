import click

from strata.cli.inputs import open_session
from strata.cli.options import dry_run_option, json_option, vault_option
from strata.cli.results import print_outcome
from strata.commands.restore import dismiss_anchor, restore


@click.command("restore")
@click.argument("entry")
@click.option("--dismiss", is_flag=True, help="Let a lost anchor go, instead of bringing it back.")
@dry_run_option
@vault_option
@json_option
def command(entry: str, dismiss: bool, dry_run: bool, as_json: bool) -> None:
    """Bring back an archived entry or a lost anchor.

    ENTRY is an id, or words that only that entry has.

    \b
      strata restore "old broker"
      strata restore --dismiss "radio chosen"
    """
    if dismiss:
        print_outcome(dismiss_anchor(open_session(), entry, dry_run=dry_run), as_json, undoable=False)
    else:
        print_outcome(restore(open_session(), entry, dry_run=dry_run), as_json)

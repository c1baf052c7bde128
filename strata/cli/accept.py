import click

from strata.cli.inputs import open_session
from strata.cli.options import dry_run_option, json_option, vault_option
from strata.cli.results import print_outcome
from strata.commands.accept import accept
from strata.model.errors import StrataError


@click.command("accept")
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@dry_run_option
@vault_option
@json_option
def command(ids: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Carry a suggestion out.

    \b
      strata accept 3fa9c01b
    """
    outcome = accept(open_session(), ids, dry_run=dry_run)
    print_outcome(outcome, as_json)
    if refused := [action for action in outcome.changes if action.kind == "refused"]:
        causes = [f"{action.id} was not accepted: in {action.path}, {action.text}." for action in refused]
        raise StrataError(" ".join(causes))

"""The options that most commands share."""

import sys
from datetime import date
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from strata.app.session import Session


def _remember_vault(context: click.Context, _: click.Parameter, path: str | None) -> None:
    if path:
        context.meta["vault"] = path


vault_option = click.option(
    "--vault",
    "-v",
    type=click.Path(),
    expose_value=False,
    callback=_remember_vault,
    help="The vault. Default: $OBSIDIAN_VAULT_PATH, else the one around this folder.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value, and nothing else.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Show the changes, and make none.")
project_option = click.option("--project", metavar="NAME", help="Leave other projects out.")


class Day(click.ParamType[date]):
    name = "date"

    def convert(self, value: str | date, param: click.Parameter | None, ctx: click.Context | None) -> date:
        from strata.markdown.dates import parse_date

        try:
            return value if isinstance(value, date) else parse_date(value)
        except ValueError as error:
            self.fail(f"{value!r} {error}. Write it as 2026-03-31.", param, ctx)


def named_vault() -> str | None:
    path: str | None = click.get_current_context().meta.get("vault")
    return path


def open_session() -> "Session":
    from strata.app.session import Session
    from strata.cli.progress import ProgressBar

    return Session.open(named_vault(), progress=ProgressBar() if sys.stderr.isatty() else None)

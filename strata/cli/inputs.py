"""What a command is given: its vault, a day, a passphrase."""

import os
import sys
from datetime import date

import click

from strata.cli.options import named_vault, settings_given
from strata.cli.progress import ProgressBar
from strata.markdown.dates import parse_date
from strata.model.errors import StrataError
from strata.run.session import Session


def open_session() -> Session:
    return Session.open(named_vault(), settings_given(), progress=ProgressBar())


class Day(click.ParamType[date]):
    name = "date"

    def convert(self, value: str | date, param: click.Parameter | None, ctx: click.Context | None) -> date:
        try:
            return value if isinstance(value, date) else parse_date(value)
        except ValueError as error:
            self.fail(f"{value!r} {error}. Write it as 2026-03-31.", param, ctx)


def ask_passphrase(*, confirm: bool) -> str:
    """Never an argument, which other users could see."""
    if passphrase := os.environ.get("STRATA_PASSPHRASE"):
        return passphrase
    if not sys.stdin.isatty():
        raise StrataError("This needs a passphrase. Set STRATA_PASSPHRASE, or run it in a terminal.")
    return str(click.prompt("Passphrase", hide_input=True, confirmation_prompt=confirm, err=True))

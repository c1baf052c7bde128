"""Text on a terminal. click drops the colour anywhere else."""

import os
import re

import click
import msgspec

_CONTROL = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]"


def printable(text: str) -> str:
    """A note's text must not be able to steer the terminal."""
    return text if text.replace("\n", "").isprintable() else re.sub(_CONTROL, "", text)


def styled(text: str, colour: str | None = None, *, bold: bool = False) -> str:
    return printable(text) if os.environ.get("NO_COLOR") else click.style(printable(text), fg=colour, bold=bold)


def say(*lines: str) -> None:
    if lines:
        click.echo("\n".join(map(printable, lines)))


def print_json(value: object) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(value), indent=2))


def print_diff(diff: str) -> None:
    colours = {"+": "green", "-": "red", "@": "cyan"}
    for line in diff.splitlines():
        click.echo(styled(line, colours.get(line[:1]), bold=line.startswith(("+++", "--- "))))

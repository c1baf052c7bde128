"""Results on a terminal. click drops the colour anywhere else."""

import os
import re
from collections.abc import Iterable
from itertools import groupby

import click
import msgspec

from strata.model.change import Action
from strata.model.finding import Finding, Severity
from strata.model.results import Inspection, Outcome
from strata.model.wording import counted

_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.INFO: "blue"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_MOST_OF_A_KIND = {Severity.ERROR: 20, Severity.WARNING: 10, Severity.INFO: 3}


def printable(text: str) -> str:
    """A note's text must not be able to steer the terminal."""
    return _CONTROL.sub("", text)


def styled(text: str, colour: str | None = None, *, bold: bool = False) -> str:
    return printable(text) if os.environ.get("NO_COLOR") else click.style(printable(text), fg=colour, bold=bold)


def say(*lines: str) -> None:
    if lines:
        click.echo(printable("\n".join(lines)))


def print_json(value: object) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(value), indent=2))


def print_diff(diff: str) -> None:
    colours = {"+": "green", "-": "red", "@": "cyan"}
    for line in diff.splitlines():
        click.echo(styled(line, colours.get(line[:1]), bold=line.startswith(("+++", "--- "))))


def print_findings(findings: Iterable[Finding], *, everything: bool = False) -> None:
    from strata.report.names import FINDINGS

    for (severity, code), same in groupby(findings, lambda finding: (finding.severity, finding.code)):
        group = list(same)
        click.echo(f"{styled(f'{severity}:', _COLOURS[severity], bold=True)} {FINDINGS[code]} [{code}]")
        shown = group if everything else group[: _MOST_OF_A_KIND[severity]]
        say(*(f"  {each.path}{f':{each.line}' * bool(each.line)}  {each.message}" for each in shown))
        if len(group) > len(shown):
            say(f"  and {len(group) - len(shown):,} more (`strata check --all` lists them)")


def print_inspection(inspection: Inspection, *, everything: bool = False) -> None:
    print_findings(inspection.findings, everything=everything)
    print_health(inspection.health)
    attention = sum(finding.needs_attention for finding in inspection.findings)
    verdict = (
        styled("All is well.", "green", bold=True)
        if inspection.ok
        else styled(f"{counted(attention, 'thing')} to look at.", bold=True)
    )
    review = f" {counted(len(inspection.suggestions), 'suggestion')} to review: strata review" * bool(
        inspection.suggestions
    )
    click.echo(verdict + review)


def print_health(health: dict[str, str]) -> None:
    from strata.report.names import AREAS

    for state, colour in (("warn", "yellow"), ("ok", "green"), ("skipped", None)):
        if areas := [AREAS[area].lower() for area in health if health[area] == state]:
            click.echo(f"{styled(f'{state}:', colour)} {', '.join(areas)}")


def print_actions(actions: Iterable[Action], indent: str = "", most: int = 30) -> None:
    lines = [f"{indent}{action.kind} {action.path}{f': {action.text}' * bool(action.text)}" for action in actions]
    say(*lines[:most], *[f"{indent}and {len(lines) - most:,} more"] * (len(lines) > most))


def print_outcome(
    outcome: Outcome, as_json: bool, nothing: str = "Nothing to change.", *, undoable: bool = True
) -> None:
    if as_json:
        print_json(outcome)
    elif not outcome.changes:
        say(nothing)
    elif outcome.diff:
        print_diff(outcome.diff)
    else:
        print_actions(outcome.changes)
        if undoable and outcome.run:
            say(f"To take it back: strata undo {outcome.run}")

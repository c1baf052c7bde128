"""The results that several commands print."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import click

from strata.cli.terminal import print_diff, print_json, printable, say, styled
from strata.markdown.quoting import excerpt
from strata.model.change import Action
from strata.model.finding import Finding, Severity
from strata.model.results import Inspection, Maintenance, Outcome
from strata.model.suggestion import ARCHIVE, Suggestion
from strata.model.wording import clipped, counted
from strata.report.names import AREAS, FINDINGS

DRY_RUN = "This was a dry run: nothing was written."

_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.INFO: "blue"}
_MOST_OF_A_KIND = {Severity.ERROR: 20, Severity.WARNING: 10, Severity.INFO: 3}
_FIRST_SUGGESTIONS = 3
_LONGEST_SUGGESTION = 130


def print_findings(findings: Iterable[Finding], *, everything: bool = False) -> None:
    for (severity, code), same in groupby(findings, lambda finding: (finding.severity, finding.code)):
        group = list(same)
        click.echo(f"{styled(f'{severity}:', _COLOURS[severity], bold=True)} {FINDINGS[code]} [{code}]")
        shown = group if everything else group[: _MOST_OF_A_KIND[severity]]
        say(*map(_finding_line, shown))
        if len(group) > len(shown):
            say(f"  and {len(group) - len(shown):,} more (`strata check --all` lists them)")


def print_inspection(inspection: Inspection, *, everything: bool = False) -> None:
    print_findings(inspection.findings, everything=everything)
    _print_the_first("Worth keeping", [one for one in inspection.suggestions if one.kind == "promote"])
    _print_the_first("Outdated", inspection.outdated)
    print_health(inspection.health)
    say(*inspection.gaps)
    if inspection.ok:
        line = "Nothing is wrong in what was found." if inspection.gaps else styled("All is well.", "green", bold=True)
    else:
        attention = sum(finding.needs_attention for finding in inspection.findings)
        line = styled(f"{counted(attention, 'thing')} to look at.", bold=True)
    if waiting := len(inspection.suggestions) + len(inspection.outdated):
        line += f" {counted(waiting, 'suggestion')} to review: strata review"
    click.echo(line)


def print_maintenance(result: Maintenance) -> None:
    if result.diff:
        print_diff(result.diff)
    else:
        print_actions(result.changes)
    print_inspection(result)
    say(f"Report: {result.report_path}" if result.run else DRY_RUN)
    if result.run and any(action.kind not in ("summarised", "pruned") for action in result.changes):
        say(f"To take the changes back: strata undo {result.run}")


def print_suggestions(suggestions: list[Suggestion]) -> None:
    for suggestion in suggestions:
        is_outdated = suggestion.to_stratum == ARCHIVE
        move = suggestion.kind if is_outdated else f"{suggestion.from_stratum} → {suggestion.to_stratum}"
        move = move if is_outdated or suggestion.kind in ("promote", "demote") else suggestion.kind
        move = "rewrite" if suggestion.is_a_rewrite else move
        text = (
            suggestion.text
            if suggestion.kind == "promote" or suggestion.is_a_rewrite
            else clipped(suggestion.text, 200)
        )
        click.echo(f"{styled(suggestion.id, 'cyan')}  {move}  {printable(text)}")
        first, *others = (f"{place.path}:{place.line}" for place in suggestion.evidence[:4])
        if is_outdated:
            say(f"          At {first}. {suggestion.reason}" + (f" See {', '.join(others)}" if others else ""))
        elif suggestion.kind not in ("promote", "demote"):
            say(f"          {suggestion.reason}")
        else:
            say(f"          {suggestion.reason} From {', '.join([first, *others])}; to {suggestion.destination}")
        if suggestion.replacement:
            say(f"          {'New' if suggestion.is_a_rewrite else 'Now'}: {suggestion.replacement}")
    if suggestions:
        say("Then: strata accept ID, or strata reject ID")
    if any(suggestion.kind == "demote" for suggestion in suggestions):
        say("To make all the moves out of MEMORY.md at once: strata tidy")


def print_health(health: dict[str, str]) -> None:
    for state, colour in (("warn", "yellow"), ("ok", "green"), ("skipped", None)):
        if areas := [AREAS[area].lower() for area in health if health[area] == state]:
            click.echo(f"{styled(f'{state}:', colour)} {', '.join(areas)}")


def print_actions(actions: Iterable[Action], indent: str = "", most: int = 30) -> None:
    lines = list(map(_action_line, actions))
    if len(lines) > most:
        lines[most:] = [f"and {len(lines) - most:,} more"]
    say(*(indent + line for line in lines))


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


def _print_the_first(title: str, suggestions: Sequence[Suggestion]) -> None:
    if suggestions:
        click.echo(f"{styled('review:', 'cyan', bold=True)} {title}")
    for one in suggestions[:_FIRST_SUGGESTIONS]:
        place, kind = one.evidence[0], f" ({one.kind})" if one.to_stratum == ARCHIVE else ""
        say(f"  {place.path}:{place.line}  {excerpt(one.text, _LONGEST_SUGGESTION)}{kind}")
        if one.replacement:
            say(f"    now: {excerpt(one.replacement, _LONGEST_SUGGESTION)}")
    if rest := suggestions[_FIRST_SUGGESTIONS:]:
        say(f"  and {len(rest)} more")


def _finding_line(finding: Finding) -> str:
    place = f"{finding.path}:{finding.line}" if finding.line else finding.path
    return f"  {place}  {finding.message}"


def _action_line(action: Action) -> str:
    # The autopilot's changes have that kind too, and nobody accepted those.
    verb = "applied" if action.kind == "accepted" else action.kind
    return f"{verb} {action.path}: {action.text}" if action.text else f"{verb} {action.path}"

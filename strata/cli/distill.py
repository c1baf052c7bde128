"""Commands by which knowledge enters, and rises."""

from collections import Counter
from datetime import date
from typing import TYPE_CHECKING

import click

from strata.cli import output
from strata.cli.options import Day, dry_run_option, json_option, open_session, vault_option

if TYPE_CHECKING:
    from strata.app.review import Explanation


@click.command()
@click.argument("text")
@click.option("--subject", metavar="KEY", default="", help="What it is the state of. It supersedes the old value.")
@click.option("--project", metavar="NAME", default="", help="File it in this project's dev-status.")
@click.option("--valid-from", type=Day(), help="The day from which it held. Default: today.")
@click.option("--kind", type=click.Choice(["state", "knowledge"]), help="Default: state if it has a subject.")
@click.option("--source", default="cli", help="Where it came from.")
@vault_option
@json_option
def remember(
    text: str, subject: str, project: str, valid_from: date | None, kind: str | None, source: str, as_json: bool
) -> None:
    """Capture a fact in the inbox, for the next run to file.

    \b
      strata remember "Invoices go out on the 3rd"
      strata remember "The gateway is 192.0.2.7" --subject office:gateway
    """
    from strata.app import capture
    from strata.plans.inbox import Capture

    outcome = capture.remember(open_session(), Capture(text, subject, project, valid_from, kind or "", source))
    output.print_outcome(outcome, as_json, "That is already the current value.", undoable=False)


@click.command()
@click.argument("key")
@click.option("--as-of", type=Day(), help="Only the version that held on this day.")
@click.option("--known-on", type=Day(), help="Only what had been recorded by this day.")
@vault_option
@json_option
def history(key: str, as_of: date | None, known_on: date | None, as_json: bool) -> None:
    """Show the versions of one fact.

    \b
      strata history office:gateway
      strata history office:gateway --as-of 2026-03-15
    """
    from strata.app import capture

    found = capture.history(open_session(), key, as_of, known_on)
    if as_json:
        output.print_json(found)
        return
    lines = [
        f"{each.valid_from} to {each.valid_to or 'now'!s:<10}  {each.status:<10}  {each.text}  (recorded "
        f"{each.recorded})"
        for each in found
    ]
    output.say(*lines or ["No version held then."])


@click.command()
@click.argument("words", nargs=-1)
@click.option("--explain", is_flag=True, help="Say why entries, or those with WORDS, were suggested or not.")
@click.option("--all", "everything", is_flag=True, help="Every suggestion, not only the best.")
@vault_option
@json_option
def review(words: tuple[str, ...], explain: bool, everything: bool, as_json: bool) -> None:
    """List what should rise to a higher stratum.

    \b
      strata review
      strata review --explain "staging port"
    """
    from strata.app import review as use_case

    if explain or words:
        explanations = use_case.explain(open_session(), " ".join(words))
        output.print_json(explanations) if as_json else _print_explanations(explanations, everything or bool(words))
        return
    suggestions = use_case.review(open_session(), everything=everything)
    if as_json:
        output.print_json({"suggestions": suggestions})
        return
    for each in suggestions:
        click.echo(
            f"{output.styled(each.id, 'cyan')}  {each.from_stratum} → {each.to_stratum}  {output.printable(each.text)}"
        )
        sources = ", ".join(f"{place.path}:{place.line}" for place in each.evidence[:4])
        output.say(f"          {each.reason} From {sources}; to {each.destination}")
    output.say(
        "Then: strata accept ID, or strata reject ID"
        if suggestions
        else "Nothing to suggest. `strata review --explain` says why."
    )


@click.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@dry_run_option
@vault_option
@json_option
def accept(ids: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Write a suggestion into its new stratum.

    \b
      strata accept 3fa9c01b
    """
    from strata.app import review as use_case

    output.print_outcome(use_case.settle(open_session(), ids, accepts=True, dry_run=dry_run), as_json)


@click.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@vault_option
@json_option
def reject(ids: tuple[str, ...], as_json: bool) -> None:
    """Turn a suggestion down, also when it comes up again.

    \b
      strata reject 3fa9c01b
    """
    from strata.app import review as use_case

    output.print_outcome(use_case.settle(open_session(), ids, accepts=False), as_json)


def _print_explanations(explanations: "list[Explanation]", everything: bool) -> None:
    """Unless all are asked for, a few examples of each reason."""
    shown: Counter[str] = Counter()
    for each in explanations:
        shown[each.why] += 1
        if everything or each.suggestion or shown[each.why] <= 3:
            verdict = f"suggested as {each.suggestion}: {each.why}" if each.suggestion else f"not suggested: {each.why}"
            output.say(f"{each.path}:{each.line}  {each.text}", f"    {verdict}")
    output.say(*(f"And {count - 3:,} more: {why}" for why, count in shown.items() if count > 3 and not everything))
    if not explanations:
        output.say("No entry of a recent journal, a dev-status or a project-core has those words.")

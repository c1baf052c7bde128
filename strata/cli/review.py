from collections import Counter

import click

from strata.cli.inputs import open_session
from strata.cli.options import json_option, vault_option
from strata.cli.results import print_suggestions
from strata.cli.terminal import print_json, say
from strata.commands.review import Explanation, explanations, review

_EXAMPLES = 3


@click.command("review")
@click.argument("words", nargs=-1)
@click.option("--explain", is_flag=True, help="Say why entries, or those with WORDS, were suggested or not.")
@click.option("--all", "everything", is_flag=True, help="Every suggestion, not only the best.")
@vault_option
@json_option
def command(words: tuple[str, ...], explain: bool, everything: bool, as_json: bool) -> None:
    """List what is worth keeping, and what is outdated.

    \b
      strata review
      strata review --explain "staging port"
    """
    if explain or words:
        explained = explanations(open_session(), " ".join(words))
        if as_json:
            print_json(explained)
        else:
            _print_explanations(explained, everything=everything or bool(words))
        return
    found = review(open_session(), everything=everything)
    if as_json:
        print_json(found)
    elif every := [*found.offers, *found.suggestions, *found.outdated]:
        print_suggestions(every)
    else:
        say("Nothing to suggest. `strata review --explain` says why.")


def _print_explanations(explained: list[Explanation], *, everything: bool) -> None:
    """Unless all are asked for, a few examples of each reason."""
    seen: Counter[str] = Counter()
    for explanation in explained:
        seen[explanation.why] += 1
        if everything or explanation.suggestion or seen[explanation.why] <= _EXAMPLES:
            result = f"suggested as {explanation.suggestion}" if explanation.suggestion else "not suggested"
            say(f"{explanation.path}:{explanation.line}  {explanation.text}", f"    {result}: {explanation.why}")
            if explanation.signals:
                counted = ", ".join(f"{name} {share:+}" for name, share in explanation.signals.items())
                say(f"    score {explanation.score:+}: {counted}")
    if not everything:
        say(*(f"And {count - _EXAMPLES:,} more: {why}" for why, count in seen.items() if count > _EXAMPLES))
    if not explained:
        say("No entry of a journal, a dev-status or a project-core has those words.")

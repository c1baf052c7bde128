from collections import Counter

import click

from strata.cli.inputs import open_session
from strata.cli.options import json_option, vault_option
from strata.cli.terminal import print_json, printable, say, styled
from strata.commands.review import Explanation, explanations, review
from strata.model.suggestion import ARCHIVE, Suggestion
from strata.model.wording import clipped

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
    elif found.suggestions or found.outdated:
        _print_suggestions([*found.suggestions, *found.outdated])
    else:
        say("Nothing to suggest. `strata review --explain` says why.")


def _print_suggestions(suggestions: list[Suggestion]) -> None:
    for suggestion in suggestions:
        is_outdated = suggestion.to_stratum == ARCHIVE
        move = suggestion.kind if is_outdated else f"{suggestion.from_stratum} → {suggestion.to_stratum}"
        text = suggestion.text if suggestion.kind == "promote" else clipped(suggestion.text, 200)
        click.echo(f"{styled(suggestion.id, 'cyan')}  {move}  {printable(text)}")
        first, *others = (f"{place.path}:{place.line}" for place in suggestion.evidence[:4])
        if is_outdated:
            say(f"          At {first}. {suggestion.reason}" + (f" See {', '.join(others)}" if others else ""))
        else:
            say(f"          {suggestion.reason} From {', '.join([first, *others])}; to {suggestion.destination}")
        if suggestion.replacement:
            say(f"          Now: {clipped(suggestion.replacement, 200)}")
    say("Then: strata accept ID, or strata reject ID")
    if any(suggestion.kind == "demote" for suggestion in suggestions):
        say("To make all the moves out of MEMORY.md at once: strata tidy")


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

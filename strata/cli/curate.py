import sys
from typing import BinaryIO

import click
import msgspec

from strata.cli.inputs import open_session
from strata.cli.options import json_option, vault_option
from strata.cli.progress import ProgressBar
from strata.cli.results import print_actions, print_outcome, print_suggestions
from strata.cli.terminal import print_diff, print_json, say
from strata.commands.curate import curate, days_not_seen, model_command, propose, tokens_spent_today
from strata.curation.answer import read_answer
from strata.curation.lines import as_json
from strata.curation.worksheet import Worksheet
from strata.model import limits
from strata.model.wording import counted
from strata.run.overviews import diff_of_the_round
from strata.run.rounds import Curated, Size, apply_what_is_sure
from strata.run.session import Session

_OUT_OF_TOKENS = "Today's `model_daily_tokens` are spent. The next run goes on from here."


@click.command("curate")
@click.option("--run", is_flag=True, help="Have the model command work through the news now.")
@click.option("--budget", type=int, metavar="TOKENS", help=f"The worksheet's size. Default: {limits.USUAL_WORKSHEET}.")
@click.option("--note", "notes", multiple=True, metavar="NAME", help="Put this page on the worksheet too.")
@click.option("--answer", type=click.File("rb"), metavar="FILE", help="Hand in a model's answer; - is stdin.")
@vault_option
@json_option
def command(run: bool, budget: int | None, notes: tuple[str, ...], answer: BinaryIO | None, as_json: bool) -> None:
    """Have your own model edit the memory, and check its work.

    Prints a worksheet that explains itself. On autopilot, an answer's proposals are applied if they pass the checks.

    \b
      strata curate --run
      strata curate > worksheet.txt
      strata curate --answer answer.json
    """
    if run and (answer or notes):
        raise click.UsageError("--run asks the model command itself, so it takes neither --answer nor --note.")
    if run:
        work_through_the_news(open_session(), budget, is_for_a_program=as_json)
    elif answer:
        # Read first: in a pipe, the other `curate` and the model have yet to run.
        read = read_answer(answer.read(limits.ANSWER_BYTES + 1))
        curated = propose(open_session(), read)
        print_json(curated) if as_json else _print_result(curated)
    else:
        _print_worksheet(curate(open_session(), budget, notes=notes), is_for_a_program=as_json)


def work_through_the_news(session: Session, budget: int | None, *, is_for_a_program: bool) -> None:
    """With the autopilot off it stops at a round that is not applied, since the next would not show that."""
    model, bar, rounds = model_command(session, budget), ProgressBar("Curating", worth_showing=1), []
    backlog = days_not_seen(session)
    bar(0, backlog)
    try:
        for curated in model.rounds():
            rounds.append(curated)
            bar.close()
            if not is_for_a_program:
                _print_result(curated, in_brief=True)
            if not session.settings.autopilot and not _offer_the_round(session, may_ask=not is_for_a_program):
                break
            bar(backlog - days_not_seen(session), backlog)
    finally:
        bar.close()
    tokens = tokens_spent_today(session)
    if is_for_a_program:
        print_json({"rounds": rounds, "tokens_today": tokens, "days_left": days_not_seen(session)})
    elif model.is_out_of_tokens:
        say(_OUT_OF_TOKENS)
    else:
        say(f"About {tokens:,} tokens were spent today." if rounds else "There is no news, so no model was asked.")


def _offer_the_round(session: Session, *, may_ask: bool) -> bool:
    """Shows the diff and asks. Returns False if a round goes on waiting."""
    if not (diff := diff_of_the_round(session.snapshot())):
        return True
    if not may_ask:
        return False
    print_diff(diff)
    if not (sys.stdin.isatty() and click.confirm("Make these changes?")):
        say("No note was changed. The round waits in `strata review`.")
        return False
    print_outcome(apply_what_is_sure(session), as_json=False)
    return True


def _print_worksheet(worksheet: Worksheet, *, is_for_a_program: bool) -> None:
    """The notes are JSON in both forms, so that no line of theirs can pass for an instruction."""
    fields = msgspec.structs.asdict(worksheet)
    if is_for_a_program:
        say(as_json(fields))
    else:
        say(fields.pop("instructions"), "", as_json(fields))
        if worksheet.is_blank and not worksheet.more:
            click.echo("Nothing is left to ask.", err=True)


def _print_result(curated: Curated, *, in_brief: bool = False) -> None:
    waiting = [one for one in (*curated.suggestions, *curated.outdated) if one not in curated.applied]
    if not in_brief:
        print_actions(curated.changes)
        print_suggestions(waiting)
        say(*(f"Dropped {one.number}, “{one.proposal}”: {one.cause}." for one in curated.dropped))
    applied = f" {len(curated.applied):,} applied; to take that back: strata undo {curated.run}" if curated.run else ""
    say(f"{counted(curated.taken, 'proposal')} taken, {len(curated.dropped):,} dropped.{applied}")
    say(*map(_size_in_words, curated.memory))
    if not curated.sheet_is_known:
        say("The answer does not name a worksheet that is known here, so the next one asks the same again.")


def _size_in_words(size: Size) -> str:
    characters = f"{size.characters:,}" + f" of {size.max_characters:,}" * bool(size.max_characters)
    lines = f"{size.lines:,}" + f" of {size.max_lines:,}" * bool(size.max_lines)
    return (
        f"{size.path} comes to {characters} characters, in {lines} lines{'' if size.fits else ', which is too much'}."
    )

from typing import BinaryIO

import click
import msgspec

from strata.cli.inputs import open_session
from strata.cli.options import json_option, vault_option
from strata.cli.results import print_suggestions
from strata.cli.terminal import print_json, say
from strata.commands.curate import curate, propose
from strata.curation.answer import read_answer
from strata.curation.page import as_json
from strata.curation.worksheet import Worksheet
from strata.model import limits
from strata.model.wording import counted
from strata.run.rounds import Curated


@click.command("curate")
@click.option("--budget", type=int, metavar="TOKENS", help=f"The worksheet's size. Default: {limits.USUAL_WORKSHEET}.")
@click.option("--answer", type=click.File("rb"), metavar="FILE", help="Hand in a model's answer; - is stdin.")
@vault_option
@json_option
def command(budget: int | None, answer: BinaryIO | None, as_json: bool) -> None:
    """Have your own model propose, and check its work.

    Prints a worksheet that explains itself. Proposals that pass the checks become suggestions.

    \b
      strata curate > worksheet.txt
      strata curate --answer answer.json
    """
    if not answer:
        _print_worksheet(curate(open_session(), budget), is_for_a_program=as_json)
        return
    # Read first: in a pipe, the other `curate` and the model have yet to run.
    read = read_answer(answer.read(limits.ANSWER_BYTES + 1))
    curated = propose(open_session(), read)
    if as_json:
        print_json(curated)
    else:
        _print_result(curated)


def _print_worksheet(worksheet: Worksheet, *, is_for_a_program: bool) -> None:
    """The notes are JSON in both forms, so that no line of theirs can pass for an instruction."""
    fields = msgspec.structs.asdict(worksheet)
    if is_for_a_program:
        say(as_json(fields))
    else:
        say(fields.pop("instructions"), "", as_json(fields))
        if worksheet.is_blank:
            click.echo("Nothing is left to ask.", err=True)


def _print_result(curated: Curated) -> None:
    print_suggestions([*curated.suggestions, *curated.outdated])
    say(*(f"Dropped {one.number}, “{one.proposal}”: {one.cause}." for one in curated.dropped))
    say(f"{counted(curated.taken, 'proposal')} taken, {len(curated.dropped):,} dropped.")
    if not curated.sheet_is_known:
        say("The answer repeats no `sheet` that is known here, so the next worksheet asks the same again.")

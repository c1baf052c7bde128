"""What stands in the inbox and is not the owner's word: a pasted mail or chat, or a line from a host's block.

It is not filed, and is kept out of the context, until the owner ticks it in the review note.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from strata.judge.kinds import gives_a_rule
from strata.judge.passages import passages_in
from strata.judge.voices import is_from_outside
from strata.model.note import Entry, Note
from strata.model.suggestion import OUTSIDE, suggestion_id
from strata.records.ledgers import VERDICTS
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot, remembered


class OutsideWords(NamedTuple):
    """Entries that stand together, and are ticked as one."""

    id: str
    entries: list[Entry]
    is_accepted: bool


@remembered
def outside_words(vault: Snapshot) -> list[OutsideWords]:
    runs = [run for inbox in vault.notes(Role.INBOX) for run in _runs_in(inbox)]
    accepted = {event.id for event in VERDICTS.events(vault) if event.what == "accepted"} if runs else set()
    names = (suggestion_id(" ".join([OUTSIDE, *(entry.text for entry in run)])) for run in runs)
    return [OutsideWords(name, run, name in accepted) for name, run in zip(names, runs, strict=True)]


def _runs_in(inbox: Note) -> Iterator[list[Entry]]:
    """What came through a command has a source of its own, wherever it stands."""
    pasted = {
        passage.entry
        for passage in passages_in(inbox)
        if passage.is_pasted or passage.is_the_hosts or (is_from_outside(passage) and gives_a_rule(passage.text))
    }

    def is_pasted(entry: Entry) -> bool:
        return "source" not in entry.fields and not pasted.isdisjoint(inbox.family(entry))

    outermost = [entry for entry in inbox.entries if not entry.parent]
    yield from ([entry] for entry in outermost if entry.fields.get("source") == OUTSIDE)
    yield from (list(run) for is_outside, run in groupby(outermost, is_pasted) if is_outside)

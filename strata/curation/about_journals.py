"""The passages of the journals that a model is shown, the most promising first."""

from collections.abc import Iterator, Set
from functools import cache

from strata.curation.questions import Line, Question, marked
from strata.judge.from_journals import why_overturned
from strata.judge.passages import Passage, passages_in
from strata.judge.past import key_of, past_of
from strata.judge.proposed.quotations import with_its_context
from strata.judge.ranking import ranked
from strata.judge.scores import scored
from strata.language.noise import noise
from strata.memory.verdicts import verdicts
from strata.memory.visibility import View
from strata.model.note import Kind

_MOST_LINES = 10


def about_journals(view: View, answered: Set[str]) -> Iterator[Question]:
    settled = {*answered, *verdicts(view.vault).said}
    for passages, is_promising in ((_ranked(view, settled), True), (_the_rest(view), False)):
        for passage in passages:
            if key_of(passage) not in settled and _may_be_asked(view, passage):
                shown = [other for other in with_its_context(passage)[:_MOST_LINES] if view.shows(other.entry)]
                keys = list(map(key_of, shown))
                settled.update(keys)
                yield Question(list(map(_line, shown)), keys, is_promising)


def _ranked(view: View, settled: set[str]) -> Iterator[Passage]:
    @cache
    def by_line(path: str) -> dict[int, Passage]:
        return {passage.line: passage for passage in passages_in(view.vault.note(path))}

    past = past_of(view.vault)
    for said, _, told_by in ranked(past, frozenset(settled), lambda _: True):
        passage = None if told_by or past.is_routine(said) else by_line(said.path).get(said.line)
        if passage and not why_overturned(view.vault, passage):
            yield passage


def _the_rest(view: View) -> Iterator[Passage]:
    """Of the latest journals, since a line that the rules think little of can still end a memory."""
    vault = view.vault
    days = [paths for day, paths in vault.journals.items() if day <= vault.today][-vault.settings.recent_days :]
    notes = (vault.note(path) for paths in reversed(days) for path in paths)
    every = [pair for note in notes if not note.outline.generated for pair in scored(note)]
    return (passage for passage, _ in sorted(every, key=lambda pair: -pair[1]) if not noise(passage.text))


def _may_be_asked(view: View, passage: Passage) -> bool:
    return not passage.is_the_hosts and view.shows(passage.entry) and view.may_change(passage.entry)


def _line(passage: Passage) -> Line:
    """A row is given as it stands, or it could not be quoted."""
    entry = passage.entry
    text = entry.text if entry.kind is Kind.ROW else passage.text
    return Line(entry, passage.line, marked(entry, text, sum(1 for _ in passage.lead_ins())))

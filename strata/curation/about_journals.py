"""The passages of the journals that a model is shown, the most promising first."""

from collections.abc import Iterator, Set

from strata.curation.questions import Line, Question, marked
from strata.language.noise import noise
from strata.memory.verdicts import verdicts
from strata.memory.visibility import View
from strata.model.note import Form
from strata.statements.passages import Passage, key_of_passage, passage_of
from strata.statements.routine import routine_of
from strata.statements.scores import scored
from strata.suggest.proposed.quotations import passage_with_context
from strata.suggest.ranking import ranked
from strata.suggest.recurrence import recurrence_of
from strata.timeline.relations import Sureness
from strata.timeline.timeline import timeline_of

_MOST_LINES = 10


def about_journals(view: View, answered: Set[str]) -> Iterator[Question]:
    settled = {*answered, *verdicts(view.vault).said}
    for passages, is_promising in ((_ranked(view, settled), True), (_the_rest(view), False)):
        for passage in passages:
            if key_of_passage(passage) not in settled and _may_be_asked(view, passage):
                shown = [other for other in passage_with_context(passage)[:_MOST_LINES] if view.shows(other.entry)]
                keys = list(map(key_of_passage, shown))
                settled.update(keys)
                yield Question(list(map(_line, shown)), keys, is_promising)


def _ranked(view: View, settled: set[str]) -> Iterator[Passage]:
    vault = view.vault
    for statement, _, told_by in ranked(recurrence_of(vault), frozenset(settled), lambda _: True):
        passage = None if told_by or routine_of(vault).includes(statement) else passage_of(vault, statement)
        if passage and not timeline_of(vault).ending_of(statement, Sureness.POSSIBLE):
            yield passage


def _the_rest(view: View) -> Iterator[Passage]:
    """Of the latest journals, since a line that the rules think little of can still end a memory."""
    vault = view.vault
    days = [paths for day, paths in vault.journals.items() if day <= vault.today][-vault.settings.recent_days :]
    notes = (vault.note(path) for paths in reversed(days) for path in paths)
    every = [pair for note in notes if not note.outline.generated for pair in scored(note)]
    return (passage for passage, _ in sorted(every, key=lambda pair: -pair[1]) if not noise(passage.text))


def _may_be_asked(view: View, passage: Passage) -> bool:
    return not passage.is_from_host and view.shows(passage.entry) and view.may_change(passage.entry)


def _line(passage: Passage) -> Line:
    """A row is given as it stands, or it could not be quoted."""
    entry = passage.entry
    text = entry.text if entry.kind is Form.ROW else passage.text
    return Line(entry, passage.line, marked(entry, text, sum(1 for _ in passage.lead_ins())))

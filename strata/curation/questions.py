"""What a model is asked about: the memories most likely to be outdated, and the most promising passages."""

from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple
from zlib import crc32

from strata.language.noise import noise
from strata.language.signals import Signal
from strata.markdown.quoting import excerpt, plain
from strata.markdown.suspects import redact_on_suspicion, without_suspects
from strata.memory.matching import LASTING_NOTES
from strata.memory.verdicts import verdicts
from strata.memory.visibility import View
from strata.model.note import Entry, Form
from strata.statements.passages import Passage, key_of_passage, passage_of
from strata.statements.routine import routine_of
from strata.statements.scores import scored
from strata.statements.store import entry_of
from strata.suggest.archiving import outdated
from strata.suggest.outdated.survey import Memory, Outdated, Survey
from strata.suggest.proposed.quotations import passage_with_context
from strata.suggest.proposed.retirements import retirements
from strata.suggest.ranking import ranked
from strata.suggest.recurrence import recurrence_of
from strata.timeline.relations import Sureness
from strata.timeline.timeline import timeline_of
from strata.vault.layout import Role

_LONGEST_HEADING = 80

_SIGNS_OF_A_PASSING_STATE = tuple(
    map(Signal, ("is_open", "open_items_heading", "is_ahead", "of_the_moment", "snapshot_heading", "date_stamp"))
)
_MOST_ENTRIES_OF_A_DOUBT = 4
_SUSPICION_BY_SURENESS = 0.4
_SUSPICION_IF_DOUBTED = 1.0
_SUSPICION_IF_PASSING = 0.3
_SUSPICION_IF_OF_THE_PAST = -0.3
_PRIORITY_BY_ROLE = {Role.MEMORY: 1.0, Role.STATUS: 0.5, Role.CORE: 0.3}
"""What every session loads matters most."""

_MOST_LINES = 10


class Line(NamedTuple):
    entry: Entry
    number: int
    text: str
    has_an_id: bool = False
    """A memory has, and a passage of a journal has not."""
    later: Sequence[str] = ()
    doubt: str = ""

    @property
    def heading(self) -> str:
        """The two nearest, and the title only where there is no other."""
        headings = [heading for heading in self.entry.headings if heading.level > 1] or self.entry.headings
        return " > ".join(excerpt(redact_on_suspicion(heading.text), _LONGEST_HEADING) for heading in headings[-2:])


class Question(NamedTuple):
    lines: list[Line]
    """The first is what it asks about."""
    keys: list[str]
    """Those by which it is known to have been answered."""
    is_promising: bool = True


def marked(entry: Entry, text: str, depth: int) -> str:
    """With its check box, and a mark for each item that it stands under."""
    box = f"[{entry.task}] " if entry.task else ""
    return f"{'- ' * depth}{box}{'> ' if entry.quoted else ''}{text}"


def about_memories(view: View) -> list[Question]:
    """A question for each memory that a model may be asked about, answered or not, the most suspect first."""
    memories = _Memories(view)
    return [question for _, question in sorted(map(memories.question, memories.memories), key=lambda pair: -pair[0])]


class _Memories:
    def __init__(self, view: View) -> None:
        survey, self._view = Survey.of(view.vault, everything=True), view
        proposed, suggested = retirements(view.vault), outdated(view.vault)
        doubts = [old for old in suggested if not old.suggestion.certain and old not in proposed and old.entries]
        self._doubts = {doubt.entries[0]: doubt for doubt in doubts if view.shows_suggestion(doubt.suggestion)}
        # What is suggested already is asked about only as a doubt, by its first entry.
        spoken_for = {entry for old in suggested for entry in old.entries} - self._doubts.keys()
        self._memory_of = {
            memory.entry: memory
            for memory in survey.memories
            if view.shows(memory.entry) and view.vault.layout.role(memory.entry.path) in LASTING_NOTES
        }
        self.memories = [
            memory for entry, memory in self._memory_of.items() if view.may_change(entry) and entry not in spoken_for
        ]

    def question(self, memory: Memory) -> tuple[float, Question]:
        """The memory's priority and its question, which is asked again when it changes or a journal has news of it."""
        vault, doubt = self._view.vault, self._doubts.get(memory.entry)
        ending = timeline_of(vault).ending_of(memory.statement, Sureness.POSSIBLE)
        later = ending.later if ending and self._view.shows_place(ending.later.path, ending.later.line) else None
        news = [later] if later and later.is_of_a_journal else []
        others = list(filter(None, [entry_of(vault, later)])) if later and not news else []
        if doubt:
            others += doubt.entries[1:_MOST_ENTRIES_OF_A_DOUBT]
            others += doubt.relies_on.entries[:1] if doubt.relies_on else ()
        line = self._line(memory.entry)._replace(
            later=[f"{later.day}: {later.text}" for later in news], doubt=self._doubt_in_words(doubt) if doubt else ""
        )
        shown = (outer for entry in (memory.entry, *others) for outer in self._with_its_lead_ins(entry))
        lines = [line, *(self._line(entry) for entry in dict.fromkeys(shown) if entry is not memory.entry)]
        keys = [memory.entry.id, *(f"{crc32(f'{memory.entry.id} {later.text}'.encode()):08x}" for later in news)]
        place = " ".join([memory.text, *(plain(outer.text) for outer in memory.above)])
        is_passing = memory.entry.task == " " or any(signal.search(place) for signal in _SIGNS_OF_A_PASSING_STATE)
        suspicion = (
            _SUSPICION_BY_SURENESS * (ending.sureness if ending else 0)
            + (_SUSPICION_IF_DOUBTED if doubt else 0)
            + (_SUSPICION_IF_PASSING if is_passing else 0)
            + (_SUSPICION_IF_OF_THE_PAST if memory.statement.is_of_the_past else 0)
        )
        role = vault.layout.role(memory.entry.path)
        is_promising = suspicion > 0 or role is Role.MEMORY
        return suspicion + _PRIORITY_BY_ROLE.get(role, 0), Question(lines, keys, is_promising)

    def _with_its_lead_ins(self, entry: Entry) -> Iterator[Entry]:
        if memory := self._memory_of.get(entry):
            yield entry
            yield from (outer.entry for outer in memory.above if outer.entry and outer.entry in self._memory_of)

    def _line(self, entry: Entry) -> Line:
        depth = sum(1 for outer in self._memory_of[entry].above if outer.entry)
        return Line(entry, entry.line, marked(entry, self._masked(entry.path, entry.text), depth), has_an_id=True)

    def _masked(self, path: str, text: str) -> str:
        return without_suspects(self._view.vault.note(path).data, text)

    def _doubt_in_words(self, doubt: Outdated) -> str:
        twin = next((entry.id for entry in doubt.entries_of_its_twin if entry in self._memory_of), "")
        extent = f", as the first of a block of {len(doubt.entries)}" if len(doubt.entries) > 1 else ""
        return f"duplicate of {twin}{extent}" if twin else f"{doubt.suggestion.kind}{extent}. {doubt.suggestion.reason}"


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

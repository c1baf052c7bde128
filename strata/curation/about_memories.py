"""The memories that a model is shown, each with what bears on it: those most likely to be outdated first."""

from collections.abc import Iterator
from zlib import crc32

from strata.curation.questions import Line, Question, marked
from strata.language.signals import Signal
from strata.markdown.quoting import plain
from strata.markdown.suspects import without_suspects
from strata.memory.matching import LASTING_NOTES
from strata.memory.visibility import View
from strata.model.note import Entry
from strata.statements.store import entry_of
from strata.suggest.archiving import outdated
from strata.suggest.outdated.survey import Memory, Outdated, Survey
from strata.suggest.proposed.retirements import retirements
from strata.timeline.relations import Sureness
from strata.timeline.timeline import timeline_of
from strata.vault.layout import Role

_PASSES = tuple(
    map(Signal, ("is_open", "open_items_heading", "is_ahead", "of_the_moment", "snapshot_heading", "date_stamp"))
)
_MOST_OF_A_DOUBT = 4
_BY_SURENESS = 0.4
_OF_A_DOUBT = 1.0
_IF_IT_PASSES = 0.3
_IF_A_RECORD = -0.3
_BY_ROLE = {Role.MEMORY: 1.0, Role.STATUS: 0.5, Role.CORE: 0.3}
"""What every session loads matters most."""


def about_memories(view: View) -> list[Question]:
    """Answered or not."""
    memories = _Memories(view)
    return [question for _, question in sorted(map(memories.question, memories.memories), key=lambda pair: -pair[0])]


class _Memories:
    def __init__(self, view: View) -> None:
        survey, self._view = Survey.of(view.vault, everything=True), view
        proposed, every = retirements(view.vault), outdated(view.vault)
        own = [one for one in every if not one.suggestion.certain and one not in proposed and one.entries]
        self._doubts = {one.entries[0]: one for one in own if view.shows_suggestion(one.suggestion)}
        # What is suggested already is asked about only as a doubt, by its first entry.
        spoken_for = {entry for one in every for entry in one.entries} - self._doubts.keys()
        self._memory_of = {
            memory.entry: memory
            for memory in survey.memories
            if view.shows(memory.entry) and view.vault.layout.role(memory.entry.path) in LASTING_NOTES
        }
        self.memories = [
            memory for entry, memory in self._memory_of.items() if view.may_change(entry) and entry not in spoken_for
        ]

    def question(self, memory: Memory) -> tuple[float, Question]:
        """With how likely it is to be outdated. It is asked again when it changes, or a journal has news of it."""
        vault, doubt = self._view.vault, self._doubts.get(memory.entry)
        ending = timeline_of(vault).ending_of(memory.statement, Sureness.POSSIBLE)
        later = ending.later if ending and self._view.shows_place(ending.later.path, ending.later.line) else None
        news = [later] if later and later.is_of_a_journal else []
        others = list(filter(None, [entry_of(vault, later)])) if later and not news else []
        if doubt:
            others += [*doubt.entries[1:_MOST_OF_A_DOUBT], *(doubt.relies_on.entries[:1] if doubt.relies_on else ())]
        line = self._line(memory.entry)._replace(
            later=[f"{later.day}: {later.text}" for later in news], doubt=self._told(doubt) if doubt else ""
        )
        shown = (outer for entry in (memory.entry, *others) for outer in self._with_its_lead_ins(entry))
        lines = [line, *(self._line(entry) for entry in dict.fromkeys(shown) if entry is not memory.entry)]
        keys = [memory.entry.id, *(f"{crc32(f'{memory.entry.id} {later.text}'.encode()):08x}" for later in news)]
        place = " ".join([memory.text, *(plain(outer.text) for outer in memory.above)])
        suspicion = (
            _BY_SURENESS * (ending.sureness if ending else 0)
            + (_OF_A_DOUBT if doubt else 0)
            + (_IF_IT_PASSES if memory.entry.task == " " or any(signal.search(place) for signal in _PASSES) else 0)
            + (_IF_A_RECORD if memory.statement.is_of_the_past else 0)
        )
        role = vault.layout.role(memory.entry.path)
        is_promising = suspicion > 0 or role is Role.MEMORY
        return suspicion + _BY_ROLE.get(role, 0), Question(lines, keys, is_promising)

    def _with_its_lead_ins(self, entry: Entry) -> Iterator[Entry]:
        if memory := self._memory_of.get(entry):
            yield entry
            yield from (outer.entry for outer in memory.above if outer.entry and outer.entry in self._memory_of)

    def _line(self, entry: Entry) -> Line:
        depth = sum(1 for outer in self._memory_of[entry].above if outer.entry)
        return Line(entry, entry.line, marked(entry, self._masked(entry.path, entry.text), depth), has_an_id=True)

    def _masked(self, path: str, text: str) -> str:
        return without_suspects(self._view.vault.note(path).data, text)

    def _told(self, doubt: Outdated) -> str:
        twin = next((entry.id for entry in doubt.entries_of_its_twin if entry in self._memory_of), "")
        extent = f", as the first of a block of {len(doubt.entries)}" if len(doubt.entries) > 1 else ""
        return f"duplicate of {twin}{extent}" if twin else f"{doubt.suggestion.kind}{extent}. {doubt.suggestion.reason}"

"""What is still true: the one place that says whether later text has ended a statement."""

from collections.abc import Callable, Iterable
from datetime import date, timedelta
from functools import cached_property
from itertools import chain, dropwhile
from operator import attrgetter

from strata.language.key_words import WordIndex
from strata.memory.freshness import last_updated
from strata.memory.lifetimes import lifetimes
from strata.memory.verdicts import verdicts
from strata.memory.visibility import SUGGESTION, View
from strata.model.statement import Kind, Statement, Verb, Voice
from strata.records.history import history_of
from strata.statements.store import entry_of, journal_statements, statements_in
from strata.timeline.relate import may_end, relate
from strata.timeline.relations import Effect, Relation, Sureness
from strata.vault.layout import STRATA, Role
from strata.vault.snapshot import Snapshot, remembered

MEMORIES = (*STRATA, Role.TOPIC, Role.INBOX, Role.FEEDBACK)

_MOST_JUDGED = 12
"""Of the later statements that tell of a change, and again of those that do not."""
_AGE_OF_AN_UNDATED_MEMORY = timedelta(180)
"""Before Strata first saw it. Work comes round again, so an older line is of another time."""
_STEPS_THAT_A_PLAN_OUTLIVES = 2


class Timeline:
    """Some statements in order of time. Nothing that is hidden from a model ends another."""

    def __init__(self, vault: Snapshot, statements: Iterable[Statement]) -> None:
        self._vault = vault
        self._statements = list(statements)
        self._endings: dict[tuple[Statement, Sureness], Relation | None] = {}

    def ending_of(self, statement: Statement, sureness: Sureness) -> Relation | None:
        """The latest word on a statement that no longer holds. None if it holds, or the owner has said that it does."""
        if (statement, sureness) not in self._endings:
            # Two undated memories may each seem to end the other.
            self._endings[statement, sureness] = None
            ending = self._by_later_text(statement, sureness) or self._by_later_steps(statement)
            self._endings[statement, sureness] = ending if ending and not self._still_holds(ending) else None
        return self._endings[statement, sureness]

    def _relations_to(self, statement: Statement) -> list[Relation]:
        """How each later statement bears on it, oldest first, from the first that may end it."""
        is_later = self._later_than(statement)
        near = chain.from_iterable(
            index.by_rare_words(statement.words, _MOST_JUDGED, is_later) for index in self._indexes
        )
        in_order = dropwhile(lambda later: not may_end(statement, later), sorted(near, key=attrgetter("order")))
        return list(filter(None, (relate(statement, later) for later in in_order)))

    def relations_from(self, statement: Statement) -> list[Relation]:
        """How a new statement bears on each other one, those that share its rarest words first."""
        near = chain.from_iterable(index.by_rare_words(statement.words, _MOST_JUDGED) for index in self._indexes)
        judged = (relate(earlier, statement) for earlier in near if earlier is not statement)
        return [relation for relation in judged if relation]

    def _by_later_text(self, statement: Statement, sureness: Sureness) -> Relation | None:
        """A value that is said again, or comes back, holds. So does one whose replacement was taken back."""
        relations = (relation for relation in self._relations_to(statement) if relation.sureness >= sureness)
        endings: list[Relation] = []
        for relation in relations:
            if relation.is_an_ending:
                endings.append(relation)
            elif endings and self._restores(relation) and self._may_be_told(relation.later):
                endings = []
        for ending in reversed(endings):
            if self._may_be_told(ending.later) and (followed := self._followed(ending, sureness)):
                return followed
        return None

    def _restores(self, agreement: Relation) -> bool:
        """A task that is listed again is open again. Else it takes a statement of fact."""
        return agreement.later.is_asserted or agreement.later.kind in (Kind.TASK, Kind.BLOCKER)

    def _followed(self, ending: Relation, sureness: Sureness) -> Relation | None:
        """The ending with the newest value in place of its own, or None if it was itself taken back."""
        further = self.ending_of(ending.later, sureness)
        if not further:
            return ending
        if any(update.verb is Verb.TAKES_BACK for update in further.later.updates):
            return None
        return ending._replace(later=further.later) if ending.effect is Effect.REPLACES else ending

    def _by_later_steps(self, statement: Statement) -> Relation | None:
        """A `Next:` line is over once a later journal has a new one. A status note's list lasts until the third."""
        role = self._vault.layout.role(statement.path)
        if statement.kind is not Kind.TASK or not statement.has_a_next_step or not (day := self._day_of(statement)):
            return None
        if role not in (Role.JOURNAL, Role.STATUS, Role.CONTEXT):
            return None
        steps = self._next_steps.get(statement.project, ())
        later = {step.day: step for step in steps if step.day and step.day > day and self._may_be_told(step)}
        outlives = _STEPS_THAT_A_PLAN_OUTLIVES if role is Role.STATUS and self._is_one_of_several(statement) else 0
        if len(later) <= outlives:
            return None
        return Relation(statement, list(later.values())[-1], Effect.OUTDATES, Sureness.LIKELY)

    def _is_one_of_several(self, step: Statement) -> bool:
        others = statements_in(self._vault, [step.path])[step.path]
        return any(
            other.has_a_next_step and other.setting == step.setting and other.line != step.line for other in others
        )

    def _later_than(self, statement: Statement) -> Callable[[Statement], bool]:
        if statement.is_of_a_journal:
            return lambda other: other.order > statement.order and other.is_of_a_journal
        since = earliest_day_of(self._vault, statement)

        def is_later(other: Statement) -> bool:
            if other.is_of_a_journal:
                return (other.day or date.min) >= since
            if other.path == statement.path and (
                other.line <= statement.line <= other.last_line or statement.line <= other.line <= statement.last_line
            ):
                return False
            # Of two memories, the one that tells of a change is the later, unless their days say otherwise.
            if other.day and statement.day:
                return other.day > since or (other.day == since and self._was_captured_later(other, statement))
            return (bool(other.updates) or other.is_done) and (other.day or since) >= since and not statement.day

        return is_later

    def _was_captured_later(self, capture: Statement, other: Statement) -> bool:
        """Of two memories of one day. A note's own order tells nothing, since some people write the newest first."""
        is_waiting = self._vault.layout.role(capture.path) is Role.INBOX
        return bool(capture.sources and other.sources) and (
            capture.line > other.line if capture.path == other.path else is_waiting
        )

    def _day_of(self, statement: Statement) -> date | None:
        """A line of a status note with no day of its own is as old as the note's last update."""
        if not statement.day and statement.has_a_next_step and self._vault.layout.role(statement.path) is Role.STATUS:
            return last_updated(self._vault, statement.path).day
        return statement.day

    def _still_holds(self, ending: Relation) -> bool:
        """True for a memory of which the owner has rejected that, and for work with a step still open."""
        vault = self._vault
        if ending.earlier.is_of_a_journal or not (entry := entry_of(vault, ending.earlier)):
            return False
        has_open_steps = any(step.task == " " for step in vault.note(entry.path).family(entry)[1:])
        return has_open_steps or verdicts(vault).keeps([entry], kind_of_fault(ending))

    def _may_be_told(self, statement: Statement) -> bool:
        entry = entry_of(self._vault, statement)
        return bool(entry and View(self._vault, SUGGESTION).shows(entry))

    @cached_property
    def _indexes(self) -> tuple[WordIndex[Statement], WordIndex[Statement]]:
        """Those that tell of a change or an end, and the others. The first are few, and must not be crowded out."""
        news, others = WordIndex[Statement](), WordIndex[Statement]()
        for statement in self._statements:
            if statement.updates or statement.is_done or statement.ends_a_wait:
                news.add(statement.key_words.split(), statement)
            elif statement.voice in (Voice.OWNER, Voice.AGENT):
                others.add(statement.key_words.split(), statement)
        return news, others

    @cached_property
    def _next_steps(self) -> dict[str, list[Statement]]:
        """Of the journals, by project."""
        steps: dict[str, list[Statement]] = {}
        for statement in self._statements:
            if statement.has_a_next_step and statement.is_of_a_journal:
                steps.setdefault(statement.project, []).append(statement)
        return steps


def earliest_day_of(vault: Snapshot, memory: Statement) -> date:
    """Its day or else the day before Strata saw it change. What the first run saw may be much older."""
    if memory.day:
        return memory.day
    first_run = _day_of_the_first_run(vault)
    entry = entry_of(vault, memory) if first_run else None
    changed = lifetimes(vault).of(entry).last_changed if entry else None
    if first_run and changed and changed > first_run:
        return changed - timedelta(1)
    return (first_run or vault.today) - _AGE_OF_AN_UNDATED_MEMORY


def kind_of_fault(ending: Relation) -> str:
    """What the review calls an entry that was ended so."""
    return "finished" if ending.earlier.kind in (Kind.TASK, Kind.BLOCKER) else "superseded"


@remembered
def timeline_of(vault: Snapshot) -> Timeline:
    """Of every memory and every journal."""
    memories = chain.from_iterable(statements_in(vault, vault.paths_of(*MEMORIES)).values())
    return Timeline(vault, [*memories, *journal_statements(vault)])


@remembered
def _day_of_the_first_run(vault: Snapshot) -> date | None:
    days = (lifetime.first_seen for lifetime in history_of(vault).state.lifetimes)
    return min(filter(None, days), default=None)

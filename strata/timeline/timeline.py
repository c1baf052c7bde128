"""What is still true: the one place that says whether later text has ended a statement."""

from collections.abc import Callable, Iterable
from datetime import date, timedelta
from functools import cached_property
from itertools import chain, dropwhile
from operator import attrgetter

from strata.language.key_words import WordIndex
from strata.memory.freshness import day_last_confirmed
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
    """Some statements in order of time. One that is hidden from a model ends no other, unless all `are_shown`."""

    def __init__(self, vault: Snapshot, statements: Iterable[Statement], *, are_shown: bool = False) -> None:
        self._vault = vault
        self._are_shown = are_shown
        self.statements = list(statements)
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
        endings: list[Relation] = []
        for relation in self._relations_to(statement):
            if relation.is_an_ending:
                endings += [relation] if relation.sureness >= sureness else []
            elif endings and _says_it_again(relation) and self._may_be_told(relation.later):
                endings = []
        for ending in reversed(endings):
            if self._may_be_told(ending.later) and (followed := self._followed(ending)):
                return followed
        return None

    def _followed(self, ending: Relation) -> Relation | None:
        """The ending with the newest value in place of its own, or None if it was itself taken back."""
        further = self.ending_of(ending.later, Sureness.LIKELY)
        if not further:
            return ending
        if any(update.verb in (Verb.TAKES_BACK, Verb.RETURNS_TO) for update in further.later.updates):
            return None
        return ending._replace(later=further.later) if ending.effect is Effect.REPLACES else ending

    def _by_later_steps(self, step: Statement) -> Relation | None:
        """A `Next:` line is over once a later journal has a new one. A status note's lasts until the third."""
        role = self._vault.layout.role(step.path)
        if (
            step.kind is not Kind.TASK
            or not step.has_a_next_step
            or role not in (Role.JOURNAL, Role.STATUS, Role.CONTEXT)
        ):
            return None
        entry = entry_of(self._vault, step) if role is Role.STATUS else None
        day = step.day or (day_last_confirmed(self._vault, entry) if entry else date.max)
        newer = (other for other in self._next_steps.get(step.project, ()) if other.order[0] > day)
        by_day = {other.day: other for other in newer if self._may_be_told(other)}
        if len(by_day) <= (_STEPS_THAT_A_PLAN_OUTLIVES if role is Role.STATUS else 0):
            return None
        return Relation(step, list(by_day.values())[-1], Effect.OUTDATES, Sureness.LIKELY)

    def _later_than(self, statement: Statement) -> Callable[[Statement], bool]:
        """Tells whether another statement was made after this one."""
        if statement.is_of_a_journal:
            return lambda other: other.is_of_a_journal and other.order > statement.order
        since = earliest_day_of(self._vault, statement)
        return lambda other: (
            other.order[0] >= since if other.is_of_a_journal else self._is_a_later_memory(other, statement, since)
        )

    def _is_a_later_memory(self, other: Statement, memory: Statement, since: date) -> bool:
        """By their days. With none, one that reports a change is later than those above it and those of other notes."""
        layout, is_below = self._vault.layout, other.line > memory.last_line
        if other.path == memory.path:
            # A note that an index lists is all one memory.
            is_one_memory = layout.kind.is_an_index and layout.role(memory.path) is Role.TOPIC
            if is_one_memory or not (is_below or other.last_line < memory.line):
                return False
        if other.day and (memory.day or other.sources):
            comes_after = (
                is_below if other.path == memory.path else layout.role(other.path) is Role.INBOX or not memory.day
            )
            return other.day > since or (other.day == since and bool(other.sources) and comes_after)
        is_a_report = other.is_done or (bool(other.updates) and (other.is_of_the_past or " now " in other.text))
        is_in_order = other.day >= since if other.day else other.path != memory.path or is_below
        return is_a_report and is_in_order and not memory.day

    def _still_holds(self, ending: Relation) -> bool:
        """True for work with a step still open, and for a memory whose ending the owner has rejected."""
        vault = self._vault
        if ending.earlier.is_of_a_journal or not (entry := entry_of(vault, ending.earlier)):
            return False
        has_open_steps = any(step.task == " " for step in vault.note(entry.path).family(entry)[1:])
        return has_open_steps or verdicts(vault).keeps([entry], kind_of_fault(ending), day_of_the_news(ending))

    def _may_be_told(self, statement: Statement) -> bool:
        if self._are_shown:
            return True
        entry = entry_of(self._vault, statement)
        return bool(entry and View(self._vault, SUGGESTION).shows(entry))

    @cached_property
    def _indexes(self) -> tuple[WordIndex[Statement], WordIndex[Statement]]:
        """Those that tell of a change or an end, and the others. The first are few, and must not be crowded out."""
        news, others = WordIndex[Statement](), WordIndex[Statement]()
        for statement in self.statements:
            if statement.updates or statement.is_done or statement.ends_a_wait:
                news.add(statement.key_words.split(), statement)
            elif statement.voice in (Voice.OWNER, Voice.AGENT):
                others.add(statement.key_words.split(), statement)
        return news, others

    @cached_property
    def _next_steps(self) -> dict[str, list[Statement]]:
        """Of the journals, by project."""
        steps: dict[str, list[Statement]] = {}
        for statement in self.statements:
            if statement.has_a_next_step and statement.is_of_a_journal:
                steps.setdefault(statement.project, []).append(statement)
        return steps


def _says_it_again(agreement: Relation) -> bool:
    """True for a statement of fact, and for a task that is listed again."""
    return agreement.later.is_asserted or agreement.later.is_open_work


def day_of_the_news(ending: Relation) -> date:
    """A rejection before this day does not cover the ending. Only a line that tells of a change is news."""
    return ending.later.order[0] if ending.later.updates else date.min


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
    return "finished" if ending.earlier.is_open_work else "superseded"


@remembered
def timeline_of(vault: Snapshot) -> Timeline:
    """Of every memory and every journal."""
    memories = chain.from_iterable(statements_in(vault, vault.paths_of(*MEMORIES)).values())
    return Timeline(vault, [*memories, *journal_statements(vault)])


@remembered
def _day_of_the_first_run(vault: Snapshot) -> date | None:
    days = (lifetime.first_seen for lifetime in history_of(vault).state.lifetimes)
    return min(filter(None, days), default=None)

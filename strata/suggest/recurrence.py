"""What other days show of a journal's line: they repeat it, recall it or bury it in routine."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from functools import cached_property
from itertools import chain
from operator import attrgetter

from strata.language.key_words import WordIndex
from strata.memory.uses import recalls
from strata.model.statement import Statement
from strata.statements.reading import statement_of_passage
from strata.statements.routine import routine_of
from strata.statements.scores import RECALLED, Features, scored
from strata.statements.store import journal_statements
from strata.timeline.relate import tell_one_fact
from strata.vault.snapshot import Snapshot, remembered

OFTEN = 3
"""On this many days, a recalled passage is worth keeping whatever it says."""
_MOST_COMPARED_PER_WORD = 6
"""How many earlier statements with a word are compared with the next that has it."""


class Recurrence:
    def __init__(self, vault: Snapshot) -> None:
        self._vault = vault
        self._days_recalled: dict[tuple[str, int], int] = {}
        recalled = {(statement.path, statement.line): statement for statement in self._recalled()}
        merged = (recalled.get((statement.path, statement.line), statement) for statement in journal_statements(vault))
        self.statements = [
            statement for statement in merged if statement.worth.may_rise or statement.worth.reads_as_a_fact
        ]
        """Those that could be suggested, oldest first."""

    def _recalled(self) -> Iterator[Statement]:
        """The statements of recalled passages. They are read anew, since they may rise however low they score."""
        vault, recalls_by_id = self._vault, recalls(self._vault)
        for path in {recall.path for recall in recalls_by_id.values()}:
            if vault.exists(path) and (day := vault.layout.day_of(path)):
                for passage, score in scored(vault.note(path)):
                    if recall := recalls_by_id.get(passage.entry.id):
                        self._days_recalled[path, passage.line] = len(recall.days)
                        yield statement_of_passage(vault, passage, score, day, is_wanted=True)

    def days_recalled(self, statement: Statement) -> int:
        return self._days_recalled.get((statement.path, statement.line), 0)

    def features(self, statement: Statement) -> Features:
        return routine_of(self._vault).features(statement) | {
            "days.recurs": float(self.may_recur(statement)),
            RECALLED: float(min(self.days_recalled(statement), OFTEN)),
        }

    def may_recur(self, statement: Statement) -> bool:
        """True for a fact that another journal has in the same words or, in the last month, in most of them."""
        return statement.worth.reads_as_a_fact and (
            len(self._journals_by_words.get(statement.key_words, ())) > 1
            or (statement.path, statement.line) in self._reworded
        )

    def repeats_of(self, statement: Statement) -> list[Statement]:
        """All that tell its fact, itself among them, oldest first."""
        near = (other for other in self._index.near(statement.words) if other.order != statement.order)
        return sorted(
            [statement, *(other for other in near if tell_one_fact(statement, other))], key=attrgetter("order")
        )

    @cached_property
    def _index(self) -> WordIndex[Statement]:
        return WordIndex((statement.key_words.split(), statement) for statement in self.statements)

    @cached_property
    def _journals_by_words(self) -> dict[str, set[str]]:
        journals: dict[str, set[str]] = {}
        for statement in self.statements:
            journals.setdefault(statement.key_words, set()).add(statement.path)
        return journals

    @cached_property
    def _reworded(self) -> set[tuple[str, int]]:
        """The places of recent statements that share half of their words with one of another journal."""
        since = self._vault.today - timedelta(self._vault.settings.recent_days)
        recent = [statement for statement in self.statements if (statement.day or since) >= since]
        counts = Counter(chain.from_iterable(statement.key_words.split() for statement in recent))
        holders: dict[str, list[Statement]] = {}
        places = set[tuple[str, int]]()
        for statement in recent:
            words, near = statement.words, set[Statement]()
            # Two that share half of their words share one of the rarer half.
            for word in sorted(statement.key_words.split(), key=counts.__getitem__)[: len(words) // 2 + 1]:
                near.update(holders.setdefault(word, [])[-_MOST_COMPARED_PER_WORD:])
                holders[word].append(statement)
            for other in near:
                size = max(len(words), len(other.words), 3)
                if other.path != statement.path and 2 * len(words & other.words) >= size:
                    places |= {(statement.path, statement.line), (other.path, other.line)}
        return places


@remembered
def recurrence_of(vault: Snapshot) -> Recurrence:
    return Recurrence(vault)

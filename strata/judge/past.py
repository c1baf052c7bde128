"""All the journals together: what other days show of a passage. They repeat it, bury it in routine, or overturn it."""

import math
from collections import Counter
from collections.abc import Iterator
from datetime import date
from functools import cached_property
from itertools import takewhile
from operator import eq
from typing import NamedTuple
from zlib import crc32

from strata.judge.features import Features
from strata.judge.passages import Passage
from strata.judge.readings import Mention, mention_of, readings
from strata.judge.scores import RECALLED, scored
from strata.language.compare import Relation, are_one_fact, compare
from strata.language.key_words import WordIndex, key_words, value_words
from strata.memory.recalls import recalls
from strata.vault.snapshot import Snapshot, remembered

OFTEN = 3
"""On this many days, a recalled passage is worth keeping whatever it says."""

_DAYS_AROUND = 10
"""Days with a journal, on each side. A year and a month of journals are then scored alike."""
_DAYS_OF_ROUTINE = 15
_MOST_COMPARED = 12
_MOST_VALUES = 2
_LONG_SENTENCE = 10
"""In key words."""
_MOST_OTHER_WORDS = 4


class Said(NamedTuple):
    """Sorts by time."""

    day: date
    path: str
    line: int
    mention: Mention

    @property
    def words(self) -> frozenset[str]:
        return frozenset(self.mention.words.split())

    @property
    def key(self) -> str:
        """It names the passage in a verdict, and stays the same while other lines of its journal come and go."""
        return _key(self.path, self.mention.words)


def key_of(passage: Passage) -> str:
    return _key(passage.entry.path, " ".join(sorted(key_words(passage.text))))


def _key(path: str, words: str) -> str:
    return f"{crc32(f'{path} {words}'.encode()):08x}"


class _Day(NamedTuple):
    shapes: Counter[int]
    headings: Counter[int]


class Past:
    def __init__(self, vault: Snapshot) -> None:
        self._vault = vault
        self._readings = readings(vault)
        days = ((day, [path for path in paths if path in self._readings]) for day, paths in vault.journals.items())
        self._paths = {day: paths for day, paths in days if paths}
        self._dates = list(self._paths)
        self._positions = {day: position for position, day in enumerate(self._dates)}
        self._days: dict[date, _Day] = {}
        self.said = [
            Said(day, path, mention.line, mention)
            for day, paths in self._paths.items()
            for path in paths
            for mention in self._readings[path].mentions
        ]
        recalled = {said[:3]: (said, days) for said, days in self._recalled()}
        self._days_recalled = {when: days for when, (_, days) in recalled.items()}
        if recalled:
            others = (said for said in self.said if said[:3] not in recalled)
            self.said = [*others, *(said for said, _ in recalled.values())]

    def _recalled(self) -> Iterator[tuple[Said, int]]:
        """They are read anew, since the cache has left out what scores low."""
        every = recalls(self._vault)
        for path in {recall.path for recall in every.values()} & self._readings.keys():
            for passage, score in scored(self._vault.note(path)):
                if (recall := every.get(passage.entry.id)) and (day := self._vault.layout.day_of(path)):
                    mention = mention_of(passage, score, is_wanted=True)
                    yield Said(day, path, passage.line, mention), len(recall.days)

    def days_recalled(self, said: Said) -> int:
        return self._days_recalled.get(said[:3], 0)

    def has_read(self, path: str) -> bool:
        return path in self._readings

    def features(self, said: Said) -> Features:
        """How usual it is among the days around it."""
        around, mention = self._around(said.day, _DAYS_AROUND), said.mention
        return {
            "days.same_line": math.log(max(1, sum(day.shapes[mention.shape] for day in around))),
            "days.same_heading": math.log(
                max(1, sum(day.headings[mention.heading] for day in around if mention.section))
            ),
            "days.recurs": float(mention.is_a_statement and self.may_recur(said)),
            RECALLED: float(min(self.days_recalled(said), OFTEN)),
        }

    def is_routine(self, said: Said) -> bool:
        """Its like is written on five days, and on a quarter of those around it."""
        around = self._around(said.day, _DAYS_OF_ROUTINE)
        return sum(said.mention.shape in day.shapes for day in around) >= max(5, len(around) / 4)

    def may_recur(self, said: Said) -> bool:
        """In another journal: in the same words or, in the last month, in most of them."""
        return len(self._journals_by_words.get(said.mention.words, ())) > 1 or (said.path, said.line) in self._reworded

    def repeats_of(self, said: Said) -> list[Said]:
        """All that say the same, itself among them, oldest first."""
        same = (other for other in self._near(said) if _say_the_same(said.mention, other.mention))
        return sorted([said, *same], key=lambda other: other[:3])

    def contrary_to(self, said: Said) -> Iterator[Said]:
        """Of two long lines on one matter, each has some number that the other lacks. So most words must be shared."""
        words = said.words
        for other in self._near(said)[:_MOST_COMPARED]:
            fewest_shared = max(0.6 * max(len(words), len(other.words)), len(words) - _MOST_OTHER_WORDS)
            if other.path != said.path and len(words & other.words) >= fewest_shared and _are_at_odds(said, other):
                yield other

    def retiring(self, said: Said, words: frozenset[str]) -> Iterator[Said]:
        """Later passages that give up a thing which it holds to, or take it back. `words` is all that it tells."""
        own = said.mention
        for other in self._overturning.near(words):
            if other[:3] > said[:3] and not _say_the_same(own, other.mention):
                things = (set(thing.split()) for thing in other.mention.retires if thing not in own.retires)
                shared = len(said.words & other.words)
                is_its_matter = shared >= max(2, len(other.words) / 3, len(said.words) / 4)
                if any(thing <= said.words for thing in things) or (
                    other.mention.takes_back and not own.overturns and is_its_matter
                ):
                    yield other

    def _near(self, said: Said) -> list[Said]:
        near = (other for other in self._index.near(said.words) if other[:3] != said[:3])
        return [other for other in near if not _have_two_subjects(said.mention, other.mention)]

    @cached_property
    def _index(self) -> WordIndex[Said]:
        return WordIndex((said.mention.words.split(), said) for said in self.said)

    @cached_property
    def _overturning(self) -> WordIndex[Said]:
        return WordIndex((said.mention.words.split(), said) for said in self.said if said.mention.overturns)

    @cached_property
    def _journals_by_words(self) -> dict[str, set[str]]:
        journals: dict[str, set[str]] = {}
        for said in self.said:
            journals.setdefault(said.mention.words, set()).add(said.path)
        return journals

    @cached_property
    def _reworded(self) -> set[tuple[str, int]]:
        today, days = self._vault.today, self._vault.settings.recent_days
        recent = [said for said in self.said if (today - said.day).days <= days]
        index: WordIndex[tuple[Said, frozenset[str]]] = WordIndex()
        found = set()
        for said in recent:
            words = said.words
            for other, others in index.near(words)[:_MOST_COMPARED]:
                if other.path != said.path and 2 * len(words & others) >= max(len(words), len(others)):
                    found |= {(said.path, said.line), (other.path, other.line)}
            index.add(words, (said, words))
        return found

    def _around(self, day: date, days: int) -> list[_Day]:
        position = self._positions[day]
        return list(map(self._day, self._dates[max(0, position - days) : position + days + 1]))

    def _day(self, day: date) -> _Day:
        if day not in self._days:
            read = [self._readings[path] for path in self._paths[day]]
            self._days[day] = _Day(
                shapes=Counter(shape for reading in read for shape in reading.shapes),
                headings=Counter(heading for reading in read for heading in reading.headings),
            )
        return self._days[day]


def _say_the_same(one: Mention, other: Mention) -> bool:
    """`Stop copying Ben` has nearly all the words of the rule that it ends."""
    return one.takes_back == other.takes_back and are_one_fact(one.text, other.text)


def _have_two_subjects(one: Mention, other: Mention) -> bool:
    return bool(one.subject and other.subject) and set(one.subject.split()).isdisjoint(other.subject.split())


def _are_at_odds(one: Said, other: Said) -> bool:
    """Two long sentences that differ in one place, late on, give two values. `compare` cannot always tell."""
    first, second = one.mention.text, other.mention.text
    if (relation := compare(first, second)) is not Relation.UNRELATED:
        return relation is Relation.CONFLICTS
    start, end = _alike_at_the_start(first, second), _alike_at_the_start(first[::-1], second[::-1])
    is_one_place = start > len(first) / 2 and start + end > 0.8 * max(len(first), len(second))
    return is_one_place and len(one.words) >= _LONG_SENTENCE


def _alike_at_the_start(first: str, second: str) -> int:
    return sum(1 for _ in takewhile(bool, map(eq, first, second)))


def keeps_changing(contrary: list[Said]) -> bool:
    return len({values for said in contrary if (values := value_words(said.mention.text))}) > _MOST_VALUES


@remembered
def past_of(vault: Snapshot) -> Past:
    return Past(vault)

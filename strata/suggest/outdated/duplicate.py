"""Entries whose words another entry has too. The fuller copy stays."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from strata.language.changes import is_of_the_past
from strata.language.compare import Comparison, compare, have_two_subjects
from strata.language.key_words import WordIndex, key_words, size_of, value_words
from strata.links.resolver import notes_linked_from
from strata.markdown.dates import dates_in
from strata.markdown.parts import Part
from strata.markdown.tags import without_bookkeeping
from strata.memory.anchors import is_pinned
from strata.memory.matching import LASTING_NOTES
from strata.model.note import Form
from strata.statements.days import is_a_stamp
from strata.statements.subjects import subject_words
from strata.suggest.outdated.survey import Fault, Memory, Survey
from strata.timeline.relate import relate
from strata.timeline.relations import Sureness
from strata.vault.layout import STRATUM_NAMES, Role
from strata.vault.snapshot import Snapshot

_ADDRESS = re.compile(r"[\w.~:@-]*/[\w.~:@#?=&%-]*[/.][\w./~:@#?=&%-]*\w", re.ASCII)
_FILE_NAME = re.compile(r"(?<![\w.-])[\w-]+(?:\.[\w-]+)*\.[a-z]{2,4}\b", re.ASCII)
_CODE = re.compile(rb"(?s)```.*?```")
_MARKER = re.compile(r"^\s*(?:[-*+]|\d+[.)]) ")
_MOST_TWINS_TRIED = 6
_LEAST_COVERAGE = 0.5
_LEAST_EVIDENCE = 0.1
_EVIDENCE_STEP = 0.06
"""The evidence that a note's first rewording needs, and how much more each further one does."""
_TOO_MANY_FOR_CHANCE = 6
"""Shared words. A sentence this long may be a copy even under a heading about something else."""


class _Match(NamedTuple):
    twin: Memory
    coverage: float
    """The share of its words that the twin has. Each word counts by its rarity in the note."""
    shared: float


def duplicates(survey: Survey) -> Iterator[Fault]:
    by_note: dict[str, list[Memory]] = {}
    for memory in survey.memories:
        # The inbox has its own rule for repeats, and a failure that is recorded twice has happened twice.
        if not is_a_stamp(memory.part) and survey.vault.layout.role(memory.entry.path) in LASTING_NOTES:
            by_note.setdefault(memory.entry.path, []).append(memory)
    for of_one_note in by_note.values():
        yield from _Note(survey.vault, of_one_note).duplicates()
    yield from _copies_of_higher_strata(survey)


class _Note:
    def __init__(self, vault: Snapshot, memories: list[Memory]) -> None:
        self._vault = vault
        self._memories = memories
        self._words = {
            memory: frozenset[str]().union(*(key_words(entry.text) for entry in memory.part.entries))
            for memory in memories
        }
        # A word that only two copies have counts as 1.
        total, counts = len(memories) + 20, Counter(word for memory in memories for word in memory.statement.words)
        self._weights = {
            word: size_of([word]) * min(1, math.log(total / (count + 1), total / 3)) for word, count in counts.items()
        }
        self._index = WordIndex((memory.statement.words, memory) for memory in memories)
        self._matches = {memory.part: match for memory in memories if (match := self._best_match(memory))}

    def duplicates(self) -> Iterator[Fault]:
        """The exact copies, then only the likeliest rewordings, since in a long log many lines are like some other."""
        reworded = []
        for memory in self._memories:
            match = self._matches.get(memory.part)
            if not match or not self._is_the_lesser(memory, match.twin) or _is_a_step(memory, match.twin):
                continue
            if _is_an_exact_copy(memory, match.twin):
                yield _fault(memory, match.twin, certain=True)
                continue
            evidence = self._evidence(memory, match)
            if evidence >= _LEAST_EVIDENCE and not self._tells_something_else(memory, match):
                reworded.append((evidence, _fault(memory, match.twin, certain=False)))
        reworded.sort(key=lambda pair: -pair[0])
        for rank, (evidence, fault) in enumerate(reworded):
            if evidence >= _LEAST_EVIDENCE + rank * _EVIDENCE_STEP:
                yield fault

    def _weight(self, words: frozenset[str]) -> float:
        return math.fsum(self._weights.get(word, 1) for word in words)

    def _best_match(self, memory: Memory) -> _Match | None:
        words, matches = self._words[memory], []
        for twin in self._index.near(words)[:_MOST_TWINS_TRIED]:
            if not memory.overlaps(twin):
                coverage = self._weight(words & (self._words[twin] | twin.statement.setting)) / self._weight(words)
                matches.append(_Match(twin, coverage, self._weight(words & self._words[twin])))
        best = max(
            matches, key=lambda match: (match.coverage * match.shared, match.twin.text == memory.text), default=None
        )
        return best if best and best.coverage >= _LEAST_COVERAGE else None

    def _is_the_lesser(self, memory: Memory, twin: Memory) -> bool:
        back = self._matches.get(twin.part)
        is_mutual = back and (back.twin is memory or back.coverage == 1)
        return not is_mutual or self._rank(memory) < self._rank(twin)

    def _rank(self, memory: Memory) -> tuple[float, bool, bool, bool, int]:
        """A key that is higher for the copy that stays: the fuller, the one that could never be archived, the first."""
        entry = memory.entry
        weight = round(self._weight(self._words[memory]), 6)
        return weight, is_pinned(entry, self._vault.settings), bool(entry.block_id), not entry.last_used, -entry.line

    def _evidence(self, memory: Memory, match: _Match) -> float:
        """How much says that it is a copy. A record's detail is needed where it stands, and a summary's line is not."""
        twin, words = match.twin, self._words[memory]
        siblings = [
            other for other in (memory.part.parent.children if memory.part.parent else ()) if other is not memory.part
        ][:20]
        copied_too = sum(1 for other in siblings if other in self._matches and self._matches[other].coverage > 0.6)
        signs = (
            (2.0, match.coverage - _LEAST_COVERAGE),
            (0.33, min(match.shared, 7)),
            (1.0, match.shared / self._weight(self._words[twin])),
            (1.0, copied_too / max(1, len(siblings))),
            (1.0, words == self._words[twin]),
            (-0.35, min(3, self._weight(words - self._words[twin] - twin.statement.setting))),
            (-0.9, bool(subject_words(memory.statement.subject) - words)),
            (-0.5, bool(memory.above and memory.above[0].entry)),
            (-0.6, bool(memory.above) and memory.above[-1:] == twin.above[-1:] and memory.above != twin.above),
            (-0.6, is_of_the_past(memory.entry.text)),
        )
        return sum(weight * value for weight, value in signs)

    def _tells_something_else(self, memory: Memory, match: _Match) -> bool:
        twin, words = match.twin, self._words[memory]
        ours, theirs = memory.statement, twin.statement
        relation = relate(ours, theirs)
        if (
            (relation and relation.is_an_ending)
            or memory.entry.task != twin.entry.task
            or _has_literals_twin_lacks(memory, twin)
        ):
            return True
        is_in_one_list = memory.part.parent is twin.part.parent
        if memory.entry.kind is Form.ROW and is_in_one_list and words != self._words[twin]:
            return True
        # A note of what was once done does not stand in for what holds now.
        if theirs.is_of_the_past and not ours.is_of_the_past and dates_in(twin.text):
            return True
        known = self._words[twin] | theirs.setting
        only_ours, only_theirs = words - known, self._words[twin] - words - ours.setting
        if only_ours & value_words(memory.text) and only_theirs & value_words(twin.text):
            return True
        agree = bool(relation and (relation.sureness >= Sureness.LIKELY or len(ours.words ^ theirs.words) <= 1))
        # One word in place of another is the point of the sentence, and so is the difference within one list.
        is_as_long = len(memory.text.split()) == len(twin.text.split())
        is_parallel = only_ours and only_theirs and size_of(only_ours | only_theirs) <= 4 and is_as_long
        if not agree and (match.coverage < 0.6 or match.shared < 2 or is_parallel or is_in_one_list):
            return True
        if not agree and (
            have_two_subjects(memory.text, twin.text) or compare(memory.text, twin.text) is Comparison.CONFLICTS
        ):
            return True
        is_short = match.shared < _TOO_MANY_FOR_CHANCE
        is_one_wording = agree or bool(memory.entry.title and memory.entry.title == twin.entry.title)
        if ours.day and theirs.day and ours.day != theirs.day and is_short and (is_one_wording or ours.is_of_the_past):
            return True
        if not _are_under_two_subjects(memory, twin, known):
            return False
        return match.shared < 4 or (is_one_wording and (is_short or _are_in_sibling_blocks(memory, twin)))


def _is_a_step(memory: Memory, twin: Memory) -> bool:
    """True for a step of a procedure, which may say a thing twice, or a line that two checklists share."""
    is_numbered = memory.part.source().lstrip()[:1].isdigit() and memory.entry.kind is Form.ITEM
    lead_ins = [copy.above[0].text for copy in (memory, twin) if copy.above and copy.above[0].entry]
    is_under_two = (
        len(set(lead_ins)) == 2 and memory.text == twin.text and size_of(memory.statement.words) < _TOO_MANY_FOR_CHANCE
    )
    return is_under_two or (is_numbered and memory.part.parent is twin.part.parent)


def _are_under_two_subjects(memory: Memory, twin: Memory, known: frozenset[str]) -> bool:
    """True if, say, `Staging` stands over one and `Production` over the other."""
    return (
        bool(subject_words(memory.statement.subject) - known)
        and bool(subject_words(twin.statement.subject) - memory.statement.words - memory.statement.setting)
        and (subject_words(memory.statement.subject).isdisjoint(known) or _are_in_sibling_blocks(memory, twin))
    )


def _are_in_sibling_blocks(memory: Memory, twin: Memory) -> bool:
    return memory.above[0].parent is twin.above[0].parent


def _has_literals_twin_lacks(memory: Memory, twin: Memory) -> bool:
    """True if it has a path, a file's name, an address or code that the twin lacks."""
    source = twin.part.source()
    if (names := {*_FILE_NAME.findall(source.decode())}) and not {*_FILE_NAME.findall(memory.text)} <= names:
        return True
    exact = [*(address.encode() for address in _ADDRESS.findall(memory.text)), *_CODE.findall(memory.part.source())]
    return any(text not in source for text in exact)


def _is_an_exact_copy(memory: Memory, twin: Memory) -> bool:
    """True if it has the twin's lines, in a place where they mean the same."""
    if (
        size_of(memory.statement.words) < 2
        or memory.entry.task != twin.entry.task
        or _lines_of(memory.part) != _lines_of(twin.part)
    ):
        return False
    lead_ins, twins_lead_ins = ([outer.text for outer in copy.above if outer.entry] for copy in (memory, twin))
    # A short line can be true of two days.
    is_of_one_time = (
        memory.statement.day == twin.statement.day or size_of(memory.statement.words) >= 2 * _TOO_MANY_FOR_CHANCE
    )
    return (
        lead_ins == twins_lead_ins
        and subject_words(memory.statement.subject) - memory.statement.words
        == subject_words(twin.statement.subject) - twin.statement.words
        and is_of_one_time
    )


def _lines_of(part: Part) -> list[str]:
    lines = (without_bookkeeping(_MARKER.sub("", line)).rstrip(".。") for line in part.source().decode().splitlines())
    return list(filter(None, lines))


def _copies_of_higher_strata(survey: Survey) -> Iterator[Fault]:
    higher: dict[frozenset[str], list[Memory]] = {}
    for memory in survey.memories:
        role = survey.vault.layout.role(memory.entry.path)
        if (
            role not in LASTING_NOTES
            or size_of(memory.statement.words) < 3
            or memory.part.children
            or is_a_stamp(memory.part)
        ):
            continue
        twins = (
            twin
            for twin in higher.get(memory.statement.words, ())[:_MOST_TWINS_TRIED]
            if _stands_in_for(survey.vault, twin, memory)
        )
        if twin := next(twins, None):
            # A tagged copy may decay, and a topic note's name may be all that says what a line is about.
            yield _fault(memory, twin, certain=not twin.entry.last_used and role is not Role.TOPIC)
        if role in (Role.MEMORY, Role.CORE):
            higher.setdefault(memory.statement.words, []).append(memory)


def _stands_in_for(vault: Snapshot, twin: Memory, memory: Memory) -> bool:
    """True if a session that sees the lower copy sees the higher one too, and that does not cite the lower."""
    higher, lower = twin.entry.path, memory.entry.path
    if vault.project_at(higher) not in (None, vault.project_at(lower)):
        return False
    is_higher = STRATUM_NAMES[vault.layout.role(higher)] < STRATUM_NAMES[vault.layout.role(lower)]
    return is_higher and _is_an_exact_copy(memory, twin) and lower not in notes_linked_from(vault, twin.entry)


def _fault(memory: Memory, twin: Memory, *, certain: bool) -> Fault:
    reason = "Another entry has the same words." if certain else "Another entry says it too."
    return Fault("duplicate", memory.part, reason, (twin.statement.place,), certain, relies_on=twin.part)

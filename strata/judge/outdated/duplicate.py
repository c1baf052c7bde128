"""Entries whose words another entry has too. The fuller copy stays."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from strata.judge.outdated.claims import Claim, Fault, is_a_stamp
from strata.judge.outdated.survey import Survey
from strata.language.changes import is_of_the_past
from strata.language.compare import AGREEING, Relation, compare, have_two_subjects
from strata.language.key_words import WordIndex, key_words, size_of, value_words
from strata.links.resolver import notes_linked_from
from strata.markdown.parts import Part
from strata.markdown.tags import without_bookkeeping
from strata.memory.pins import is_pinned
from strata.model.note import Kind
from strata.vault.layout import STRATUM_NAMES, Role

_ADDRESS = re.compile(r"[\w.~:@-]*/[\w.~:@#?=&%-]*[/.][\w./~:@#?=&%-]*\w", re.ASCII)
_FILE_NAME = re.compile(r"(?<![\w.-])[\w-]+(?:\.[\w-]+)*\.[a-z]{2,4}\b", re.ASCII)
_CODE = re.compile(rb"(?s)```.*?```")
_MARKER = re.compile(r"^\s*(?:[-*+]|\d+[.)]) ")
_MOST_COMPARED = 6
_LEAST_COVERAGE = 0.5
_ENOUGH = 0.1
_STEP = 0.06
"""The evidence that a note's first rewording needs, and how much more each further one does."""
_TOO_MANY_FOR_CHANCE = 6
"""Shared words. A sentence this long may be a copy even under a heading about something else."""


class _Match(NamedTuple):
    twin: Claim
    coverage: float
    """The share of its words that the twin has. Each word counts by its rarity in the note."""
    shared: float


def duplicates(survey: Survey) -> Iterator[Fault]:
    by_note: dict[str, list[Claim]] = {}
    for claim in survey.claims:
        if not is_a_stamp(claim.part):
            by_note.setdefault(claim.entry.path, []).append(claim)
    for of_one_note in by_note.values():
        yield from _Note(of_one_note).duplicates()
    yield from _of_a_higher_stratum(survey)


class _Note:
    def __init__(self, every: list[Claim]) -> None:
        self._claims = every
        self._words = {
            claim: frozenset[str]().union(*(key_words(entry.text) for entry in claim.part.entries)) for claim in every
        }
        # A word that only two copies have counts as 1.
        total, counts = len(every) + 20, Counter(word for claim in every for word in claim.words)
        self._weights = {
            word: size_of([word]) * min(1, math.log(total / (count + 1), total / 3)) for word, count in counts.items()
        }
        self._index = WordIndex((claim.words, claim) for claim in every)
        self._matches = {claim.part: match for claim in every if (match := self._best_match(claim))}

    def duplicates(self) -> Iterator[Fault]:
        """In a long log, many lines are like some other. So only the likeliest rewordings are offered at a time."""
        reworded = []
        for claim in self._claims:
            match = self._matches.get(claim.part)
            if not match or not self._is_the_lesser(claim, match.twin) or _is_a_step(claim, match.twin):
                continue
            if _is_an_exact_copy(claim, match.twin):
                yield _fault(claim, match.twin, certain=True)
            elif (evidence := self._evidence(claim, match)) >= _ENOUGH and not self._tells_something_else(claim, match):
                reworded.append((evidence, _fault(claim, match.twin, certain=False)))
        reworded.sort(key=lambda found: -found[0])
        yield from (fault for rank, (evidence, fault) in enumerate(reworded) if evidence >= _ENOUGH + rank * _STEP)

    def _weight(self, words: frozenset[str]) -> float:
        return math.fsum(self._weights.get(word, 1) for word in words)

    def _best_match(self, claim: Claim) -> _Match | None:
        words, matches = self._words[claim], []
        for twin in self._index.near(words)[:_MOST_COMPARED]:
            if not claim.overlaps(twin):
                coverage = self._weight(words & (self._words[twin] | twin.setting)) / self._weight(words)
                matches.append(_Match(twin, coverage, self._weight(words & self._words[twin])))
        best = max(
            matches, key=lambda match: (match.coverage * match.shared, match.twin.text == claim.text), default=None
        )
        return best if best and best.coverage >= _LEAST_COVERAGE else None

    def _is_the_lesser(self, claim: Claim, twin: Claim) -> bool:
        back = self._matches.get(twin.part)
        is_mutual = back and (back.twin is claim or back.coverage == 1)
        return not is_mutual or self._rank(claim) < self._rank(twin)

    def _rank(self, claim: Claim) -> tuple[float, bool, bool, bool, int]:
        """Of two equal copies, the one that could never be archived stays, and else the first."""
        entry = claim.entry
        weight = round(self._weight(self._words[claim]), 6)
        return weight, is_pinned(entry, claim.vault.settings), bool(entry.block_id), not entry.last_used, -entry.line

    def _evidence(self, claim: Claim, match: _Match) -> float:
        """A detail of a record often has another's words, and is needed where it stands. A summary's line is not."""
        twin, words = match.twin, self._words[claim]
        siblings = [
            other for other in (claim.part.parent.children if claim.part.parent else ()) if other is not claim.part
        ][:20]
        copied_too = sum(1 for other in siblings if other in self._matches and self._matches[other].coverage > 0.6)
        signs = (
            (2.0, match.coverage - _LEAST_COVERAGE),
            (0.33, min(match.shared, 7)),
            (1.0, match.shared / self._weight(self._words[twin])),
            (1.0, copied_too / max(1, len(siblings))),
            (1.0, words == self._words[twin]),
            (-0.35, min(3, self._weight(words - self._words[twin] - twin.setting))),
            (-0.9, bool(claim.subject - words)),
            (-0.5, bool(claim.above and claim.above[0].entry)),
            (-0.6, bool(claim.above) and claim.above[-1:] == twin.above[-1:] and claim.above != twin.above),
            (-0.6, is_of_the_past(claim.entry.text)),
        )
        return sum(weight * value for weight, value in signs)

    def _tells_something_else(self, claim: Claim, match: _Match) -> bool:
        twin, words = match.twin, self._words[claim]
        known, relation = self._words[twin] | twin.setting, compare(claim.text, twin.text)
        if relation is Relation.CONFLICTS or claim.entry.task != twin.entry.task or _has_more_to_lose(claim, twin):
            return True
        if claim.entry.kind is Kind.ROW and claim.part.parent is twin.part.parent and words != self._words[twin]:
            return True
        if relation not in AGREEING and (match.coverage < 0.6 or match.shared < 2):
            return True
        own, others = words - known, self._words[twin] - words - claim.setting
        if own & value_words(claim.text) and others & value_words(twin.text):
            return True
        # One word in place of another is the point of the sentence, and so is the difference within one list.
        is_parallel = (
            own and others and size_of(own | others) <= 4 and len(claim.text.split()) == len(twin.text.split())
        ) or claim.part.parent is twin.part.parent
        if relation not in AGREEING and (is_parallel or have_two_subjects(claim.text, twin.text)):
            return True
        is_short = match.shared < _TOO_MANY_FOR_CHANCE
        is_one_wording = relation in AGREEING or bool(claim.entry.title and claim.entry.title == twin.entry.title)
        if (
            claim.day
            and twin.day
            and claim.day != twin.day
            and is_short
            and (is_one_wording or is_of_the_past(claim.entry.text))
        ):
            return True
        if not _have_two_places(claim, twin, known):
            return False
        return match.shared < 4 or (is_one_wording and (is_short or _are_of_one_form(claim, twin)))


def _is_a_step(claim: Claim, twin: Claim) -> bool:
    """A procedure may say a thing twice, and two checklists may share a line."""
    is_numbered = claim.part.source().lstrip()[:1].isdigit() and claim.entry.kind is Kind.ITEM
    lead_ins = [one.above[0].text for one in (claim, twin) if one.above and one.above[0].entry]
    is_under_two = len(set(lead_ins)) == 2 and claim.text == twin.text and size_of(claim.words) < _TOO_MANY_FOR_CHANCE
    return is_under_two or (is_numbered and claim.part.parent is twin.part.parent)


def _have_two_places(claim: Claim, twin: Claim, known: frozenset[str]) -> bool:
    """`Staging` stands over one, and `Production` over the other."""
    return (
        bool(claim.subject - known)
        and bool(twin.subject - claim.words - claim.setting)
        and (claim.subject.isdisjoint(known) or _are_of_one_form(claim, twin))
    )


def _are_of_one_form(claim: Claim, twin: Claim) -> bool:
    return claim.above[0].parent is twin.above[0].parent


def _has_more_to_lose(claim: Claim, twin: Claim) -> bool:
    """A path, a file's name, an address or code that the twin lacks."""
    source = twin.part.source()
    if (names := {*_FILE_NAME.findall(source.decode())}) and not {*_FILE_NAME.findall(claim.text)} <= names:
        return True
    exact = [*(address.encode() for address in _ADDRESS.findall(claim.text)), *_CODE.findall(claim.part.source())]
    return any(text not in source for text in exact)


def _is_an_exact_copy(claim: Claim, twin: Claim) -> bool:
    """In a place where it means the same."""
    if size_of(claim.words) < 2 or claim.entry.task != twin.entry.task or _lines_of(claim.part) != _lines_of(twin.part):
        return False
    own, twins = ([outer.text for outer in one.above if outer.entry] for one in (claim, twin))
    # A short line can be true of two days.
    is_of_one_time = claim.day == twin.day or size_of(claim.words) >= 2 * _TOO_MANY_FOR_CHANCE
    return own == twins and claim.subject - claim.words == twin.subject - twin.words and is_of_one_time


def _lines_of(part: Part) -> list[str]:
    lines = (without_bookkeeping(_MARKER.sub("", line)).rstrip(".。") for line in part.source().decode().splitlines())
    return list(filter(None, lines))


def _of_a_higher_stratum(survey: Survey) -> Iterator[Fault]:
    higher: dict[frozenset[str], list[Claim]] = {}
    for claim in survey.claims:
        if size_of(claim.words) < 3 or claim.part.children or is_a_stamp(claim.part):
            continue
        twins = (twin for twin in higher.get(claim.words, ())[:_MOST_COMPARED] if _stands_in_for(twin, claim))
        if twin := next(twins, None):
            # A tagged copy may decay, and a topic note's name may be all that says what a line is about.
            yield _fault(claim, twin, certain=not twin.entry.last_used and claim.role is not Role.TOPIC)
        if claim.role in (Role.MEMORY, Role.CORE):
            higher.setdefault(claim.words, []).append(claim)


def _stands_in_for(twin: Claim, claim: Claim) -> bool:
    """A session that sees the lower copy sees the higher one too. An entry that links to its source is no copy."""
    if twin.project not in (None, claim.project) or STRATUM_NAMES[twin.role] >= STRATUM_NAMES[claim.role]:
        return False
    return _is_an_exact_copy(claim, twin) and claim.entry.path not in notes_linked_from(claim.vault, twin.entry)


def _fault(claim: Claim, twin: Claim, *, certain: bool) -> Fault:
    reason = "Another entry has the same words." if certain else "Another entry says it too."
    return Fault("duplicate", claim.part, reason, (twin.place,), certain, relies_on=twin.part)

"""A sentence of a model's, word by word beside the sentence of the notes that it restates."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from typing import Literal, NamedTuple

from strata.language.key_words import key_words, size_of
from strata.language.sentences import sentences
from strata.language.words import CJK, stem

END_OF_A_CLAUSE = re.compile(r"[,;:]\s|[()]| [-–—] | (?:and|but|while|whereas|because|so|since|which) |[，：（）]")

_WORD = rf"[{CJK}]|[^\W_{CJK}]+(?:[.:]\d+)*"
"""Slow to compile, so that is left until it is used."""
_FEWEST_WORDS_RESTATED = 2
_MOST_WORDS_OF_A_SMALL_DIFFERENCE = 2
_Position = Literal["start", "middle", "end"]


class Difference(NamedTuple):
    """What the sentence (`said`) and its source (`meant`) have at one place. Either may be nothing."""

    said: str
    meant: str
    place: _Position

    def within_its_clause(self) -> "Difference":
        """The difference, cut to the clause of the shared words that follow it or, at the end, that precede it."""
        clause = 0 if self.place == "end" else -1
        said, meant = (END_OF_A_CLAUSE.split(words)[clause] for words in (self.said, self.meant))
        return Difference(said, meant, self.place)

    @property
    def is_small(self) -> bool:
        return max(size_of(key_words(words)) for words in (self.said, self.meant)) <= _MOST_WORDS_OF_A_SMALL_DIFFERENCE


@dataclass
class Restatement:
    sentence: str
    source: str

    @cached_property
    def own_words(self) -> frozenset[str]:
        """The key words that the source does not have."""
        return key_words(self.sentence) - key_words(self.source)

    @property
    def only_shortens(self) -> bool:
        """True if it has no word of its own. Chinese goes by characters, since a cut makes a new pair."""
        return all(not word.isascii() and set(word) <= set(self.source) for word in self.own_words)

    def starts(self) -> tuple[str, str]:
        """What stands in the sentence and in the source before the longest row of words that the two share."""
        rows = self._matcher.get_matching_blocks()[:-1]
        if not rows:
            return "", ""
        # A row that opens both, such as `The neighbour's`, may be part of the subject.
        row = max(rows, key=lambda row: (bool(row.a or row.b), row.size))
        return self.sentence[: self._ours[row.a].start()], self.source[: self._theirs[row.b].start()]

    def differences(self) -> Iterator[Difference]:
        steps = self._matcher.get_opcodes()
        ends: dict[int, _Position] = {len(steps) - 1: "end", 0: "start"}  # An only step is the start.
        for number, (kind, start, end, their_start, their_end) in enumerate(steps):
            if kind != "equal":
                said = _between(self.sentence, self._ours, start, end)
                meant = _between(self.source, self._theirs, their_start, their_end)
                yield Difference(said, meant, ends.get(number, "middle")).within_its_clause()

    @cached_property
    def _ours(self) -> list[re.Match[str]]:
        return list(re.finditer(_WORD, self.sentence))

    @cached_property
    def _theirs(self) -> list[re.Match[str]]:
        return list(re.finditer(_WORD, self.source))

    @cached_property
    def _matcher(self) -> SequenceMatcher[str]:
        ours, theirs = ([stem(word[0].lower()) for word in words] for words in (self._ours, self._theirs))
        return SequenceMatcher(None, ours, theirs, autojunk=False)


def _between(text: str, words: list[re.Match[str]], start: int, end: int) -> str:
    """The text of `words[start:end]`, with the spaces and marks around them."""
    if start == end:
        return ""
    return text[words[start - 1].end() if start else 0 : words[end].start() if end < len(words) else len(text)]


def restatements(text: str, sources: Sequence[str]) -> Iterator[Restatement]:
    """Each sentence of the text with the source that has most of its words, if any has enough."""
    for sentence in sentences(text):
        words = key_words(sentence)
        source = max(sources, key=lambda source: size_of(key_words(source) & words), default="")
        if len(key_words(source) & words) >= _FEWEST_WORDS_RESTATED:
            yield Restatement(sentence, source)

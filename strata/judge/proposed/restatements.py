"""A sentence of a model's, word by word beside the sentence of the notes that it restates."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from strata.language.changes import sentences
from strata.language.key_words import key_words, size_of
from strata.language.words import CJK, stem

END_OF_A_CLAUSE = re.compile(r"[,;:]\s|[()]| [-–—] | (?:and|but|while|whereas|because|so|since|which) |[，：（）]")

_WORD = re.compile(rf"[{CJK}]|[^\W_{CJK}]+(?:[.:]\d+)*")
_FEWEST_WORDS_RESTATED = 2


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

    def cuts(self) -> Iterator[tuple[str, str]]:
        """Each stretch of the source that the sentence has nothing for, and its place: start, middle or end."""
        for kind, _, _, start, end in self._matcher.get_opcodes():
            if kind == "insert":
                first = self._theirs[start - 1].end() if start else 0
                last = self._theirs[end].start() if end < len(self._theirs) else len(self.source)
                yield self.source[first:last], "start" if not start else "middle" if end < len(self._theirs) else "end"

    @cached_property
    def _ours(self) -> list[re.Match[str]]:
        return list(_WORD.finditer(self.sentence))

    @cached_property
    def _theirs(self) -> list[re.Match[str]]:
        return list(_WORD.finditer(self.source))

    @cached_property
    def _matcher(self) -> SequenceMatcher[str]:
        ours, theirs = ([stem(word[0].lower()) for word in words] for words in (self._ours, self._theirs))
        return SequenceMatcher(None, ours, theirs, autojunk=False)


def restatements(text: str, sources: Sequence[str]) -> Iterator[Restatement]:
    """Each sentence of the text with the source that has most of its words, if any has enough."""
    for sentence in sentences(text):
        words = key_words(sentence)
        source = max(sources, key=lambda source: size_of(key_words(source) & words), default="")
        if len(key_words(source) & words) >= _FEWEST_WORDS_RESTATED:
            yield Restatement(sentence, source)

"""Which of today's entries an earlier one has become. It is asked only of those whose id is gone."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from strata.language.key_words import WordIndex, key_words
from strata.language.words import phrase_key
from strata.model.note import Entry
from strata.records.lifetimes import Sighting

_Likeness = tuple[bool, bool, float, bool]
"""The same block id; the same text; the share of words in common, plus 1 for the same title; the same note."""


class Matcher:
    """Only a new entry can be what an earlier one became."""

    def __init__(self, new: Iterable[Entry], known: Iterable[Sighting]) -> None:
        self._new = {entry: Sighting.of(entry) for entry in new}
        self._known = known
        self._by_mark: dict[tuple[str, str], list[Entry]] = {}
        for entry, seen in self._new.items():
            for mark in _marks(seen):
                self._by_mark.setdefault(mark, []).append(entry)

    def successors(self, gone: list[Sighting]) -> dict[str, Entry]:
        """By the earlier id, the likeliest pairs first. Two share a successor only if it has something of each."""
        pairs = [(likeness, old, entry) for old in gone for likeness, entry in self._candidates(old)]
        successors: dict[str, Entry] = {}
        taken: dict[Entry, Sighting] = {}
        for _, old, entry in sorted(pairs, key=lambda pair: pair[0], reverse=True):
            if old.id not in successors and entry not in taken:
                successors[old.id], taken[entry] = entry, old
        for _, old, entry in pairs:
            if old.id not in successors and self._took_in(entry, old, taken[entry]):
                successors[old.id] = entry
        return successors

    def _candidates(self, old: Sighting) -> Iterator[tuple[_Likeness, Entry]]:
        words = key_words(old.text)
        has_own_title = bool(old.title) and self._title_bearers[phrase_key(old.title)] <= 1
        marked = [entry for mark in _marks(old) for entry in self._by_mark.get(mark, [])[:50]]
        for entry in dict.fromkeys([*marked, *self._by_words.near(words)]):
            new = self._new[entry]
            shared = len(words & key_words(new.text))
            same_block = bool(old.block_id) and old.block_id == new.block_id
            same_title = has_own_title and phrase_key(old.title) == phrase_key(new.title)
            if same_block or old.digest == new.digest or same_title or 0 < len(words) <= 2 * shared:
                share = shared / max(1, len(words | key_words(new.text)))
                yield (same_block, old.digest == new.digest, share + same_title, old.path == new.path), entry

    def _took_in(self, entry: Entry, old: Sighting, other: Sighting) -> bool:
        """Whether the two were merged into it. Otherwise one was reworded, and the other dropped."""
        own_words = key_words(old.text) - key_words(other.text)
        return bool(old.text) and len(own_words) <= 2 * len(own_words & key_words(entry.text))

    @cached_property
    def _by_words(self) -> WordIndex[Entry]:
        return WordIndex((key_words(seen.text), entry) for entry, seen in self._new.items())

    @cached_property
    def _title_bearers(self) -> Counter[str]:
        """A title that several entries had, such as `Decision`, names none of them."""
        return Counter(phrase_key(seen.title) for seen in self._known if seen.title)


def _marks(seen: Sighting) -> list[tuple[str, str]]:
    marks = {"digest": seen.digest, "block id": seen.block_id, "title": phrase_key(seen.title).strip()}
    return [(name, value) for name, value in marks.items() if value]

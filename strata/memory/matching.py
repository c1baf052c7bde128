"""Which of today's entries an earlier one has become. It is asked only of those whose id is gone."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from strata.language.key_words import WordIndex, key_words
from strata.language.words import phrase_key
from strata.memory.sightings import comparable, sighting_of
from strata.model.note import Entry
from strata.records.lifetimes import Sighting
from strata.vault.layout import STRATA, Role
from strata.vault.snapshot import Snapshot

LASTING_NOTES = (*STRATA, Role.TOPIC)
_MOST_WITH_ONE_MARK = 50


class _Likeness(NamedTuple):
    """The earlier a field, the more it counts."""

    is_a_likely_place: bool
    same_block_id: bool
    same_text: bool
    share_of_words: float
    """Plus 1 for the same title."""
    same_note: bool


class _Pair(NamedTuple):
    likeness: _Likeness
    old: Sighting
    new: Entry


class Matcher:
    """Only a new entry can be what an earlier one became."""

    def __init__(self, vault: Snapshot, new: Iterable[Entry], known: Iterable[Sighting]) -> None:
        self._vault = vault
        self._new = {entry: sighting_of(entry) for entry in new}
        self._known = known
        self._by_mark: dict[tuple[str, str], list[Entry]] = {}
        for entry, seen in self._new.items():
            for mark in _marks(seen):
                self._by_mark.setdefault(mark, []).append(entry)

    def successors(self, gone: list[Sighting]) -> dict[str, Entry]:
        """By the earlier id, the likeliest pairs first. Two share a successor only if it has something of each."""
        pairs = sorted(
            (pair for old in gone for pair in self._pairs(old)), key=lambda pair: pair.likeness, reverse=True
        )
        successors: dict[str, Entry] = {}
        taken_by: dict[Entry, Sighting] = {}
        for _, old, new in pairs:
            if old.id not in successors and new not in taken_by:
                successors[old.id], taken_by[new] = new, old
        for _, old, new in pairs:
            if old.id not in successors and _were_merged(old, taken_by[new], new):
                successors[old.id] = new
        return successors

    def _pairs(self, old: Sighting) -> Iterator[_Pair]:
        words = key_words(old.text)
        has_own_title = bool(old.title) and self._title_bearers[phrase_key(old.title)] <= 1
        marked = [entry for mark in _marks(old) for entry in self._by_mark.get(mark, [])[:_MOST_WITH_ONE_MARK]]
        for entry in dict.fromkeys([*marked, *self._by_words.near(words)]):
            new, shared = self._new[entry], len(words & _words_of(entry.text))
            same_title = has_own_title and phrase_key(old.title) == phrase_key(new.title)
            likeness = _Likeness(
                is_a_likely_place=self._is_a_likely_place(old, entry),
                same_block_id=bool(old.block_id) and old.block_id == new.block_id,
                same_text=old.digest == new.digest,
                share_of_words=shared / max(1, len(words | _words_of(entry.text))) + (1 if same_title else 0),
                same_note=old.path == new.path,
            )
            is_reworded = likeness.is_a_likely_place and (same_title or 0 < len(words) <= 2 * shared)
            if likeness.same_block_id or likeness.same_text or is_reworded:
                yield _Pair(likeness, old, entry)

    def _is_a_likely_place(self, old: Sighting, entry: Entry) -> bool:
        """A procedure, the inbox or another project can have like words for reasons of its own."""
        if old.path == entry.path:
            return True
        projects = {self._vault.project_at(old.path), self._vault.project_at(entry.path)} - {None}
        return len(projects) < 2 and self._vault.layout.role(entry.path) in LASTING_NOTES

    @cached_property
    def _by_words(self) -> WordIndex[Entry]:
        return WordIndex((_words_of(entry.text), entry) for entry in self._new)

    @cached_property
    def _title_bearers(self) -> Counter[str]:
        """A title that several entries had, such as `Decision`, names none of them."""
        return Counter(phrase_key(seen.title) for seen in self._known if seen.title)


def _marks(seen: Sighting) -> list[tuple[str, str]]:
    marks = {"digest": seen.digest, "block id": seen.block_id, "title": phrase_key(seen.title).strip()}
    return [(name, value) for name, value in marks.items() if value]


@lru_cache(maxsize=20_000)
def _words_of(text: str) -> frozenset[str]:
    """In both forms, since it may have been made private or public since."""
    return key_words(text) | key_words(comparable(text, private=True))


def _were_merged(old: Sighting, other: Sighting, entry: Entry) -> bool:
    """Otherwise the other was reworded, and this one dropped."""
    own_words = key_words(old.text) - key_words(other.text)
    return bool(old.text) and len(own_words) <= 2 * len(own_words & _words_of(entry.text))

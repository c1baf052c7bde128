"""The words that say what a text is about. They find what is worth comparing; `compare` decides."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import chain, islice
from typing import Generic, TypeVar

from strata.language.words import CJK_RUN, content_words, stem
from strata.markdown.quoting import plain

_Item = TypeVar("_Item")

LIKENESS_OF_ONE_MATTER = 0.35

# Words about the telling, not about the thing told.
_FRAMING_WORDS = """
    remembered reminder note noted noticed learned learnt confirmed verified checked found realised realized discovered
    turns today yesterday tonight actually apparently really indeed always using used uses seems fyi til get gets got
"""
_FRAMING = frozenset(map(stem, _FRAMING_WORDS.split()))
# Tags, and the time at which a thing was said. Any other date is part of what is said.
_ASIDE = re.compile(
    r"(?<![\w&+])#[^\s#]+|^\W*(?:\d{4}-\d\d-\d\d\W*)?(?:\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?)?|"
    r"\b(?:confirmed|verified|checked|as of|updated|noted)(?: on)? \d{4}-\d\d-\d\d|记住|确认|注意|发现|提醒",
    re.IGNORECASE,
)
_DATE = re.compile(r"\b(\d{4})-(\d\d)-(\d\d)\b")
_HAS_A_DATE_OR_TIME = re.compile(r"-\d\d-\d|:\d\d")
_PATH = re.compile(r"(?<![\w/])~?/[\w./-]+")
_FOLDERS = re.compile(r"(?<![\w.~:@/-])(?:[\w.~:@-]*/){2,}(?=\w)", re.ASCII)
_DENIAL = re.compile(
    r"(?:\b(?:not|never|no longer|no|cannot|without)\b|n['’]t\b|不(?:再|要|能|是|会)?|没有?|禁止)([^,.;，。；]*)",
    re.IGNORECASE,
)


@lru_cache(maxsize=20_000)
def key_words(markdown: str) -> frozenset[str]:
    """Stems, values among them. Suggestions' ids and stored lifetimes are made of these, so they must not change."""
    text = plain(markdown[:2_000])
    # The patterns are slow, and most lines have nothing for them. `No` and `not` are stop words anyway.
    if not text.isascii() or "#" in text or _HAS_A_DATE_OR_TIME.search(text):
        text = _DATE.sub(r"\1\2\3", _ASIDE.sub(" ", text))
    if not text.isascii() or any(map(text.lower().__contains__, ("never", "longer", "cannot", "without", "n't"))):
        text = _DENIAL.sub(r" \1", text)
    return frozenset(content_words(text)) - _FRAMING


@lru_cache(maxsize=20_000)
def value_words(markdown: str) -> frozenset[str]:
    """The key words that have a digit, or end a path."""
    paths = _PATH.findall(plain(markdown[:2_000])) if "/" in markdown else []
    path_ends = {word for path in paths for word in content_words(path)[-1:]}
    return frozenset([word for word in key_words(markdown) if word in path_ends or _has_a_digit(word)])


def denied_words(markdown: str) -> frozenset[str]:
    """Those that stand after a `not` or the like, in the same clause."""
    return frozenset(word for clause in _DENIAL.findall(plain(markdown[:2_000])) for word in content_words(clause))


def size_of(words: Iterable[str]) -> float:
    """In words. Pairs of Chinese characters overlap, so each is half of one."""
    return sum(1 if word.isascii() or not CJK_RUN.match(word) else 0.5 for word in words)


def share_of(words: frozenset[str], known: frozenset[str]) -> float:
    """How much of the words is among the known ones, from 0 to 1. No words are all known.

    Chinese goes by characters, since pairs also form across two words.
    """

    def size(some: frozenset[str]) -> float:
        pairs = {word for word in some if not word.isascii() and CJK_RUN.match(word)}
        return len(some - pairs) + len(set("".join(pairs))) / 2

    return size(words & known) / size(words) if words else 1


class WordIndex(Generic[_Item]):
    """Finds the few items that share words with something, so that nothing compares all pairs."""

    _MOST_FOUND = 40
    _TOO_COMMON = 300

    def __init__(self, items: Iterable[tuple[Iterable[str], _Item]] = ()) -> None:
        self._items: list[_Item] = []
        self._holders: dict[str, list[int]] = {}
        for words, item in items:
            self.add(words, item)

    def add(self, words: Iterable[str], item: _Item) -> None:
        for word in words:
            self._holders.setdefault(word, []).append(len(self._items))
        self._items.append(item)

    def near(self, words: frozenset[str], *, sharing: int = 2) -> list[_Item]:
        """Those that share the most words first."""
        shared = Counter(chain.from_iterable(self._holders.get(word, [])[-self._TOO_COMMON :] for word in words))
        least = min(sharing, len(words))
        ranked = sorted([(-count, number) for number, count in shared.items() if count >= least])
        return [self._items[number] for _, number in ranked[: self._MOST_FOUND]]

    def by_rare_words(self, words: frozenset[str], most: int, is_wanted: Callable[[_Item], bool] = bool) -> list[_Item]:
        """So many of those that share a word. The rarer a word, the more it counts; of equals, the last added wins."""
        weights: defaultdict[int, float] = defaultdict(float)
        for word in sorted(words):
            holders = self._holders.get(word, [])
            rarity = math.log(1 + len(self._items) / len(holders)) if holders else 0
            for number in holders[-self._TOO_COMMON :]:
                weights[number] += rarity
        ranked = (
            self._items[number] for _, number in sorted(zip(weights.values(), weights, strict=True), reverse=True)
        )
        return list(islice(filter(is_wanted, ranked), most))


def likeness(words: frozenset[str], others: frozenset[str]) -> float:
    """From 0, with no word in common, to 1."""
    return len(words & others) / math.sqrt(len(words) * len(others) or 1)


@lru_cache(maxsize=20_000)
def topic_words(markdown: str) -> frozenset[str]:
    """The key words that name things: none with a digit, and of a path or an address only its last part."""
    text = _FOLDERS.sub(" ", plain(markdown[:2_000]))
    return frozenset(word for word in key_words(f"the {text}") if not _has_a_digit(word))


def _has_a_digit(word: str) -> bool:
    return not word.isalpha() and any(map(str.isdigit, word))

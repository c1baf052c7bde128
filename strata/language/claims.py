"""Whether two sentences say the same thing, or give one thing two values."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from typing import Generic, NamedTuple, TypeVar

from strata.language.words import content_words, stem
from strata.markdown.quoting import plain

_Item = TypeVar("_Item")

# Words about the telling, not about the thing told.
_FRAMING_WORDS = """
    remembered reminder note noted noticed learned learnt confirmed verified checked found realised realized discovered
    turns today yesterday tonight actually apparently really indeed always using used uses seems fyi til get gets got
"""
_FRAMING = frozenset(map(stem, _FRAMING_WORDS.split()))
# Tags, and the time at which a thing was said. Any other date is part of what is said.
_NOT_THE_CLAIM = re.compile(
    r"(?<![\w&+])#[^\s#]+|^\W*(?:\d{4}-\d\d-\d\d\W*)?(?:\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?)?|"
    r"\b(?:confirmed|verified|checked|as of|updated|noted)(?: on)? \d{4}-\d\d-\d\d|记住|确认|注意|发现|提醒",
    re.IGNORECASE,
)
_DATE = re.compile(r"\b(\d{4})-(\d\d)-(\d\d)\b")
_PATH = re.compile(r"(?<![\w/])~?/[\w./-]+")
_DENIAL = re.compile(
    r"(?:\b(?:not|never|no longer|no|cannot|without)\b|n['’]t\b|不(?:再|要|能|是|会)?|没有?|禁止)([^,.;，。；]*)",
    re.IGNORECASE,
)


class Claim(NamedTuple):
    words: frozenset[str]
    """Its content words, values among them."""
    values: frozenset[str]
    """Those with a digit, and the ends of paths."""
    denied: frozenset[str]
    """Those that directly follow a denial."""
    order: tuple[str, ...]


@lru_cache(maxsize=20_000)
def claim_of(markdown: str) -> Claim:
    text = _DATE.sub(r"\1\2\3", _NOT_THE_CLAIM.sub(" ", plain(markdown[:2_000])))
    order = tuple(_meaningful(_DENIAL.sub(r" \1", text)))
    denied = {word for clause in _DENIAL.findall(text) for word in _meaningful(clause)[:1]}
    values = {word for word in order if any(map(str.isdigit, word))}
    values.update(_meaningful(path)[-1] for path in _PATH.findall(text) if _meaningful(path))
    return Claim(frozenset(order), frozenset(values), frozenset(denied), order)


def same(one: Claim, other: Claim) -> bool:
    """One fact, perhaps in other words."""
    shared = len(one.words & other.words)
    smaller, larger = sorted((len(one.words), len(other.words)))
    if smaller < 3:
        return bool(shared) and one.words == other.words and one.denied == other.denied
    # A shared number or name with digits is strong evidence, so fewer of the other words need agree.
    # Moving a Chinese word breaks the pairs at both its ends, so fewer of those need agree too.
    needed = 0.65 if one.values & other.values or not all(map(str.isascii, one.words & other.words)) else 0.75
    return shared >= max(3, needed * smaller, 0.5 * larger) and not rivals(one, other)


def covers(known: Claim, claim: Claim) -> bool:
    """Whether what is known already says all that the claim does."""
    if same(known, claim):
        return claim.values <= known.values
    enough = len(claim.words & known.words) >= max(3, 0.8 * len(claim.words))
    return enough and claim.values <= known.values and not rivals(known, claim)


def rivals(one: Claim, other: Claim) -> bool:
    """About one thing, and at odds: another number, a denial, two words swapped, or one in place of another."""
    mine, theirs = one.words - one.values, other.words - other.values
    if len(mine & theirs) < max(2, 0.6 * min(len(mine), len(theirs))):
        return False
    if (one.denied ^ other.denied) & one.words & other.words:
        return True
    if one.values - other.values and other.values - one.values:
        return True
    if _are_swapped(one.order, other.order):
        return True
    return not one.values & other.values and _differ_in_one_place(one.order, other.order)


class ClaimIndex(Generic[_Item]):
    """Finds the few claims worth comparing with one, so that nothing compares all pairs."""

    _MOST_COMPARED = 40
    _TOO_COMMON = 300

    def __init__(self, items: Iterable[tuple[Claim, _Item]] = ()) -> None:
        self._items: list[tuple[Claim, _Item]] = []
        self._holders: dict[str, list[int]] = {}
        for claim, item in items:
            self.add(claim, item)

    def add(self, claim: Claim, item: _Item) -> None:
        for word in claim.words:
            self._holders.setdefault(word, []).append(len(self._items))
        self._items.append((claim, item))

    def near(self, claim: Claim) -> list[tuple[Claim, _Item]]:
        """Those that share the most words with it, best first."""
        shared = Counter(chain.from_iterable(self._holders.get(word, [])[-self._TOO_COMMON :] for word in claim.words))
        least = min(2, len(claim.words))
        ranked = sorted((-count, number) for number, count in shared.items() if count >= least)
        return [self._items[number] for _, number in ranked[: self._MOST_COMPARED]]


def _meaningful(text: str) -> list[str]:
    return [word for word in content_words(text) if word not in _FRAMING]


def _differ_in_one_place(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """As `billing runs on postgres` and `billing runs on sqlite` do."""
    mine, theirs = [word for word in one if word not in other], [word for word in other if word not in one]
    if not mine or not theirs or max(len(mine), len(theirs)) > (1 if (mine[0] + theirs[0]).isascii() else 3):
        return False
    before_mine, before_theirs = one[: one.index(mine[0])][-1:], other[: other.index(theirs[0])][-1:]
    return before_mine == before_theirs


def _are_swapped(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """As `from mysql to postgres` and `from postgres to mysql` are."""
    moved = [pair for pair in zip(one, other, strict=False) if pair[0] != pair[1]]
    return len(one) == len(other) and len(moved) == 2 and moved[0] == moved[1][::-1]

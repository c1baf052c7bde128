"""The words that say which one of a kind is meant: `staging` in `the staging database`."""

import re
from functools import lru_cache

from strata.language.vocabulary import vocabulary
from strata.language.words import CJK, STOP_WORDS, stem
from strata.markdown.quoting import plain

_TOKEN = rf"[{CJK}]|[^\W_{CJK}]+(?:\.\d+)*(?:-\d+)?(?:['’]s)?|[,;:.()，。；：（）]"
"""Slow to compile, so that is left until it is used."""
_LETTERED = re.compile(r"([A-Za-z]{3,}) ([A-H])\b")
_JOINS_A_QUALIFIER = ("for", "of", "into")
_SAYS_NOTHING = re.compile(r"(?:(?<=\bfor )|(?<=\bof ))(?:the|an?|our|my) |的")
_NO_NOUN = re.compile(
    r".{2,}(?:ed|ly)|wrote|sent|built|made|paid|bought|sold|took|ran|[的了是在和与也就都把被用有为到已不零一二两三四五六七八九十]"
)


@lru_cache(maxsize=5_000)
def qualifiers_in(markdown: str) -> dict[str, set[str]]:
    """By the stem that they qualify. Chinese goes by characters. What follows `for` or `of` is under `STEM for`."""
    words = re.findall(_TOKEN, _SAYS_NOTHING.sub("", plain(markdown[:500]).lower()))
    found: dict[str, set[str]] = {}
    for name, _, number in (word.partition("-") for word in words if "-" in word and word[0].isalpha()):
        found.setdefault(f"{name}-", set()).add(number)
    for name, letter in _LETTERED.findall(markdown[:500]):
        found.setdefault(f"{name.lower()}-", set()).add(letter)
    for first, second, third in zip(words, words[1:], [*words[2:], ""], strict=False):
        if _is_a_noun(first) and second in _JOINS_A_QUALIFIER and _is_a_noun(third):
            found.setdefault(f"{_key(first)} {second}", set()).add(_key(third))
        elif (
            _is_a_noun(first)
            and _is_a_noun(second)
            and not _is_a_verb(first)
            and not first[0].isdigit()
            and not second[0].isdigit()
        ):
            found.setdefault(_key(second), set()).add(_key(first))
    return found


def _key(word: str) -> str:
    return stem(word.removesuffix("'s").removesuffix("’s"))


def _is_a_noun(word: str) -> bool:
    """As far as that shows: it may as well be an adjective, or a verb in the present."""
    return word[:1].isalnum() and word not in STOP_WORDS and not _NO_NOUN.fullmatch(word)


def _is_a_verb(word: str) -> bool:
    return word in vocabulary().verbs or (word.endswith("s") and word[-2:-1] not in "'’siu")

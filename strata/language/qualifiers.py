"""The words that say which one of a kind is meant: `staging` in `the staging database`."""

import re
from collections.abc import Iterator
from functools import lru_cache

from strata.language.vocabulary import vocabulary
from strata.language.words import CJK_RUN, STOP_WORDS, stem
from strata.markdown.quoting import plain

_WORD_OR_MARK = re.compile(r"[a-z\dà-ÿа-я]+(?:\.\d+)*(?:['’]s)?|[,;:.()]|[^\x00-\u04ff]+")
_JOINS_A_QUALIFIER = ("for", "of", "into")
_ARTICLE_OF_A_QUALIFIER = re.compile(r"(?:(?<=\bfor )|(?<=\bof ))(?:the|an?|our|my) ")
_NUMBERED = re.compile(r"([A-Za-z]{2,})(?:-(\d+)| ([A-H]))\b")
_NO_NOUN = re.compile(r".{2,}(?:ed|ly)|wrote|sent|built|made|paid|bought|sold|took|ran|per|every|single")
_NO_CHINESE_NOUN = re.compile(r"[了是在和与也就都把被用有为到已不上零一二两三四五六七八九十]")
_OPENING_CHARACTERS = 500


@lru_cache(maxsize=5_000)
def qualifiers_in(markdown: str) -> dict[str, set[str]]:
    """Key words, by the stem or the Chinese character that they qualify."""
    found: dict[str, set[str]] = {}
    for head, qualifier in _pairs(plain(markdown[:_OPENING_CHARACTERS])):
        found.setdefault(head, set()).add(qualifier)
    return found


def _pairs(text: str) -> Iterator[tuple[str, str]]:
    # `web-02` and `Plan B`.
    yield from ((f"{name.lower()}-", number or letter) for name, number, letter in _NUMBERED.findall(text))
    for run in (run for whole in CJK_RUN.findall(text) for run in _NO_CHINESE_NOUN.split(whole.replace("的", ""))):
        yield from ((run[start + 2], run[start : start + 2]) for start in range(len(run) - 2))
    words = _WORD_OR_MARK.findall(_ARTICLE_OF_A_QUALIFIER.sub("", text.lower()))
    for first, second, third in zip(words, words[1:], [*words[2:], ""], strict=False):
        if _may_be_a_noun(first) and second in _JOINS_A_QUALIFIER and _may_be_a_noun(third):
            yield f"{_key(first)} {second}", _key(third)
        elif _may_be_a_noun(first) and _may_be_a_noun(second) and not _is_a_verb(first):
            yield _key(second), _key(first)


def _key(word: str) -> str:
    return stem(word.removesuffix("'s").removesuffix("’s"))


def _may_be_a_noun(word: str) -> bool:
    """It may as well be an adjective, or a verb in the present."""
    return word[:1].isalpha() and not CJK_RUN.match(word) and word not in STOP_WORDS and not _NO_NOUN.fullmatch(word)


def _is_a_verb(word: str) -> bool:
    return word in vocabulary().verbs or (word.endswith("s") and word[-2:-1] not in "'’siu")

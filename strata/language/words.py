"""Text to words. Chinese and Japanese have no spaces, so their words are pairs of characters."""

import re
import unicodedata
from functools import cache, lru_cache

import Stemmer

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff"
CJK_RUN = re.compile(f"[{CJK}]+")

_STOP_WORDS = """
    a about above after again all also am an and any are as at be because been before being below between both but
    by can could did do does doing done down during each few for from further had has have having he her here hers
    him his how i if in into is it its itself just me more most my myself no nor not now of off on once only or other
    our ours out over own s same she should so some still such t than that the their theirs them then there these
    they this those through to too under until up us very via was we were what when where which while who whom whose
    why will with would you your yours d ll m re ve
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

_ASCII_WORD = re.compile(r"\d+(?:[.:]\d+)+|[a-z\d]+")
_PARTICLES = re.compile("今天|昨天|再次|已经|我们|这个|那个|还是|仍然|[的了是在和与也就都把被]")


def normal(text: str) -> str:
    return text.lower() if text.isascii() else unicodedata.normalize("NFKC", text).casefold()


def tokens(text: str) -> list[str]:
    """Words, numbers and unbroken runs of Chinese or Japanese, in order."""
    return (_ASCII_WORD if text.isascii() else _any_word()).findall(normal(text))


@cache
def _any_word() -> re.Pattern[str]:
    """Slow to compile, so only when it is needed."""
    return re.compile(rf"[{CJK}]+|\d+(?:[.:]\d+)+|[^\W_{CJK}]+")


def pairs(run: str) -> list[str]:
    return [run[index : index + 2] for index in range(max(1, len(run) - 1))]


def content_words(text: str) -> list[str]:
    """The stems that carry the meaning, in order."""
    if text.isascii():
        return [stem(token) for token in tokens(text) if token not in STOP_WORDS]
    words = []
    for token in tokens(text):
        if CJK_RUN.match(token):
            words += [pair for part in _PARTICLES.split(token) if part for pair in pairs(part)]
        elif token not in STOP_WORDS:
            words.append(stem(token))
    return words


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    # A stemmer holds state, and so cannot be shared between threads.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


@lru_cache(maxsize=4_096)
def phrase_key(text: str) -> str:
    """Text as a row of words, in which `in` finds whole phrases only, whatever their case and punctuation."""
    return f" {' '.join(' '.join(token) if CJK_RUN.match(token) else token for token in tokens(text))} "

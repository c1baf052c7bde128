"""Text as the index takes it. A query goes the same way, so that nothing in it can be query syntax."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import chain, filterfalse

import Stemmer

from strata.language.words import CJK, pairs, stem

_SIGNS = {"#": "sharp", "++": "plusplus"}
_SIGN_OF_A_NAME = re.compile(r"(?:#|\+\+)(?<=[a-z]#)(?![a-z\d])|\+\+(?<=[a-z]\+\+)(?![a-z])")
_ONLY_LETTERS_AND_DIGITS = bytes(byte if chr(byte).isalnum() and byte < 128 else 32 for byte in range(256))
_ONLY_LETTERS = bytes(byte if chr(byte).isalpha() and byte < 128 else 32 for byte in range(256))
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_CAMEL_CASE = re.compile(r"[A-Z](?:(?<=[a-z].)|(?<=[A-Z].)[a-z]{2})")

# Thai, Lao, Burmese and Khmer have no spaces either.
_UNSPACED = f"{CJK}\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3"
_INDIC = "\u0900-\u0963\u0966-\u0dff"
# Accents, and the vowels of Hebrew and Arabic. The breve of й makes another letter.
_OPTIONAL_MARKS = "(?!(?<=и)\u0306)[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0640\u064b-\u065f\u0670]"
_SCRIPTS = {"russian": ("а", "я"), "greek": ("α", "ω")}
# No stemmer knows these. Those that are also common nouns, such as `left` and `saw`, stay as they are.
_IRREGULAR = """
    become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught
    child:children choose:chose,chosen come:came draw:drew,drawn drive:drove,driven eat:ate,eaten fall:fell,fallen
    feel:felt find:found fly:flew,flown forget:forgot,forgotten freeze:froze,frozen get:got,gotten give:gave,given
    go:went,gone,goes grow:grew,grown hear:heard hide:hid,hidden hold:held keep:kept know:knew,known learn:learnt
    lose:lost make:made mean:meant meet:met pay:paid ride:rode,ridden run:ran say:said see:seen sell:sold send:sent
    show:shown sing:sang,sung sleep:slept speak:spoke,spoken spend:spent steal:stole,stolen swim:swam take:took,taken
    teach:taught tell:told think:thought throw:threw,thrown understand:understood wake:woke wear:wore,worn win:won
    write:wrote,written
"""
_PRESENT = {form: verb for verb, *forms in (re.split("[:,]", row) for row in _IRREGULAR.split()) for form in forms}


def terms_in(text: str) -> list[str]:
    """The text's terms, in order. Where a script has no spaces, they are pairs of characters."""
    return list(chain.from_iterable(map(terms_of, words_in(text))))


def words_in(text: str) -> list[str]:
    """The text's words, in lower case and without accents. `C#` and `C++` are words of their own."""
    text = text.lower() if text.isascii() else unicodedata.normalize("NFKC", text).casefold()
    if "#" in text or "++" in text:
        text = _SIGN_OF_A_NAME.sub(lambda sign: _SIGNS[sign[0]], text)
    if text.isascii():
        return text.encode().translate(_ONLY_LETTERS_AND_DIGITS).decode().split()
    bare = re.sub(_OPTIONAL_MARKS, "", unicodedata.normalize("NFD", text))
    return _any_word().findall(unicodedata.normalize("NFC", bare))


@cache
def _any_word() -> re.Pattern[str]:
    """The pattern of a word in any script. It is slow to compile, so that waits until it is needed."""
    return re.compile(rf"[{_UNSPACED}]+|[{_INDIC}]+|[^\W_{_UNSPACED}{_INDIC}]+")


def is_unspaced(word: str) -> bool:
    return not word.isascii() and bool(re.match(f"[{_UNSPACED}]", word))


@lru_cache(maxsize=50_000)
def terms_of(word: str) -> tuple[str, ...]:
    if word.isascii():
        return (stem(_PRESENT.get(word, word)),)
    if is_unspaced(word):
        return tuple(pairs(word))
    language = next((name for name, (first, last) in _SCRIPTS.items() if first <= word[0] <= last), "")
    return (stem_in(language, word) if language else stem(word),)


def stem_in(language: str, word: str) -> str:
    return str(Stemmer.Stemmer(language, 0).stemWord(word))


def parts_of_a_name(word: str) -> list[str]:
    """Splits a name in camel case: `refresh`, `Ledger` and `Cache` for `refreshLedgerCache`."""
    return _HUMP.split(word)


def indexable(text: str) -> str:
    """The text's terms and then, where they break no phrase, the parts of its words."""
    return " ".join([*terms_in(text), *_parts_in(text)])


def _parts_in(text: str) -> list[str]:
    words = text.encode(errors="replace").translate(_ONLY_LETTERS).split()
    parts = list(
        chain.from_iterable(map(_stems_of_its_parts, filterfalse(bytes.istitle, filterfalse(bytes.islower, words))))
    )
    return parts if text.isascii() else [*parts, *re.findall(f"[{CJK}]", text)]


@lru_cache(maxsize=10_000)
def _stems_of_its_parts(word: bytes) -> list[str]:
    """Nothing unless it is in camel case."""
    name = word.decode()
    return [stem(part.lower()) for part in parts_of_a_name(name)] if _CAMEL_CASE.search(name) else []

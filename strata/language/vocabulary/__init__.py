"""The words that `compare` must know, a file a language. `en.toml` explains each list."""

import re
from functools import cache
from pathlib import Path

from strata.language.words import CJK_RUN


class Vocabulary:
    """All languages at once, since notes mix them."""

    def __init__(self, languages: list[dict[str, dict[str, str]]]) -> None:
        def table(name: str) -> list[tuple[str, str]]:
            rows = (row for language in languages for row in language.get(name, {}).items())
            return [(word.strip(), key) for key, words in rows for word in words.split(",") if word.strip()]

        def words(name: str) -> frozenset[str]:
            return frozenset(word for word, key in table("words") if key == name)

        self.fillers = words("fillers")
        self.optional = words("optional")
        self.small = words("small")
        self.denials = words("denials")
        self.opposite_prefixes = words("opposite_prefixes")
        self.hedges = words("hedges")
        self.conditions = words("conditions")
        self.joiners = words("joiners")
        self.verbs = words("verbs")
        self.locating_verbs = words("locating_verbs")
        self.places = words("places")
        self.frames = _any_of(words("frames"))
        self.stamps = _any_of(words("stamps"))
        self.spellings = dict(table("spellings"))
        self.contrasts = dict(table("contrasts"))
        self.numbers = dict(table("numbers"))
        self.units = dict(table("units"))
        self.seconds = dict(table("seconds"))

        known = [word for name in ("words", "spellings", "contrasts", "units", "seconds") for word, _ in table(name)]
        self.unspaced_words = _any_of(frozenset(filter(CJK_RUN.fullmatch, known)))
        self.phrases = re.compile(
            rf"\b(?:{_any_of(frozenset(word for word in self.spellings if ' ' in word))})\b", re.I
        )


@cache
def vocabulary() -> Vocabulary:
    # The start hook seldom compares anything, and should not wait for the parser to load.
    import tomllib

    files = sorted(Path(__file__).parent.glob("*.toml"))
    return Vocabulary([tomllib.loads(file.read_text(encoding="utf-8")) for file in files])


def _any_of(words: frozenset[str]) -> str:
    """An expression that prefers the longest."""
    return "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word))))

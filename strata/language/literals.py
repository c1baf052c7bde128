"""What must be copied exactly, and so cannot be retold: numbers, paths, addresses and code."""

import re
import unicodedata

_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_NUMBER = re.compile(r"\d{4}-\d\d-\d\d|\d+(?:[.:]\d+)*")
_CODE = re.compile(r"`+([^`]+)`+")
_PROSE_WITH_A_SLASH = re.compile(r"(?:[a-z\d-]+|[\d.]+)(?:/(?:[a-z\d-]+|[\d.]+))+|[\d.]+/")
_RUN = re.compile(r"[\w~$@%/\\.:?=&#+-]+", re.ASCII)
_IS_EXACT = re.compile(r"/\w|\w/|[\w:]\\\w|\w@\w|\w\.[a-z]{2}|^\.\w|^--?[a-z]|[a-z\d]_[a-z\d]|^\$[a-z_]|[a-z]\d|\w=\w")


def literals_not_in(text: str, grounds: str) -> list[str]:
    """Those that the text has and the grounds do not, in the text's order."""
    text, grounds = _normal(text), _normal(grounds)
    exact = [*map(str.strip, _CODE.findall(text)), *_exact_runs(_CODE.sub(" ", text))]
    missing = [literal for literal in exact if not _stands_in(literal, grounds)]
    known = {_value(part) for number in _NUMBER.findall(grounds) for part in (number, *number.split("-"))}
    numbers = (number for number in _NUMBER.findall(text) if _value(number) not in known)
    return list(dict.fromkeys([*missing, *(number for number in numbers if number not in " ".join(missing))]))


def _normal(text: str) -> str:
    return _THOUSANDS.sub("", " ".join(unicodedata.normalize("NFKC", text).casefold().split()))


def _value(number: str) -> str:
    return "".join(str(unicodedata.decimal(mark, mark)) for mark in number).lstrip("0")


def _exact_runs(text: str) -> list[str]:
    runs = (run.rstrip(".:?").lstrip(":?") for run in _RUN.findall(text))
    return [run for run in runs if _IS_EXACT.search(run) and run != "and/or"]


def _stands_in(literal: str, grounds: str) -> bool:
    """Whole, since `rm -r /` is the start of `rm -r /tmp`. `Tea/coffee` is prose if both words are there."""
    words = filter(None, literal.split("/"))
    if _PROSE_WITH_A_SLASH.fullmatch(literal) and all(_stands_in(word, grounds) for word in words):
        return True
    return bool(re.search(rf"(?<![\w.-]){re.escape(literal)}(?!\w|[.-]\w)", grounds, re.ASCII))

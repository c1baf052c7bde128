"""What must be copied exactly, and so cannot be retold: numbers and their units, names, paths and code."""

import re
import unicodedata
from datetime import date

from strata.language.times import days_in
from strata.language.vocabulary import vocabulary
from strata.language.words import CJK_RUN, STOP_WORDS, stem
from strata.markdown.dates import with_iso_dates
from strata.markdown.quoting import plain

_WIDE_MARK = re.compile(r"(?<!\d)：|：(?!\d)|，")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_NUMBER = re.compile(r"\d{4}-\d\d-\d\d|(?:(?<![^\s(])[-.])?\d+(?:[.:]\d+)*")
_CODE = re.compile(r"`+([^`]+)`+")
_RUN = re.compile(r"[\w~$@%/\\.:?=&#+-]+", re.ASCII)
_EXACT_FORMS = {
    "a path": r"/\w|\w/|[\w:]\\\w|^\.[a-z]",
    "an address, or a file's name": r"\w@\w|\w\.[a-z]{2}",
    "an option": r"^--?[a-z]|\w=\w",
    "an identifier": r"[a-z\d]_[a-z\d]|^\$[a-z_]|[a-z]\d",
}
_IS_EXACT = re.compile("|".join(_EXACT_FORMS.values()), re.IGNORECASE)
_PAIRS_OF_PROSE = frozenset({"and/or", "read/write", "yes/no", "on/off", "i/o", "n/a", "w/o", "input/output"})
_USUAL_FOLDERS = ("/tmp", "/home", "/root", "/etc", "/var", "/opt", "/usr", "/data")
_WORDS_WITH_A_SLASH = re.compile(r"(?:[a-z\d_-]+|[\d.]+)(?:/(?:[a-z\d_-]+|[\d.]+))+|[\d.]+/", re.IGNORECASE)
_QUANTITY = re.compile(
    r"(?P<currency>[$€£¥])?(?P<number>\d+(?:[.:]\d+)*)(?:[ -]?(?:[kKM] ?(?=[$€£¥]))?(?P<unit>°?[^\W\d_]+|[$€£¥%]))?"
)
_CURRENCY_CODES = ["chf", "jpy", "cny", "cad", "aud", "nzd", "hkd", "sgd", "inr", "sek", "nok", "dkk", "pln", "zar"]
_RATE = re.compile(r"(?:\bper |(?<=\w)/)([a-z]+)\b(?![/.]\w)")
_FURTHER_UNITS = {
    **{
        unit: unit
        for unit in ["oz", "hz", "khz", "mhz", "ghz", "kw", "kwh", "px", "cent", "million", "billion", "am", "pm"]
    },
    **{code: code for code in _CURRENCY_CODES},
    "k": "thousand",
    "thousand": "thousand",
    "pound": "sterling",
    "元": "¥",
}
"""Those that a model may mix up, beside the ones that statements are compared by."""
_WHAT_M_STANDS_FOR = ("metre", "minute", "million")
_TITLE = re.compile(r"^\W*?\*\*[^*]+\*\*:?")
_NAME = re.compile(r"(?:(?<=[\w,+&] )|(?<=\w \())[^\W\d_]{2,}")
_WEEKDAY = re.compile(r"\b(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day")
_GERMAN = re.compile(r"\b(?:und|oder|nicht|für|mit|der|das|dem|ist|über|bei|auf|von|wird|als|zum|zur|im|keine?)\b")
_ANY_YEAR = date(2000, 7, 1)


def literals_not_in(text: str, grounds: str) -> list[str]:
    """Those that the text has and the grounds do not."""
    text, grounds = _normal(text), _normal(grounds)
    spans = (span for span in map(str.strip, _CODE.findall(text)) if not _is_a_folder_in(span, grounds))
    code = [span for span in spans if not _stands_in(span, grounds, is_code=True)]
    missing = [*code, *(run for run in _exact_runs(_CODE.sub(" ", text)) if not _is_known(run, grounds))]
    known = {_value(part) for number in _NUMBER.findall(with_iso_dates(grounds)) for part in _parts_of(number)}
    known |= set(map(_value, _NUMBER.findall(grounds)))
    numbers = (number for number in _NUMBER.findall(_without_known_days(text, grounds)) if _value(number) not in known)
    missing += [number for number in numbers if number not in " ".join(missing)]
    return list(dict.fromkeys(missing or _quantities_not_in(text, grounds)))


def names_not_in(text: str, grounds: str, *, is_german: bool = False) -> list[str]:
    """The weekdays, and the words with a capital within a sentence, that the grounds do not have in any form."""
    days = [named.day for named in days_in(grounds, _ANY_YEAR)]
    known = {
        *re.findall(r"[^\W\d_]+", CJK_RUN.sub(" ", grounds).casefold()),
        *(f"{day:%A} {day:%B}".lower() for day in days),
    }
    known = {word for words in known for word in words.split()} | {stem(word) for word in known}

    def is_known(name: str) -> bool:
        word = name.casefold()
        is_short_for = (
            min(len(word), len(other)) >= 3 and (word.startswith(other) or other.startswith(word))
            for other in known - STOP_WORDS
        )
        return word in STOP_WORDS or word in known or stem(word) in known or any(is_short_for)

    words = _TITLE.sub("", _CODE.sub("code", text))
    names = [*(CJK_RUN.split(name)[0] or "-" for name in _NAME.findall(plain(words))), *_WEEKDAY.findall(words)]
    if is_german or capitalises_nouns(f"{text} {grounds}"):
        names = [name for name in names if not name.istitle() and not name.isupper()]
    return [name for name in dict.fromkeys(names) if name[0].isupper() and not is_known(name)]


def capitalises_nouns(text: str, fewest_signs: int = 2) -> bool:
    """True for German, in which a capital shows no name. A long text needs more different signs of it."""
    return len(set(_GERMAN.findall(text))) >= fewest_signs


def _quantities_not_in(text: str, grounds: str) -> list[str]:
    """A number or a rate that has another unit there, or one that the grounds do not name at all."""
    given = [(_value(found["number"]), _unit_of(found)) for found in _QUANTITY.finditer(grounds)]
    named = {_unit(word) for word in re.findall(r"[^\W\d_]+|[$€£¥%]", grounds)} | {unit for _, unit in given}
    wrong = []
    for found in _QUANTITY.finditer(_CODE.sub(" ", text)):
        units = {unit for value, unit in given if value == _value(found["number"])}
        if re.search(rf"(?<![\d.]){re.escape(found['number'])} ?m\b", grounds, re.IGNORECASE):
            units |= set(map(_unit, _WHAT_M_STANDS_FOR))
        is_a_preposition = found["unit"] == "am" and capitalises_nouns(f"{text} {grounds}")
        if (
            not is_a_preposition
            and (unit := _unit_of(found))
            and unit not in units
            and (units - {""} or unit not in named)
        ):
            wrong.append(found[0].strip())
    rates = {_unit(rate[1]) for rate in _RATE.finditer(grounds)} - {""}
    return wrong + [rate[0] for rate in _RATE.finditer(text) if rates and _unit(rate[1]) not in {"", *named}]


def _unit_of(quantity: re.Match[str]) -> str:
    return _unit(quantity["currency"] or quantity["unit"] or "")


def _unit(word: str) -> str:
    """One name for all spellings of a unit. Nothing for any other word."""
    # Chinese runs on after a unit.
    is_chinese = bool(CJK_RUN.match(word))
    forms = (word, word[:2], word[:1]) if is_chinese else (word, word.lower(), word.lower().removesuffix("s"))
    tables = (vocabulary().units, vocabulary().seconds, _FURTHER_UNITS)
    return next((table[form] for form in forms for table in tables if form in table), "")


def _normal(text: str) -> str:
    return _THOUSANDS.sub("", " ".join(unicodedata.normalize("NFKC", _WIDE_MARK.sub(r"\g<0> ", text)).split()))


def _value(number: str) -> str:
    return number.removesuffix(":00").lstrip("0")


def _parts_of(number: str) -> list[str]:
    """Those that mean something alone: a date's year, and an address and its port."""
    if re.match(r"\d{4}-", number):
        return [number, number[:4]]
    return [number, *number.split(":")] if "." in number else [number]


def _without_known_days(text: str, grounds: str) -> str:
    """A day may be written in any form."""
    text, known = with_iso_dates(text), days_in(grounds, _ANY_YEAR)
    text = re.sub(r"(?<![\d-])\d\d-\d\d(?![\d-])", lambda day: " " if f"-{day[0]}" in grounds else day[0], text)
    for named in days_in(text, _ANY_YEAR):
        same = (other for other in known if other.day.replace(year=2000) == named.day.replace(year=2000))
        if any(other.day == named.day or not (other.has_a_year and named.has_a_year) for other in same):
            start, end = len(named.before), len(text) - len(named.after)
            text = text[:start] + " " * (end - start) + text[end:]
    return text


def _exact_runs(text: str) -> list[str]:
    runs = (run.rstrip(".:?").lstrip(":?+") for run in _RUN.findall(text))
    return [run for run in runs if _IS_EXACT.search(run) and run.lower() not in _PAIRS_OF_PROSE]


def _is_known(run: str, grounds: str) -> bool:
    """`Tea/coffee` is prose if both words are there."""
    if _WORDS_WITH_A_SLASH.fullmatch(run) and all(_stands_in(word, grounds) for word in run.split("/") if word):
        return True
    # After Chinese or a bracket, the word before the slash is no part of the run.
    is_an_alternative = re.fullmatch(r"/[A-Za-z]+", run) and _stands_in(run[1:], grounds) and run not in _USUAL_FOLDERS
    is_of_an_address = run.startswith("/") and re.search(rf"://[\w.:-]+{re.escape(run)}(?![\w/-])", grounds, re.ASCII)
    if is_an_alternative or is_of_an_address or _is_a_folder_in(run, grounds):
        return True
    return _stands_in(run, grounds, is_code=run.startswith(("-", "/", "~")))


def _is_a_folder_in(path: str, grounds: str) -> bool:
    """True for a folder of some path there. A command is not meant, since `rm -r /tmp/` is not `rm -r /tmp/x`."""
    return bool(re.fullmatch(r"\S*\w/", path) and re.search(rf"(?<![\w./-]){re.escape(path)}", grounds, re.ASCII))


def _stands_in(literal: str, grounds: str, *, is_code: bool = False) -> bool:
    """Whole, since `rm -r /tmp` is the start of `rm -r /tmp/x`. In code, case counts too."""
    goes_on = r"\w|[./-]\w" if is_code else r"\w|[.-]\w"
    flags = re.ASCII if is_code else re.ASCII | re.IGNORECASE
    return bool(re.search(rf"(?<![\w.-]){re.escape(literal)}(?!{goes_on})", grounds, flags))

"""Dates as people type them."""

import re
import unicodedata
from datetime import date

_ENGLISH = "january february march april may june july august september october november december"
_OTHER_LANGUAGES = (
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "januari februari maart april mei juni juli augustus september oktober november december",
)
MONTHS = _ENGLISH.split()
MONTH_NUMBERS = {
    name: number
    for names in (_ENGLISH, " ".join(month[:3] for month in MONTHS), *_OTHER_LANGUAGES)
    for number, name in enumerate(names.split(), 1)
} | {"sept": 9, "mär": 3, "okt": 10, "dez": 12}

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+)?"
_MONTH = r"(?P<month>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_FORMS = (
    r"(?P<year>\d{4})\s?[-–‐‑/._年]\s?(?P<month>\d\d?)\s?[-–‐‑/._月]\s?(?P<day>\d\d?)(?!\d)",
    rf"{_DAY}\.?[ -]+(?:of )?{_MONTH},?[ -]+(?P<year>\d{{4}})(?!\d)",
    rf"{_MONTH} +{_DAY},? +(?P<year>\d{{4}})(?!\d)",
    r"(?P<one>\d\d?)[-/.](?P<other>\d\d?)[-/.](?P<year>\d{4})(?!\d)",
)
_COMPACT = r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)(?!\d)"


def parse_date(text: str) -> date:
    """The date that the text starts with. A ValueError says why there is none."""
    typed = unicodedata.normalize("NFKC", text).strip(" \t\"'“”‘’[]*_`").lower()
    for form in (*_FORMS, _COMPACT):
        if found := re.match(_WEEKDAY + form, typed):
            return _to_date(found)
    raise ValueError("is not a date")


def dates_in(text: str) -> list[date]:
    """Every real, unambiguous date in a sentence."""
    days = []
    for form in _FORMS:
        for found in re.finditer(r"(?<![\d.])" + form, text.lower()):
            try:
                days.append(_to_date(found))
            except ValueError:
                continue
    return days


def with_iso_dates(text: str) -> str:
    """The text with each real, unambiguous date written as `2026-03-31`."""

    def iso(found: re.Match[str]) -> str:
        try:
            return str(_to_date(found))
        except ValueError:
            return found[0]

    if re.search(r"\d{4}", text):
        for form in _FORMS:
            text = re.sub(rf"(?i)(?<![\d./_A-Za-z-]){form}日?(?![./_-]?[\dA-Za-z])", iso, text)
    return text


def date_in_name(name: str) -> date | None:
    found = re.search(r"(?<!\d)" + _FORMS[0], name) or re.search(r"(?<!\d)" + _COMPACT, name)
    try:
        return _to_date(found) if found else None
    except ValueError:
        return None


def month_number(name: str) -> int:
    if name.isdigit():
        return int(name)
    return MONTH_NUMBERS.get(name.lower()) or [month[:3] for month in MONTHS].index(name[:3].lower()) + 1


def _to_date(found: re.Match[str]) -> date:
    parts = found.groupdict()
    if "one" in parts:
        month, day = sorted((int(parts["one"]), int(parts["other"])))
        if month != day and day <= 12:
            raise ValueError("could be day first or month first")
    else:
        month, day = month_number(parts["month"]), int(parts["day"])
    try:
        return date(int(parts["year"]), month, day)
    except ValueError:
        raise ValueError("is not in the calendar") from None

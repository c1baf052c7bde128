"""The days that a question asks about: `yesterday`, `last week`, `on 12 March`, `in May 2025`."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from strata.language.times import days_in, relative_times
from strata.markdown.dates import MONTHS, month_number

_MAY_NAME_A_TIME = re.compile(rf"\d|day|night|week|month|year|this|{'|'.join(MONTHS)}|[天日晚周期月年]", re.IGNORECASE)
_MONTH = rf"\b(?:(?:in|during|of) ({'|'.join(MONTHS)})\b(?:,? (\d{{4}}))?|({'|'.join(MONTHS)}),? (\d{{4}}))"
_WEEKDAY = r"\bon (?=(?:mon|tues|wednes|thurs|fri|satur|sun)day\b)"
_RECENT = r"\b(?:last|past) (\d{1,3}) (day|week)s\b"


class Period(NamedTuple):
    first: date
    last: date
    rest: str
    """The question without it."""
    is_relative: bool
    """Its words, such as `yesterday`, meant other days in an older note."""


def period_in(question: str, today: date) -> Period | None:
    """A day with no year is the last such day. Nothing is remembered of a time that is still to come."""
    if not _MAY_NAME_A_TIME.search(question):
        return None
    with suppress(ValueError, OverflowError):
        period = _named(question, today) or _relative(question, today)
        return period if period and period.first <= today else None
    return None


def _named(question: str, today: date) -> Period | None:
    if days := days_in(question, today - timedelta(182)):
        named = sorted(one.day for one in days)
        return Period(named[0], named[-1], f"{days[0].before} {days[0].after}", is_relative=False)
    if found := re.search(_MONTH, question, re.IGNORECASE):
        name, *stated = filter(None, found.groups())
        month = month_number(name)
        year = int(stated[0]) if stated else today.year - (month > today.month)
        return Period(*_days_of(f"{year}-{month:02}"), question.replace(found[0], " "), is_relative=False)
    return None


def _relative(question: str, today: date) -> Period | None:
    if found := re.search(_RECENT, question, re.IGNORECASE):
        days = int(found[1]) * (7 if found[2].lower() == "week" else 1)
        return Period(today - timedelta(days), today, question.replace(found[0], " "), is_relative=True)
    text = re.sub(_WEEKDAY, "last ", question, flags=re.IGNORECASE)
    for time, when in relative_times(text, today):
        first, last = _days_of(when)
        if re.search("week.* ago|周前", time[0]):
            first, last = first - timedelta(3), last + timedelta(3)
        if re.search(r"(?i)\bsince $", text[: time.start()]):
            last = today
        # `On Monday` may as well be how a rule is worded.
        return Period(first, last, text.replace(time[0], " "), is_relative=text == question)
    return None


def _days_of(when: str) -> tuple[date, date]:
    """A year, a month, a day or two days, in digits."""
    if days := re.findall(r"\d{4}-\d\d-\d\d", when):
        return date.fromisoformat(days[0]), date.fromisoformat(days[-1])
    year, *month = map(int, when.split("-"))
    first, last = (month[0], month[0]) if month else (1, 12)
    return date(year, first, 1), date(year, last, monthrange(year, last)[1])

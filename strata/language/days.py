"""The days that a text names, with or without a year."""

import re
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from strata.markdown.dates import MONTHS, month_number, with_iso_dates

_MONTH = "|".join([*MONTHS, "sept", *(month[:3] for month in MONTHS)])
_FORMS = (
    r"(?<![\w/.-])(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)(?![\d/]|[.-][A-Za-z])",
    rf"\b(?P<month>{_MONTH})\.? (?:\d\d? ?[-–] ?)?(?P<day>\d\d?)(?:st|nd|rd|th)?\b(?![:%])(?:,? (?P<year>\d{{4}}))?",
    rf"(?<![\w.])(?P<day>\d\d?)(?:st|nd|rd|th)? (?:of )?(?P<month>{_MONTH})\b",
    r"(?P<month>\d\d?) ?月 ?(?P<day>\d\d?) ?[日号]",
    r"(?<![\w/.:-])(?P<month>0\d|1[0-2](?=-(?:0|[12]\d\))))-(?P<day>[0-3]\d)(?![\w/.:%-])",
)


class Day(NamedTuple):
    day: date
    has_a_year: bool
    before: str
    after: str
    """The words that lead up to it, and those that follow."""


@lru_cache(maxsize=5_000)
def days_in(text: str, near: date) -> tuple[Day, ...]:
    """One with no year gets the year that puts it nearest to this day. A date in a path or a file name is none."""
    if not re.search(r"\d", text):
        return ()
    text, days = with_iso_dates(text), []
    for form in _FORMS:
        for found in re.finditer(form, text, re.IGNORECASE | re.ASCII):
            stated = found.groupdict().get("year")
            years = [int(stated)] if stated else [near.year - 1, near.year, near.year + 1]
            with suppress(ValueError):
                each = (date(year, month_number(found["month"]), int(found["day"])) for year in years)
                nearest = min(each, key=lambda day: abs(day - near))
                days.append(Day(nearest, bool(stated), text[: found.start()], text[found.end() :]))
    return tuple(days)

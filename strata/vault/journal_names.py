"""The day that a journal's name gives, with the help of its folders: `30.03.2026`, `2026/March/30 Monday`."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from datetime import date

from strata.markdown.dates import MONTH_NUMBERS, date_in_name

_MONTH = rf"(?<![^\W\d_])(?P<month>{'|'.join(MONTH_NUMBERS)})(?![^\W\d_])"
_DAY = r"(?<!\d)(?P<day>\d\d?)(?:st|nd|rd|th|er)?(?![\d:])"
_YEAR = r"(?<!\d)(?P<year>(?:19|20)\d\d)(?!\d)"
_GAP = r"[ ,._-]{0,3}(?:(?:of|de) )?"

_WITH_A_MONTH_NAME = [
    _DAY + _GAP + _MONTH + _GAP + _YEAR,
    _MONTH + _GAP + _DAY + _GAP + _YEAR,
    _YEAR + _GAP + _MONTH + _GAP + _DAY,
]
_YEAR_LAST = r"(?<![\d.v])(?P<one>\d\d?)(?P<gap>[-._ ])(?P<other>\d\d?)(?P=gap)" + _YEAR
_YEAR_FIRST = _YEAR + r"[-._ 年](?P<month>\d\d?)[-._ 月]" + _DAY
_TWO_DIGITS_EACH = r"\d\d([-._])\d\d\1\d\d"

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[ ,._-]+)?"
_IN_A_YEARS_FOLDER = [
    _WEEKDAY + _DAY + _GAP + _MONTH,
    _WEEKDAY + _MONTH + _GAP + _DAY,
    r"(?P<month>\d\d?)[-._月]" + _DAY,
]
_COUNTS_SOMETHING = rf"\d(?:[-:]\d)?(?!st|nd|rd|th|er)[ _-]*+(?!mon|tue|wed|thu|fri|sat|sun|of |de |{_MONTH})[a-z]"
"""`5 whys`, `1-1 with the team`."""
_MONTHS_FOLDER = [_MONTH, r"^(?:\d{4}[-._ 年]?)?(?P<month>\d\d?)(?:$|月|[ ._-]\D)"]

USUAL_FORMS = [
    f"{folders}{name}"
    for folders in ("", "%Y/", "%Y/%m/", "%Y-%m/")
    for name in ("%Y-%m-%d", "%Y%m%d", "%Y_%m_%d", "%Y.%m.%d", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y", "%Y年%-m月%-d日")
] + ["%Y/%m/%d", "%Y/%m-%d", "%B %-d, %Y", "%-d %B %Y", "%Y-%m-%d %A"]
"""The forms in which Strata can name a journal itself, for `strftime`."""


def day_in_path(path: str, is_day_first: Callable[[], bool | None]) -> date | None:
    """None if it gives no date. A ValueError says why one that it gives is of no use."""
    if day := date_in_name(path.rpartition("/")[2]):
        return day
    *folders, name = _lower_case(path).removesuffix(".md").split("/")
    for form in (_YEAR_FIRST, *_WITH_A_MONTH_NAME):
        if found := re.search(form, name):
            return _day(**found.groupdict())
    if found := re.search(_YEAR_LAST, name):
        return _day_with_year_last(found, is_day_first)
    if re.match(_COUNTS_SOMETHING, name):
        return None
    if day := date_in_name(path) or _day_by_folders(folders, name):
        return day
    if re.fullmatch(_TWO_DIGITS_EACH, name):
        raise ValueError("does not say which number is the year")
    return None


def is_day_first(paths: Iterable[str]) -> bool | None:
    """What those names show that can be read in only one way, if they all agree."""
    orders = set()
    for found in filter(None, (re.search(_YEAR_LAST, _lower_case(path).rpartition("/")[2]) for path in paths)):
        one, other = int(found["one"]), int(found["other"])
        if max(one, other) > 12:
            orders.add(one > other)
    return orders.pop() if len(orders) == 1 else None


def _day_with_year_last(found: re.Match[str], is_day_first: Callable[[], bool | None]) -> date:
    one, other = found["one"], found["other"]
    day_first = int(one) >= int(other) if max(int(one), int(other)) > 12 or int(one) == int(other) else is_day_first()
    if day_first is None:
        raise ValueError("could be day first or month first")
    return _day(found["year"], other, one) if day_first else _day(found["year"], one, other)


def _day_by_folders(folders: list[str], name: str) -> date | None:
    if not (year := re.search(_YEAR.removesuffix(r"(?!\d)"), "/".join(folders))):
        return None
    if found := next(filter(None, (re.match(form, name) for form in _IN_A_YEARS_FOLDER)), None):
        month, day = found["month"], found["day"]
        # `2026/30-03` can only be day first.
        return _day(year["year"], day, month) if month.isdigit() and int(month) > 12 else _day(year["year"], month, day)
    in_folder = next(filter(None, (re.search(form, folders[-1]) for form in _MONTHS_FOLDER)), None)
    in_name = re.match(_WEEKDAY + _DAY + r"(?:$|日|[ ,._-])", name)
    return _day(year["year"], in_folder["month"], in_name["day"]) if in_folder and in_name else None


def _day(year: str, month: str, day: str) -> date:
    try:
        return date(int(year), MONTH_NUMBERS.get(month) or int(month), int(day))
    except ValueError:
        raise ValueError("is not in the calendar") from None


def _lower_case(path: str) -> str:
    return unicodedata.normalize("NFKC", path).lower()

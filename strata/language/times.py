"""The days that a text names: outright, or from the day of writing, as `next Friday` does."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from functools import cache, lru_cache
from typing import NamedTuple

from strata.markdown.dates import MONTHS, month_number, with_iso_dates

_DAYS_AWAY = {
    "the day before yesterday": -2,
    "yesterday": -1,
    "last night": -1,
    "today": 0,
    "tonight": 0,
    "this morning": 0,
    "this afternoon": 0,
    "this evening": 0,
    "tomorrow": 1,
    "the day after tomorrow": 2,
    "大前天": -3,
    "大后天": 3,
    "前天": -2,
    "昨天": -1,
    "昨晚": -1,
    "昨日": -1,
    "今天": 0,
    "今晚": 0,
    "今日": 0,
    "明天": 1,
    "明早": 1,
    "明日": 1,
    "后天": 2,
}
_STEPS = {"last": -1, "this": 0, "next": 1, "上": -1, "去": -1, "本": 0, "这": 0, "今": 0, "下": 1, "明": 1}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_CHINESE_WEEKDAYS = {name: min(number, 6) for number, name in enumerate("一二三四五六日天")}
_GOES_ON = r"(?<=一)[律定直共般些切样]|(?<=天)[气天]|(?<=日)[报志程常]|[次个份]"
"""After a weekday's character, what makes another word of it: 这周一律 is "this week, always"."""
_DAYS_IN = {"day": 1, "week": 7, "天": 1, "周": 7}
_NUMBERS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "一": 1, "两": 2, "三": 3, "四": 4}

_Resolver = Callable[[re.Match[str], date], str]

_MONTH = "|".join([*MONTHS, "sept", *(month[:3] for month in MONTHS)])
_FORMS = (
    r"(?<![\w/.-])(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)(?![\d/]|[.-][A-Za-z])",
    rf"\b(?P<month>{_MONTH})\.? (?:\d\d? ?[-–] ?)?(?P<day>\d\d?)(?:st|nd|rd|th)?\b(?![:%])(?:,? (?P<year>\d{{4}}))?",
    rf"(?<![\w.])(?P<day>\d\d?)(?:st|nd|rd|th)? (?:of )?(?P<month>{_MONTH})\b",
    r"(?P<month>\d\d?) ?月 ?(?P<day>\d\d?) ?[日号]",
    r"(?<![\w/.:-])(?P<month>0\d|1[0-2](?=-(?:0|[12]\d\))))-(?P<day>[0-3]\d)(?![\w/.:%-])",
)


def dated(text: str, written: date) -> str:
    """The words stay, and the date follows them in brackets. Code, links and what has a date already are left."""
    parts = re.split(r"(`[^`]*`|\[\[.*?\]\]|\S+[/\\]\S+)", text)
    for number in range(0, len(parts), 2):
        parts[number] = _with_dates(parts[number], written)
    return "".join(parts)


def relative_times(text: str, written: date) -> Iterator[tuple[re.Match[str], str]]:
    """Each with its year, its month, its day or its first and last day, in digits."""
    taken: set[int] = set()
    for expression, resolve in _forms():
        for time in expression.finditer(text):
            if time.start() not in taken and not re.match(r"\W{0,3}\d{1,4}[-/月年]\d", text[time.end() :]):
                yield time, resolve(time, written)
            taken.update(range(*time.span()))


def _with_dates(text: str, written: date) -> str:
    found = {time.end(): when for time, when in relative_times(text, written)}
    # Each date is given once.
    firsts = {when: end for end, when in sorted(found.items(), reverse=True)}
    for end in sorted(firsts.values(), reverse=True):
        text = f"{text[:end]} ({found[end]}){text[end:]}"
    return text


@cache
def _forms() -> list[tuple[re.Pattern[str], _Resolver]]:
    """The longer first, where one starts as another does."""
    weekday, count = "|".join(_WEEKDAYS), rf"\d{{1,3}}|{'|'.join(_NUMBERS)}"
    forms: dict[str, _Resolver] = {
        rf"\b(last|this|next|by|until) ({weekday})\b": _weekday,
        rf"(?<![以线晚早马加之])([上本这下])个?(?:周|星期)([一二三四五六日天])(?!{_GOES_ON})": _chinese_weekday,
        r"\b(last|this|next) (week|month|year)\b": _period,
        r"(?<![以线晚早马加之版脚文])([上本这下])个?(周|星期|月)(?!期)|([去今明])(年)": _period,
        rf"\bin ({count}) (day|week)s?\b|\b({count}) (day|week)s? ago\b|({count}) ?(天|周)[前后](?![自就])": _counted,
        rf"(?<![a-z-])(?:{'|'.join(sorted(_DAYS_AWAY, key=len, reverse=True))})(?![a-z'’-])": _named_day,
    }
    return [(re.compile(pattern, re.IGNORECASE | re.ASCII), resolve) for pattern, resolve in forms.items()]


def _named_day(time: re.Match[str], written: date) -> str:
    return str(written + timedelta(_DAYS_AWAY[time[0].casefold()]))


def _weekday(time: re.Match[str], written: date) -> str:
    """`Next Friday` is the first one after the day of writing."""
    which, ahead = time[1].casefold(), (_WEEKDAYS.index(time[2].casefold()) - written.weekday()) % 7
    if which == "last":
        return str(written + timedelta(ahead - 7))
    return str(written + timedelta(ahead or (7 if which == "next" else 0)))


def _chinese_weekday(time: re.Match[str], written: date) -> str:
    return str(written + timedelta(7 * _STEPS[time[1]] + _CHINESE_WEEKDAYS[time[2]] - written.weekday()))


def _period(time: re.Match[str], written: date) -> str:
    which, unit = (part.casefold() for part in time.groups() if part)
    step = _STEPS[which]
    if unit in ("year", "年"):
        return str(written.year + step)
    if unit in ("month", "月"):
        year, month = divmod(written.year * 12 + written.month - 1 + step, 12)
        return f"{year}-{month + 1:02}"
    monday = written + timedelta(7 * step - written.weekday())
    return f"{monday} – {monday + timedelta(6)}"


def _counted(time: re.Match[str], written: date) -> str:
    count, unit = (part.casefold() for part in time.groups() if part)
    days = (_NUMBERS.get(count) or int(count)) * _DAYS_IN[unit]
    return str(written + timedelta(-days if time[0].casefold().endswith(("ago", "前")) else days))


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

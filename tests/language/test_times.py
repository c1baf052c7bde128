from datetime import date

import pytest

from strata.language.times import dated

WEDNESDAY = date(2026, 12, 30)


@pytest.mark.parametrize(
    ("time", "when"),
    [
        ("next Friday", "2027-01-01"),
        ("next Wednesday", "2027-01-06"),
        ("by Wednesday", "2026-12-30"),
        ("last Wednesday", "2026-12-23"),
        ("Last Monday", "2026-12-28"),
        ("tomorrow", "2026-12-31"),
        ("the day after tomorrow", "2027-01-01"),
        ("in two weeks", "2027-01-13"),
        ("3 days ago", "2026-12-27"),
        ("next week", "2027-01-04 – 2027-01-10"),
        ("next month", "2027-01"),
        ("last year", "2025"),
        ("明天", "2026-12-31"),
        ("大后天", "2027-01-02"),
        ("下周五", "2027-01-08"),
        ("本周日", "2027-01-03"),
        ("上个月", "2026-11"),
        ("三天前", "2026-12-27"),
    ],
)
def test_a_time_gets_its_date(time, when):
    assert dated(f"Due {time}.", WEDNESDAY) == f"Due {time} ({when})."


@pytest.mark.parametrize(
    "text",
    [
        "Every Friday",
        "Run `date -d tomorrow`",
        "See [[Today]] and notes/today.md",
        "Tomorrow (2026-12-31)",
        "Today's list is long",
        "Tokens always expire within 30 days",
        "版本周期很短",
        "İn 3 days, thıs week",
    ],
)
def test_what_is_no_such_time_is_left(text):
    assert dated(text, WEDNESDAY) == text


def test_each_date_is_given_once():
    assert dated("Today, tonight or tomorrow", WEDNESDAY) == "Today (2026-12-30), tonight or tomorrow (2026-12-31)"


def test_a_word_that_starts_as_a_weekday_does_is_not_split():
    assert dated("这周一律不要部署", WEDNESDAY) == "这周 (2026-12-28 – 2027-01-03)一律不要部署"

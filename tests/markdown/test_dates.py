from datetime import date

import pytest

from strata.markdown.dates import date_in_name, parse_date


@pytest.mark.parametrize(
    "typed",
    [
        *("2026-03-01", "2026-3-1", "2026/03/01", "2026.03.01", "2026年3月1日", "２０２６－０３－０１", "20260301"),
        *("1 Mar 2026", "1st of March 2026", "01-Mar-2026", "March 1, 2026", "Sun, Mar. 1st 2026", "2026–03–01"),
        *("2026-03-01 14:30", "2026-03-01T14:30:00Z", "[[2026-03-01]]", " 2026-03-01 "),
    ],
)
def test_a_date_as_people_type_it(typed):
    assert parse_date(typed) == date(2026, 3, 1)


@pytest.mark.parametrize("typed", ["25/03/2026", "03/25/2026", "25.3.2026"])
def test_day_and_month_in_either_order_when_only_one_is_possible(typed):
    assert parse_date(typed) == date(2026, 3, 25)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("03/04/2026", "day first"), ("2026-02-30", "calendar"), ("YYYY-MM-DD", "not a date"), ("2026-03-011", "not a")],
)
def test_a_bad_date_names_its_cause(typed, cause):
    with pytest.raises(ValueError, match=cause):
        parse_date(typed)


@pytest.mark.parametrize("name", ["2026-03-30.md", "2026-03-30-1807.md", "deploy-2026-03-30.md", "2026_03_30.md"])
def test_a_date_in_a_name(name):
    assert date_in_name(name) == date(2026, 3, 30)

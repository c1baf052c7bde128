from datetime import date

import pytest

from strata.language.periods import period_in

TUESDAY = date(2026, 3, 31)


@pytest.mark.parametrize(
    ("question", "first", "last"),
    [
        ("what broke yesterday?", "2026-03-30", "2026-03-30"),
        ("what broke last week?", "2026-03-23", "2026-03-29"),
        ("what broke on Friday?", "2026-03-27", "2026-03-27"),
        ("what broke in the last 3 days?", "2026-03-28", "2026-03-31"),
        ("what broke since yesterday?", "2026-03-30", "2026-03-31"),
        ("what broke on 12 March?", "2026-03-12", "2026-03-12"),
        ("what broke on 24 December?", "2025-12-24", "2025-12-24"),
        ("what broke in May?", "2025-05-01", "2025-05-31"),
        ("what broke in February 2024?", "2024-02-01", "2024-02-29"),
        ("昨天什么坏了", "2026-03-30", "2026-03-30"),
    ],
)
def test_the_days_that_a_question_means(question, first, last):
    period = period_in(question, TUESDAY)
    assert (str(period.first), str(period.last)) == (first, last)


@pytest.mark.parametrize("question", ["what may break?", "what is due tomorrow?", "port 5432", "in March 0000"])
def test_no_past_day(question):
    assert period_in(question, TUESDAY) is None

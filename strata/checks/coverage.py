from collections.abc import Iterator
from datetime import date, timedelta

from strata.model.finding import Code, Finding
from strata.model.settings import WEEK
from strata.vault.snapshot import Snapshot


def missing_journals(vault: Snapshot) -> Iterator[Finding]:
    """A working day with no journal is a day that the agent cannot remember."""
    for day in expected_days(vault):
        paths = vault.journals.get(day, [])
        if not paths:
            message = f"No journal for {day:%A} {day}. Write down what is still known, or set working_days."
            yield Finding(Code.JOURNAL_MISSING, f"{vault.layout.paths.journal}/{day}.md", message, subject=str(day))
        elif all(vault.outlines[path].blank for path in paths):
            message = f"The journal for {day:%A} {day} holds only headings. Write down what is still known."
            yield Finding(Code.JOURNAL_MISSING, paths[0], message, subject=str(day))


def expected_days(vault: Snapshot) -> list[date]:
    """Today is not over, and the days before the first journal were nobody's to write."""
    first = next(iter(vault.journals), date.max)
    days = (vault.today - timedelta(back) for back in range(vault.settings.journal_check_days, 0, -1))
    return [day for day in days if day >= first and WEEK[day.weekday()] in vault.settings.working_days]

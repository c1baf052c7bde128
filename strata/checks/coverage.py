from collections.abc import Iterator
from datetime import date, timedelta

from strata.model.finding import Code, Finding
from strata.model.settings import WEEK
from strata.records.conversations import FOLDER
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot


def missing_journals(vault: Snapshot) -> Iterator[Finding]:
    """A working day with no journal is a day that the agent cannot remember."""
    for day in expected_days(vault):
        paths = vault.journals.get(day, [])
        if not paths:
            message = f"No journal for {day:%A} {day}. Write down what is still known, or set working_days."
            yield Finding(Code.JOURNAL_MISSING, vault.layout.journal_for(day), message, subject=str(day))
        elif all(vault.outlines[path].blank for path in paths):
            message = f"The journal for {day:%A} {day} holds only headings. Write down what is still known."
            yield Finding(Code.JOURNAL_MISSING, paths[0], message, subject=str(day))


def undated_journals(vault: Snapshot) -> Iterator[Finding]:
    """A journal of no day is never summarised, and nothing rises from it."""
    for path in vault.paths_of(Role.OTHER):
        if path.lower().endswith(".md") and (fault := vault.layout.fault_in_date_of(path)):
            message = (
                f"The date in its name {fault}, so it is not read as a journal. "
                f"Name it like {vault.today}, or give the format in Obsidian's Daily notes."
            )
            yield Finding(Code.DATE_INVALID, path, message, subject="name")


def expected_days(vault: Snapshot) -> list[date]:
    """Today is not over, and the days before the first journal were nobody's to write. Conversations begin none."""

    def is_written(path: str) -> bool:
        return f"/{FOLDER}/" not in path or not vault.note(path).is_of_conversations

    first = next((day for day, paths in vault.journals.items() if any(map(is_written, paths))), date.max)
    days = (vault.today - timedelta(back) for back in range(vault.settings.journal_check_days, 0, -1))
    return [day for day in days if day >= first and WEEK[day.weekday()] in vault.settings.working_days]

"""The days that age an entry. A break, which is a week or more with no journal and no use, does not."""

from datetime import date, timedelta
from itertools import pairwise

from strata.records.history import history_of
from strata.vault.snapshot import Snapshot, remembered

_SHORTEST_BREAK = 7


def days_of_use(vault: Snapshot) -> list[date]:
    """The days on which any entry was touched or recalled, oldest first."""
    history = history_of(vault)
    recorded = (day for lifetime in history.state.lifetimes for day in lifetime.uses)
    days = {*history.state.days_of_use, *recorded, *(run.day for run in history.runs if run.used)}
    return sorted(day for day in days if day <= vault.today)


def days_aged(vault: Snapshot, since: date) -> int:
    """The days from then until today, less those of breaks."""
    resting = (max(0, (last - max(first, since)).days) for first, last in _breaks(vault))
    return (vault.today - since).days - sum(resting)


def calendar_days_for(vault: Snapshot, aged: int) -> int:
    """How many days ago something was written that has aged this many."""
    days = aged
    for first, last in reversed(_breaks(vault)):
        if (vault.today - last).days <= days:
            days += (last - first).days
    return days


def is_on_a_break(vault: Snapshot) -> bool:
    return end_of_the_last_break(vault) == vault.today


def end_of_the_last_break(vault: Snapshot) -> date | None:
    return next((last for _, last in _breaks(vault)[-1:]), None)


@remembered
def _breaks(vault: Snapshot) -> list[tuple[date, date]]:
    """For each, the day before it and its last day. They begin with the first journal."""
    journals = vault.journals.items()
    written = [
        day for day, paths in journals if day <= vault.today and not all(vault.outlines[path].blank for path in paths)
    ]
    if not written:
        return []
    active = sorted({*written, *(day for day in days_of_use(vault) if day > written[0]), vault.today + timedelta(1)})
    gaps = ((before, after - timedelta(1)) for before, after in pairwise(active))
    return [(first, last) for first, last in gaps if (last - first).days >= _SHORTEST_BREAK]

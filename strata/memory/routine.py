"""What this vault's journals say day after day, and so means nothing."""

from datetime import date

from strata.language.noise import shape
from strata.language.signals import Signal
from strata.model.note import Entry
from strata.vault.snapshot import Snapshot, remembered

_FEWEST_DAYS = 5
_SHARE_OF_DAYS = 0.25
_ROUTINE_HEADING = Signal("routine_heading")


def is_routine(vault: Snapshot, entry: Entry) -> bool:
    if entry.headings and _ROUTINE_HEADING.match(entry.headings[-1].text):
        return True
    days_by_shape, days = _shapes(vault)
    return len(days_by_shape.get(shape(entry.text), ())) >= max(_FEWEST_DAYS, _SHARE_OF_DAYS * days)


@remembered
def _shapes(vault: Snapshot) -> tuple[dict[frozenset[str], set[date]], int]:
    """The days on which each shape of line was written, and how many days have a journal."""
    days_by_shape: dict[frozenset[str], set[date]] = {}
    journals = vault.recent_journals(vault.settings.recent_days)
    for day, note in journals:
        for entry in note.entries:
            days_by_shape.setdefault(shape(entry.text), set()).add(day)
    return days_by_shape, len({day for day, _ in journals})

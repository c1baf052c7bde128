"""The entries of journals that were recalled. Unlike a memory, such an entry has no lifetime to keep its uses."""

from datetime import date

from strata.records.history import history_of
from strata.records.state import Recall
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot, remembered

_DAYS_KEPT = 30


@remembered
def recalls(vault: Snapshot) -> dict[str, Recall]:
    """By id."""
    history = history_of(vault)
    since = [
        Recall(seen.id, seen.path, (run.day,))
        for run in history.runs_since_the_state
        for seen in run.sightings
        if seen.id in run.used and vault.layout.role(seen.path) is Role.JOURNAL
    ]
    days: dict[tuple[str, str], set[date]] = {}
    for recall in (*history.state.recalls, *since):
        recent = (day for day in recall.days if 0 <= (vault.today - day).days <= _DAYS_KEPT)
        days.setdefault((recall.id, recall.path), set()).update(recent)
    return {name: Recall(name, path, tuple(sorted(some))) for (name, path), some in days.items() if some}

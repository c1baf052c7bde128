"""Keeps history from growing without bound."""

from datetime import date
from pathlib import Path

from strata.model.settings import Settings
from strata.records.history import RUNS, STATES, History
from strata.records.runs import Run
from strata.writer import files
from strata.writer.local import set_aside

_STATES_KEPT = 3
_RUNS_ALWAYS_KEPT = 20


def prune_history(root: Path, history: History, settings: Settings, today: date) -> None:
    """Call it once a new state has taken in the uses and the released anchors of this history."""
    for path in history.damaged_files():
        set_aside(root / path)
    days = max(settings.keep_history_days, settings.undo_hold_days)
    # The newest stay whatever their age, so that one run under a wrong clock cannot take undo away.
    runs = [run for run in history.runs if not _is_only_a_use(run)]
    old = [run for run in runs[:-_RUNS_ALWAYS_KEPT] if (today - run.day).days > days]
    for run in [*old, *filter(_is_only_a_use, history.runs)]:
        files.remove(root / RUNS / f"{run.id}.json")
    for path in history.files(STATES)[:-_STATES_KEPT]:
        files.remove(root / path)


def _is_only_a_use(run: Run) -> bool:
    return bool(run.used) and not run.edits

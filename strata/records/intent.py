"""The steps that a run is about to take, so that the next can finish them after a crash."""

from datetime import date

from strata.model.change import Step
from strata.records.formats import Record
from strata.records.runs import Run


class Intent(Record, frozen=True, kw_only=True):
    version: int = 1
    run: Run
    """As it stood before these steps."""
    batch: int
    steps: tuple[Step, ...]
    last_user_edits: dict[str, date]
    completes_the_run: bool
    edits_guarded_notes: bool = False

"""`touch`, and the uses that a search records."""

from collections.abc import Collection
from datetime import date

from strata.memory.lifetimes import lifetimes
from strata.memory.lookup import one_entry
from strata.memory.uses import recalls
from strata.memory.visibility import name_of
from strata.model.change import Action
from strata.model.errors import LockedError
from strata.model.note import Entry
from strata.model.results import Hit, Outcome
from strata.plans.plan import Plan
from strata.run.change import change
from strata.run.session import Session, plain_errors
from strata.search.search import matched_well
from strata.vault.layout import LIVE, Role
from strata.vault.snapshot import Snapshot
from strata.writer.writer import record_uses


def touch(session: Session, typed: str) -> Outcome:
    def planner(plan: Plan) -> None:
        entry = one_entry(plan.vault, typed, plan.vault.entries(*LIVE))
        plan.used.append(entry)
        plan.tell(Action("used", entry.path, name_of(entry), entry.id))

    return change(session, "touch", planner)


def touch_what_matched(session: Session, query: str, hits: list[Hit]) -> None:
    """Once a day for each entry is all that counts. An answer never waits for another run."""
    used = [hit for hit in matched_well(query, hits) if hit.stratum in ("L1", "L2", "L3", "L4")]
    if used and (entries := _not_used_today(session.snapshot(), used)):
        try:
            change(session, "recall", lambda plan: plan.used.extend(entries), patience=0)
        except LockedError:
            with plain_errors():
                record_uses(session.root, [entry.id for entry in entries], session.now())


def _not_used_today(vault: Snapshot, hits: list[Hit]) -> list[Entry]:
    entries = (entry for hit in hits for entry in vault.note(hit.path).entries if entry.id == hit.id)
    return [entry for entry in entries if vault.today not in _days_used(vault, entry)]


def _days_used(vault: Snapshot, entry: Entry) -> Collection[date]:
    if vault.layout.role(entry.path) is not Role.JOURNAL:
        return lifetimes(vault).recorded_uses(entry)
    return recall.days if (recall := recalls(vault).get(entry.id)) else ()

"""How a use case gets its plan written: lock, recover, plan, write."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date

from strata.app.session import Session, plain_errors
from strata.memory.anchors import missing_anchors
from strata.memory.freshness import last_user_edit
from strata.model.errors import StrataError, explain
from strata.model.results import Outcome
from strata.plans.plan import Plan
from strata.report.diff import diff_of_steps
from strata.vault.history import FOLDER
from strata.vault.layout import STRATA, Role
from strata.writer.local import locked, pending_erasure
from strata.writer.writer import Failure, Writer, recover

ATTEMPTS = 3
NOTHING_IS_LOST = "Nothing is lost, and the next run completes the work."
_PATIENCE_SECONDS = 10

IsBusy = Callable[[str], bool]
Planner = Callable[[Plan], object]


@contextmanager
def exclusive(session: Session, command: str, patience: float | None = None) -> Iterator[None]:
    """Holds the lock, with whatever an interrupted run left behind put right."""
    with plain_errors(NOTHING_IS_LOST), locked(session.root, command, patience or _PATIENCE_SECONDS):
        recover(session.root, session.now().date())
        if pending_erasure(session.root).exists():
            from strata.app.erasing import resume

            resume(session)
        yield


def change(
    session: Session,
    command: str,
    planner: Planner,
    *,
    dry_run: bool = False,
    patience: float | None = None,
    is_busy: IsBusy = lambda path: False,
) -> Outcome:
    """One undoable run."""
    # A command that is refused leaves no trace in a vault that Strata has never written to.
    if dry_run or not (session.root / FOLDER).exists():
        with plain_errors():
            plan = _planned(session, planner, is_busy)
        if dry_run or _is_empty(plan):
            return Outcome(None, plan.actions, diff_of_steps(plan.steps) if dry_run else None)
    with exclusive(session, command, patience):
        return _write(session, command, planner, is_busy)


def _write(session: Session, command: str, planner: Planner, is_busy: IsBusy) -> Outcome:
    """Plans and writes, under the lock. If a note changed in between, it plans again."""
    writer = Writer.begin(session.root, command, session.now())
    failures: list[Failure] = []
    for _ in range(ATTEMPTS):
        plan = _planned(session, planner, is_busy)
        if _is_empty(plan):
            writer.abandon()
            return Outcome(None, ())
        released = (*plan.released, *_anchors_removed(plan))
        writer.record(used=tuple(plan.used), held=tuple(plan.held), released=released, undoes=plan.undoes)
        failures = writer.apply(plan.steps, last_user_edits(plan))
        # A view that someone else changed meanwhile is simply written at the next run.
        failures = [failure for failure in failures if failure.error or not plan.is_only_output(failure.path)]
        if not failures or writer.run.edits or any(failure.error for failure in failures):
            break
    if failures and not writer.run.edits and not writer.run.actions:
        writer.abandon()
        raise StrataError(f"{described(failures[0])} Nothing was changed.")
    run = writer.finish(finished=not failures)
    if failures:
        raise StrataError(
            f"{described(failures[0])} Nothing is lost; `strata undo {run.id}` takes back the part that was done."
        )
    return Outcome(run.id, run.actions)


def busy_notes(session: Session) -> IsBusy:
    """Obsidian merges an outside change into unsaved typing, and can double text when it does."""

    def is_busy(path: str) -> bool:
        try:
            return abs(time.time() - (session.root / path).stat().st_mtime) < session.settings.quiet_seconds
        except OSError:
            return False

    return is_busy


def described(failure: Failure) -> str:
    if failure.error:
        return f"{failure.path} could not be written: {failure.error.strerror or explain(failure.error)}."
    return f"{failure.path} kept changing while it was being edited."


def last_user_edits(plan: Plan) -> dict[str, date]:
    """Kept with each edit of a project's note, so that Strata's own edit does not make it look fresh."""
    vault = plan.start
    paths = {change.path for step in plan.steps for change in step.changes if vault.exists(change.path)}
    return {path: last_user_edit(vault, path) for path in paths if vault.layout.role(path) in (Role.CORE, Role.STATUS)}


def _planned(session: Session, planner: Planner, is_busy: IsBusy) -> Plan:
    plan = Plan(session.snapshot(), is_busy)
    planner(plan)
    return plan


def _is_empty(plan: Plan) -> bool:
    return not (plan.steps or plan.used or plan.released)


def _anchors_removed(plan: Plan) -> list[str]:
    """An anchor that goes through Strata is not lost."""
    if not any(plan.start.layout.role(change.path) in STRATA for step in plan.steps for change in step.changes):
        return []
    missing_before = {anchor.id for anchor in missing_anchors(plan.start)}
    return [anchor.id for anchor in missing_anchors(plan.vault) if anchor.id not in missing_before]

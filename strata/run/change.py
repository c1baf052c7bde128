"""A command's plan, written as one undoable run."""

from strata.memory.anchors import missing_anchors
from strata.model.change import Action
from strata.model.errors import AllWaitingError, StrataError
from strata.model.finding import Code
from strata.model.results import Outcome
from strata.model.wording import listed
from strata.plans.plan import IsBusy, Plan, never_busy
from strata.records.history import FOLDER
from strata.report.diff import diff_of_steps
from strata.run.attempts import Attempt, Planner, plan_and_write, planned
from strata.run.lock import PATIENCE_SECONDS, exclusive
from strata.run.session import Session, plain_errors
from strata.vault.layout import STRATA
from strata.writer.writer import Failure, Writer


def change(
    session: Session,
    command: str,
    planner: Planner,
    *,
    dry_run: bool = False,
    patience: float = PATIENCE_SECONDS,
    is_busy: IsBusy = never_busy,
) -> Outcome:
    # A command that is refused leaves no trace in a vault that Strata has never written to.
    if dry_run or not (session.root / FOLDER).exists():
        with plain_errors():
            plan = planned(session, command, planner, is_busy)
        if dry_run:
            return Outcome(None, plan.actions, diff_of_steps(plan.steps))
        if plan.is_empty and not plan.waiting:
            return Outcome(None, ())
    with exclusive(session, command, patience):
        return _write(session, command, planner, is_busy)


def _write(session: Session, command: str, planner: Planner, is_busy: IsBusy) -> Outcome:
    writer = Writer.begin(session.root, command, session.now())

    def releasing_anchors(plan: Plan) -> None:
        planner(plan)
        plan.released += _anchors_removed(plan)

    def can_start_over(attempt: Attempt) -> bool:
        """The part that was written goes first, or a second plan could write it twice."""
        return bool(_failures(attempt)) and not attempt.errors and writer.roll_back()

    attempt = plan_and_write(session, writer, releasing_anchors, again_if=can_start_over, is_busy=is_busy)
    failures = _failures(attempt)
    if attempt.plan.waiting and not attempt.plan.actions:
        writer.abandon()
        raise AllWaitingError(_why_it_waits(attempt.plan))
    if attempt.plan.is_empty:
        writer.abandon()
        return Outcome(None, ())
    if failures and not writer.run.edits and not writer.run.actions:
        writer.abandon()
        raise StrataError(f"{failures[0]} Nothing was changed.")
    run = writer.finish(finished=not failures)
    if failures:
        raise StrataError(f"{failures[0]} Nothing is lost; `strata undo {run.id}` takes back the part that was done.")
    waiting = [
        Action("refused", one.path, one.message) for one in attempt.plan.findings if one.code is Code.EDIT_WAITING
    ]
    return Outcome(run.id, (*run.actions, *waiting))


def _why_it_waits(plan: Plan) -> str:
    names = listed([finding.path for finding in plan.findings if finding.code is Code.EDIT_WAITING])
    return (
        f"Nothing was changed, because OpenClaw guards {names} and could stop loading it for good. "
        f"The edits wait in {plan.waiting}, which says how to have them made."
    )


def _failures(attempt: Attempt) -> list[Failure]:
    """An index or a review note that someone else changed meanwhile is simply written at the next run."""
    return [failure for failure in attempt.failures if failure.error or not attempt.plan.is_only_output(failure.path)]


def _anchors_removed(plan: Plan) -> list[str]:
    """An anchor that goes through Strata is not lost."""
    if not any(plan.start.layout.role(path) in STRATA for path in plan.paths):
        return []
    missing_before = {anchor.id for anchor in missing_anchors(plan.start)}
    return [anchor.id for anchor in missing_anchors(plan.vault) if anchor.id not in missing_before]

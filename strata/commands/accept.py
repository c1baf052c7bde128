"""`accept` and `reject`: the owner's verdict on suggestions."""

from collections.abc import Sequence

from strata.model.change import Action
from strata.model.errors import EditRefusedError
from strata.model.results import Outcome
from strata.plans.plan import Plan
from strata.plans.settle import decide
from strata.run.change import change
from strata.run.overviews import refresh_overviews
from strata.run.session import Session


def accept(session: Session, names: Sequence[str], *, dry_run: bool = False) -> Outcome:
    return change(session, "accept", lambda plan: _settle(plan, names, accepts=True), dry_run=dry_run)


def reject(session: Session, names: Sequence[str]) -> Outcome:
    return change(session, "reject", lambda plan: _settle(plan, names, accepts=False))


def _settle(plan: Plan, names: Sequence[str], *, accepts: bool) -> None:
    """One that cannot be carried out is told as `refused`, and does not stop the others."""
    refusals = {}
    for name in dict.fromkeys(names):
        try:
            decide(plan, name, accepts=accepts)
        except EditRefusedError as error:
            refusals[name] = error
    if refusals and len(refusals) == len(set(names)):
        raise refusals[names[0]]
    for name, refusal in refusals.items():
        plan.tell(Action("refused", refusal.path, refusal.cause, name))
    refresh_overviews(plan)

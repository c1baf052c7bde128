"""`undo`: takes a run back."""

from strata.model.results import Outcome
from strata.plans.plan import Plan
from strata.plans.undo import take_back
from strata.plans.withdrawals import Signature, record_undo
from strata.run.blocks import with_blocks_refreshed
from strata.run.change import change
from strata.run.overviews import refresh_overviews
from strata.run.session import Session


def undo(session: Session, name: str | None = None, *, dry_run: bool = False) -> Outcome:
    def planner(plan: Plan) -> None:
        undone = take_back(plan, name)
        record_undo(plan, undone, Signature.at(session.now()))
        refresh_overviews(plan)

    return with_blocks_refreshed(session, change(session, "undo", planner, dry_run=dry_run))

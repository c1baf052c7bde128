"""`reinstate`: reverses a withdrawal."""

from strata.model.results import Outcome
from strata.plans.plan import Plan
from strata.plans.supersede import mark_superseded
from strata.plans.withdrawals import Signature, lift_withdrawal
from strata.run.blocks import with_blocks_refreshed
from strata.run.change import change
from strata.run.overviews import refresh_overviews
from strata.run.session import Session


def reinstate(session: Session, name: str, *, dry_run: bool = False) -> Outcome:
    def planner(plan: Plan) -> None:
        lift_withdrawal(plan, name, Signature.at(session.now()))
        mark_superseded(plan)
        refresh_overviews(plan)

    return with_blocks_refreshed(session, change(session, "reinstate", planner, dry_run=dry_run))

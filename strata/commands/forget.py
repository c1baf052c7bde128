"""`forget`: withdraws an entry. The index, the review note and the hosts' blocks show that at once."""

import secrets

from strata.memory.visibility import OWNER, Audience
from strata.model.results import Outcome
from strata.plans.forget import withdraw
from strata.plans.plan import Plan
from strata.plans.supersede import mark_superseded
from strata.plans.withdrawals import Signature
from strata.run.blocks import with_blocks_refreshed
from strata.run.change import change
from strata.run.overviews import refresh_overviews
from strata.run.session import Session


def forget(
    session: Session, typed: str, reason: str = "", *, who: str = "", audience: Audience = OWNER, dry_run: bool = False
) -> Outcome:
    name = f"w{secrets.token_hex(4)}"

    def planner(plan: Plan) -> None:
        withdraw(plan, typed, name, Signature.at(session.now(), reason, who), audience)
        mark_superseded(plan)
        refresh_overviews(plan)

    return with_blocks_refreshed(session, change(session, "forget", planner, dry_run=dry_run))

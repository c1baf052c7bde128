"""`forget`: withdraws an entry. The index, the review note and the hosts' blocks show that at once."""

import secrets

from strata.memory.clauses import clauses_not_named
from strata.memory.lookup import described
from strata.memory.visibility import OWNER, Audience, View
from strata.model.results import Outcome
from strata.plans.forget import also_withdrawn, entries_to_withdraw, withdraw
from strata.plans.plan import Plan
from strata.plans.supersede import mark_superseded
from strata.plans.unmerging import mend_what_was_hidden
from strata.plans.withdrawals import Signature
from strata.run.blocks import with_blocks_refreshed
from strata.run.change import change
from strata.run.overviews import refresh_overviews
from strata.run.session import Session, plain_errors


def forget(
    session: Session,
    typed: str,
    reason: str = "",
    *,
    who: str = "",
    audience: Audience = OWNER,
    is_confirmed: bool = False,
    dry_run: bool = False,
) -> Outcome:
    name = f"w{secrets.token_hex(4)}"

    def planner(plan: Plan) -> None:
        withdraw(plan, typed, name, Signature.at(session.now(), reason, who), audience, is_confirmed=is_confirmed)
        mend_what_was_hidden(plan)
        mark_superseded(plan)
        refresh_overviews(plan)

    return with_blocks_refreshed(session, change(session, "forget", planner, dry_run=dry_run))


def what_else_goes(session: Session, typed: str) -> list[str]:
    """The statements and the entries that forgetting this one takes along."""
    with plain_errors():
        vault = session.snapshot()
        leaving = entries_to_withdraw(View(vault, OWNER), typed)
        return [*clauses_not_named(vault, leaving[0], typed), *map(described, also_withdrawn(vault, leaving))]

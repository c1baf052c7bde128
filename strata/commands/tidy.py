"""`tidy`: brings MEMORY.md within its budget, in one run."""

from strata.memory.budget import budget_of
from strata.model.change import Action
from strata.model.finding import Code
from strata.model.results import Tidying
from strata.model.suggestion import ARCHIVE
from strata.plans import tidy as tidying
from strata.plans.plan import Plan
from strata.run.blocks import with_blocks_refreshed
from strata.run.change import change
from strata.run.overviews import refresh_overviews
from strata.run.session import Session
from strata.vault.layout import Role


def tidy(session: Session, *, dry_run: bool = False) -> Tidying:
    plans: list[Plan] = []

    def planner(plan: Plan) -> None:
        tidying.tidy(plan)
        plans.append(plan)
        if plan.steps and not dry_run:
            refresh_overviews(plan)

    outcome = with_blocks_refreshed(session, change(session, "tidy", planner, dry_run=dry_run))
    plan = plans[-1]
    refusals = (
        Action("refused", finding.path, finding.message)
        for finding in plan.findings
        if finding.code is not Code.EDIT_WAITING
    )
    return Tidying(
        run=outcome.run,
        changes=(*outcome.changes, *refusals),
        diff=outcome.diff,
        suggestions=tuple(one for one in plan.applied.values() if one.to_stratum != ARCHIVE),
        outdated=tuple(one for one in plan.applied.values() if one.to_stratum == ARCHIVE),
        fits=not any(budget_of(plan.vault, note).is_over for note in plan.vault.notes(Role.MEMORY)),
    )

"""`progress`, an agent's tool: says where a project stands."""

from collections.abc import Mapping, Sequence

from strata.model.results import Outcome
from strata.plans.plan import Plan
from strata.plans.status import set_progress
from strata.run.change import change
from strata.run.lock import CAPTURE_PATIENCE_SECONDS
from strata.run.session import Session
from strata.work.status import Stage


def progress(session: Session, project: str, lists: Mapping[Stage, Sequence[str]]) -> Outcome:
    def planner(plan: Plan) -> None:
        set_progress(plan, project, lists)

    return change(session, "progress", planner, patience=CAPTURE_PATIENCE_SECONDS)

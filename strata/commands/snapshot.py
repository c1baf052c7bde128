"""`snapshot`, an agent's tool: saves its working state before a compaction."""

from strata.model.results import Outcome
from strata.plans.agent_notes import write_snapshot
from strata.plans.plan import Plan
from strata.run.change import change
from strata.run.lock import CAPTURE_PATIENCE_SECONDS
from strata.run.session import Session


def snapshot(session: Session, text: str, project: str) -> Outcome:
    def planner(plan: Plan) -> None:
        write_snapshot(plan, session.now(), text, project)

    return change(session, "snapshot", planner, patience=CAPTURE_PATIENCE_SECONDS)

"""`journal`, an agent's tool: adds to today's journal."""

from strata.model.results import Outcome
from strata.plans.agent_notes import write_journal
from strata.plans.plan import Plan
from strata.run.change import change
from strata.run.lock import CAPTURE_PATIENCE_SECONDS
from strata.run.session import Session


def journal(session: Session, text: str, how: str, outcome: str, project: str) -> Outcome:
    def planner(plan: Plan) -> None:
        write_journal(plan, session.now(), text, how, outcome, project)

    return change(session, "journal", planner, patience=CAPTURE_PATIENCE_SECONDS)

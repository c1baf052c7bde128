"""`restore`: brings back an archived entry or a lost anchor, or lets the anchor go."""

from strata.model.results import Outcome
from strata.plans.restore import bring_back, let_go
from strata.run.change import change
from strata.run.session import Session


def restore(session: Session, typed: str, *, dry_run: bool = False) -> Outcome:
    return change(session, "restore", lambda plan: bring_back(plan, typed), dry_run=dry_run)


def dismiss_anchor(session: Session, typed: str, *, dry_run: bool = False) -> Outcome:
    return change(session, "dismiss", lambda plan: let_go(plan, typed), dry_run=dry_run)

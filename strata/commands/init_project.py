"""`init-project`: adds a project's core and status notes."""

from strata.model.results import Outcome
from strata.plans.scaffold import add_project
from strata.run.change import change
from strata.run.session import Session


def init_project(session: Session, name: str) -> Outcome:
    return change(session, "init-project", lambda plan: add_project(plan, name.strip()))

"""`check`: every check, and no write."""

from strata.model.results import Inspection
from strata.report.inspection import inspect
from strata.run.session import Session, plain_errors


def check(session: Session, project: str | None = None) -> Inspection:
    with plain_errors():
        return inspect(session.snapshot(), project=project)

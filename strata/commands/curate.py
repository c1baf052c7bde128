"""`curate`: a worksheet for the user's own model, and the check of its answer."""

from strata.curation.answer import Answer
from strata.curation.worksheet import Worksheet
from strata.model import limits
from strata.run.change import change
from strata.run.overviews import refresh_overviews
from strata.run.rounds import Curated, ask, hand_in
from strata.run.session import Session


def curate(session: Session, budget: int | None = None, project: str = "") -> Worksheet:
    return ask(session.snapshot(), limits.USUAL_WORKSHEET if budget is None else budget, project)


def propose(session: Session, answer: Answer, project: str = "") -> Curated:
    curated = hand_in(session, answer, project)
    if curated.taken:
        change(session, "curate", refresh_overviews)
    return curated

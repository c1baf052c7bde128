"""`curate`: a worksheet for the user's own model, the check of its answer, and rounds with the model command."""

from collections.abc import Sequence

from msgspec.structs import replace

from strata.curation.answer import Answer
from strata.curation.news import unseen_days
from strata.curation.worksheet import Worksheet
from strata.memory.visibility import View, curator
from strata.model import limits
from strata.model.errors import StrataError
from strata.records.curation import curation_of
from strata.records.settings_file import load_user_settings
from strata.run.model_command import ModelCommand
from strata.run.rounds import Curated, ask, hand_in
from strata.run.session import Session


def curate(session: Session, budget: int | None = None, project: str = "", notes: Sequence[str] = ()) -> Worksheet:
    return ask(session.snapshot(), limits.USUAL_WORKSHEET if budget is None else budget, project, notes)


def propose(session: Session, answer: Answer, project: str = "") -> Curated:
    return hand_in(session, answer, project)


def model_command(session: Session, budget: int | None = None) -> ModelCommand:
    if not (settings := load_user_settings()).model_command:
        raise StrataError("No model command is set. `strata connect HOST --curate` sets one.")
    return ModelCommand(session, settings if budget is None else replace(settings, model_budget=budget))


def days_not_seen(session: Session) -> int:
    """The days with a journal that no round has seen to its end."""
    return len(unseen_days(View(session.snapshot(), curator())))


def tokens_spent_today(session: Session) -> int:
    vault = session.snapshot()
    return curation_of(vault).spent.get(vault.today, 0)

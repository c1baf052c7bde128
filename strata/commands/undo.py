"""`undo`: takes a run back."""

from functools import partial

from strata.model.errors import LockedError, StrataError
from strata.model.finding import Code, Finding
from strata.model.results import Outcome
from strata.plans.plan import IsBusy, Plan, never_busy
from strata.plans.shortcuts import ticked_undos
from strata.plans.undo import take_back
from strata.plans.withdrawals import Signature, record_undo
from strata.records.review_note import review_path
from strata.run.blocks import with_blocks_refreshed
from strata.run.change import change
from strata.run.overviews import refresh_overviews
from strata.run.session import Session


def undo(session: Session, name: str | None = None, *, dry_run: bool = False) -> Outcome:
    def planner(plan: Plan) -> None:
        _take_back(session, name, plan)
        refresh_overviews(plan)

    return with_blocks_refreshed(session, change(session, "undo", planner, dry_run=dry_run))


def undo_what_is_ticked(session: Session, is_busy: IsBusy = never_busy) -> list[Finding]:
    """Takes back each run that is ticked in the review note. Returns a finding for each that cannot be."""
    vault, refusals = session.snapshot(), []
    for run in ticked_undos(vault):
        if any(is_busy(edit.path) for edit in run.edits if vault.layout.role(edit.path).is_live):
            continue
        try:
            with_blocks_refreshed(session, change(session, "undo", partial(_take_back, session, run.id)))
        except LockedError:
            raise
        except StrataError as error:
            # The rest of the message is the saved text, which is not for a report.
            message = f"{str(error).partition(' The saved text')[0]} Take the tick off."
            refusals.append(Finding(Code.EDIT_REFUSED, review_path(vault), message, subject=run.id))
    return refusals


def _take_back(session: Session, name: str | None, plan: Plan) -> None:
    record_undo(plan, take_back(plan, name), Signature.at(session.now()))

"""The index and the review note only show the vault's state, and are written anew when that changes."""

from collections.abc import Sequence

from strata.model.results import Inspection
from strata.plans import own_notes
from strata.plans.plan import Plan
from strata.records.history import history_of
from strata.records.review_note import review_path
from strata.records.runs import Run
from strata.report.index import index_note
from strata.report.inspection import inspect
from strata.report.review import review_note, to_review


def write_overviews(plan: Plan, inspection: Inspection, unrecorded: Sequence[Run] = ()) -> None:
    paths = plan.vault.layout.paths
    if to_review(plan.vault, inspection) or plan.vault.exists(review_path(plan.vault)):
        plan.add([own_notes.rewrite(plan.vault, paths.review, "review", review_note(plan.vault, inspection))])
    index = index_note(plan.vault, inspection, [*history_of(plan.vault).runs, *unrecorded])
    plan.add([own_notes.rewrite(plan.vault, paths.index, "index", index)])


def refresh_overviews(plan: Plan) -> None:
    """After a command that changes what they show, if a daily run has written them."""
    if history_of(plan.vault).state.run:
        write_overviews(plan, inspect(plan.vault))

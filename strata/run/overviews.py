"""The index and the review note only show the vault's state, and are written anew when that changes."""

from collections.abc import Sequence

from strata.model.results import Inspection
from strata.plans.plan import Plan
from strata.plans.typed_text import rewrite_keeping_typed_text
from strata.records.history import history_of
from strata.records.review_note import review_path
from strata.records.runs import Run
from strata.report.index import index_note
from strata.report.inspection import inspect
from strata.report.review import review_note, to_review


def write_overviews(plan: Plan, inspection: Inspection, unrecorded: Sequence[Run] = ()) -> None:
    paths = plan.vault.layout.paths
    if to_review(plan.vault, inspection) or plan.vault.exists(review_path(plan.vault)):
        rewrite_keeping_typed_text(plan, paths.review, "review", review_note(plan.vault, inspection))
    index = index_note(plan.vault, inspection, [*history_of(plan.vault).runs, *unrecorded])
    rewrite_keeping_typed_text(plan, paths.index, "index", index)


def refresh_overviews(plan: Plan) -> None:
    """After a command that changes what they show, if a daily run has written them."""
    if history_of(plan.vault).state.run:
        write_overviews(plan, inspect(plan.vault))

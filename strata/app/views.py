"""The notes that only show the vault's state, and are written anew when that changes."""

from collections.abc import Sequence

from strata.app.inspect import inspect
from strata.memory.review_note import review_path
from strata.model.history import Run
from strata.model.results import Inspection
from strata.plans import own_notes
from strata.plans.plan import Plan
from strata.report.index import index_note
from strata.report.review import review_note


def write_views(plan: Plan, inspection: Inspection, unrecorded: Sequence[Run] = ()) -> None:
    if inspection.suggestions or plan.vault.exists(review_path(plan.vault)):
        plan.add(
            [
                own_notes.rewrite(
                    plan.vault, plan.vault.layout.paths.review, review_note(plan.vault, inspection.suggestions)
                )
            ]
        )
    index = index_note(plan.vault, inspection, [*plan.vault.history.runs, *unrecorded])
    plan.add([own_notes.rewrite(plan.vault, plan.vault.layout.paths.index, index)])


def refresh_views(plan: Plan) -> None:
    """After a command that changes what they show, if a daily run has written them."""
    if plan.vault.history.state.run:
        write_views(plan, inspect(plan.vault))

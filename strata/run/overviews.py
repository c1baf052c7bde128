"""The index and the review note only show the vault's state, and are written anew when that changes."""

from collections.abc import Sequence

from strata.model.results import Inspection
from strata.plans.plan import Plan
from strata.plans.rounds import as_the_round_would_leave
from strata.plans.typed_text import rewrite_keeping_typed_text
from strata.records.history import history_of
from strata.records.review_note import review_path
from strata.records.runs import Run
from strata.report.diff import public_diff
from strata.report.index import index_note
from strata.report.inspection import inspect
from strata.report.review import review_note, to_review
from strata.suggest.proposed.places import WRITABLE
from strata.suggest.shortcuts import shortcuts
from strata.vault.snapshot import Snapshot


def write_overviews(plan: Plan, inspection: Inspection, unrecorded: Sequence[Run] = ()) -> None:
    paths = plan.vault.layout.paths
    offered = shortcuts(plan.vault, unrecorded)
    if to_review(plan.vault, inspection) or offered or plan.vault.exists(review_path(plan.vault)):
        diff = "" if plan.vault.settings.autopilot else diff_of_the_round(plan.vault)
        rewrite_keeping_typed_text(plan, paths.review, "review", review_note(plan.vault, inspection, diff, offered))
    index = index_note(plan.vault, inspection, [*history_of(plan.vault).runs, *unrecorded])
    rewrite_keeping_typed_text(plan, paths.index, "index", index)


def diff_of_the_round(vault: Snapshot) -> str:
    """What a model's sure edits would change. It has no lines of context, which may be withdrawn or hold a secret."""
    after = as_the_round_would_leave(vault)
    return public_diff(vault, after, filter(after.is_planned, after.paths_of(*WRITABLE)), context=0)


def refresh_overviews(plan: Plan) -> None:
    """After a command that changes what they show, if a daily run has written them."""
    if history_of(plan.vault).state.run:
        write_overviews(plan, inspect(plan.vault))

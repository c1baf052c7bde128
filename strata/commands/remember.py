"""`remember`: captures a fact in the inbox."""

import secrets
import time

from strata.judge.related import related
from strata.markdown.quoting import as_entry
from strata.memory.visibility import CURRENT, OWNER, Audience, View
from strata.model.results import Related, Remembered
from strata.plans.capture import Capture, capture
from strata.plans.plan import Plan
from strata.run.change import change
from strata.run.lock import CAPTURE_PATIENCE_SECONDS
from strata.run.session import Session


def remember(session: Session, wanted: Capture, audience: Audience = OWNER) -> Remembered:
    current = audience._replace(hidden=audience.hidden | CURRENT.hidden)
    found: list[Related] = []

    def planner(plan: Plan) -> None:
        block_id = _new_block_id()
        capture(plan, wanted, block_id, current)
        project = plan.vault.project(wanted.project).name if wanted.project else ""
        found[:] = related(View(plan.vault, current), as_entry(wanted.text), project, but=block_id)

    outcome = change(session, "remember", planner, patience=CAPTURE_PATIENCE_SECONDS)
    return Remembered(outcome.run, outcome.changes, related=tuple(found))


def _new_block_id() -> str:
    """Ids sort in the order of capture."""
    return f"m{time.time_ns() // 1_000_000:011x}{secrets.token_hex(1)}"

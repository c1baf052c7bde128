"""`remember`: captures a fact in the inbox."""

import secrets
import time

from strata.model.results import Outcome
from strata.plans.capture import Capture, capture
from strata.run.change import change
from strata.run.lock import CAPTURE_PATIENCE_SECONDS
from strata.run.session import Session


def remember(session: Session, wanted: Capture) -> Outcome:
    return change(
        session, "remember", lambda plan: capture(plan, wanted, _new_block_id()), patience=CAPTURE_PATIENCE_SECONDS
    )


def _new_block_id() -> str:
    """Ids sort in the order of capture."""
    return f"m{time.time_ns() // 1_000_000:011x}{secrets.token_hex(1)}"

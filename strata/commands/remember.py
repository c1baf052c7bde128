"""`remember`: captures a fact in the inbox."""

import secrets
import time
from itertools import chain

from strata.memory.visibility import CURRENT, OWNER, Audience, View
from strata.model.results import Related, Remembered
from strata.plans.capture import Capture, capture
from strata.plans.plan import Plan
from strata.run.change import change
from strata.run.lock import CAPTURE_PATIENCE_SECONDS
from strata.run.session import Session
from strata.statements.store import entry_of, statement_at, statements_in
from strata.timeline.timeline import Timeline
from strata.vault.layout import LIVE, Role

_MOST_RELATED = 5


def remember(session: Session, wanted: Capture, audience: Audience = OWNER) -> Remembered:
    current = audience._replace(hidden=audience.hidden | CURRENT.hidden)
    found: list[Related] = []

    def planner(plan: Plan) -> None:
        block_id = _new_block_id()
        capture(plan, wanted, block_id, current)
        found[:] = _related(View(plan.vault, current), block_id)

    outcome = change(session, "remember", planner, patience=CAPTURE_PATIENCE_SECONDS)
    return Remembered(outcome.run, outcome.changes, related=tuple(found))


def _related(view: View, block_id: str) -> list[Related]:
    """The live entries that the new capture repeats or may end. Those that it may end come first."""
    vault = view.vault
    capture = next((entry for entry in vault.entries(Role.INBOX) if entry.block_id == block_id), None)
    new = statement_at(vault, capture.path, capture.line) if capture else None
    if not capture or not new:
        return []
    memories = chain.from_iterable(statements_in(vault, vault.paths_of(*LIVE)).values())
    found = []
    for relation in sorted(Timeline(vault, memories).relations_from(new), key=lambda found: not found.is_an_ending):
        entry = entry_of(vault, relation.earlier)
        if entry and view.shows(entry) and capture not in entry.lineage():
            says = "otherwise" if relation.is_an_ending else "the same"
            found.append(Related(entry.id, entry.path, entry.line, entry.text, says))
    return found[:_MOST_RELATED]


def _new_block_id() -> str:
    """Ids sort in the order of capture."""
    return f"m{time.time_ns() // 1_000_000:011x}{secrets.token_hex(1)}"

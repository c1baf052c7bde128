"""`remember` and `history`."""

import secrets
import time
from datetime import date

from msgspec import Struct

from strata.app import writing
from strata.app.session import Session
from strata.memory.facts import Version, states, versions
from strata.model.errors import StrataError
from strata.model.results import Outcome
from strata.model.wording import listed
from strata.plans.inbox import Capture, capture
from strata.vault.snapshot import Snapshot

# Several agents may capture at once, and none should be turned away.
PATIENCE_SECONDS = 120


class FactVersion(Struct, frozen=True):
    id: str
    text: str
    status: str
    valid_from: date
    valid_to: date | None
    recorded: date
    path: str
    line: int


def remember(session: Session, wanted: Capture) -> Outcome:
    return writing.change(
        session, "remember", lambda plan: capture(plan, wanted, new_block_id()), patience=PATIENCE_SECONDS
    )


def new_block_id() -> str:
    """Ids sort in the order of capture."""
    return f"m{time.time_ns() // 1_000_000:011x}{secrets.token_hex(1)}"


def history(
    session: Session, subject: str, as_of: date | None = None, known_on: date | None = None
) -> list[FactVersion]:
    vault = session.snapshot()
    if subject not in states(vault):
        known = f" There are: {listed(sorted(states(vault)), 10)}." * bool(states(vault))
        raise StrataError(f"No fact has exactly the subject {subject!r}.{known}")
    return [described(version) for version in timeline(vault, subject, as_of, known_on)]


def timeline(vault: Snapshot, subject: str, as_of: date | None, known_on: date | None) -> list[Version]:
    return [version for version in versions(vault, subject, known_on) if not as_of or version.held_on(as_of)]


def described(version: Version) -> FactVersion:
    entry = version.entry
    return FactVersion(
        entry.id,
        entry.text,
        version.status,
        version.valid_from,
        version.valid_to,
        version.recorded,
        entry.path,
        entry.line,
    )

"""The vault's lock, taken with whatever an interrupted run left behind put right."""

from collections.abc import Iterator
from contextlib import contextmanager

from strata.run.session import Session, plain_errors
from strata.writer.local import locked, pending_erasure
from strata.writer.writer import recover

NOTHING_IS_LOST = "Nothing is lost, and the next run completes the work."
PATIENCE_SECONDS = 10
CAPTURE_PATIENCE_SECONDS = 120
"""Several agents may capture at once, and none should be turned away."""


@contextmanager
def exclusive(session: Session, command: str, patience: float = PATIENCE_SECONDS) -> Iterator[None]:
    with plain_errors(NOTHING_IS_LOST), locked(session.root, command, patience):
        recover(session.root, session.now().date())
        if pending_erasure(session.root).exists():
            # Rare, and it needs most of Strata, which a capture should not wait for.
            from strata.run.erasure import resume_erasure

            resume_erasure(session)
        yield

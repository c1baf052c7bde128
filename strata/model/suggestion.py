"""A memory that should move to another stratum."""

from hashlib import blake2b

from msgspec import Struct, field

OUTSIDE = "outside"
"""The source of a capture that waits for a tick, and the kind of the offer to file it."""
ARCHIVE = "archive"
"""Where an outdated memory goes, in place of a stratum."""
THE_OWNER = "you"
QUESTION = "question"
"""Where a model's question goes, and its kind."""


class Place(Struct, frozen=True):
    path: str
    line: int
    last_line: int = 0


class Suggestion(Struct, frozen=True):
    """A move between strata, why it is worth making, and where the words stand now."""

    id: str
    from_stratum: str = field(name="from")
    to_stratum: str = field(name="to")
    text: str
    reason: str
    evidence: tuple[Place, ...]
    """The first is where its words come from."""
    destination: str
    """The note that accepting it writes to."""
    kind: str = "promote"
    certain: bool = False
    """Strata would act on it with nobody looking."""
    replacement: str | None = None
    """What a later text says instead."""
    is_a_rewrite: bool = False
    """The replacement is in a model's words."""


def suggestion_id(text: str) -> str:
    return blake2b(text.encode(), digest_size=4).hexdigest()

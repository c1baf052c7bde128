"""A memory that should move to another stratum."""

from msgspec import Struct, field


class Place(Struct, frozen=True):
    path: str
    line: int


class Suggestion(Struct, frozen=True):
    """A move between strata, why it is worth making, and where the words stand now."""

    id: str
    from_stratum: str = field(name="from")
    to_stratum: str = field(name="to")
    text: str
    reason: str
    evidence: tuple[Place, ...]
    destination: str
    """The note that accepting it writes to."""

"""The ways in which a later statement can bear on an earlier one, and how sure that can be."""

from enum import Enum, IntEnum
from typing import NamedTuple

from strata.model.statement import Statement


class Effect(Enum):
    """What the later statement does to the earlier."""

    REPEATS = "repeats"
    COVERS = "covers"
    """It says all that the earlier does, and more."""
    CONFIRMS = "confirms"
    """It says a part of it, or tells of the change that made it so."""
    REPLACES = "replaces"
    FINISHES = "finishes"
    REVERSES = "reverses"
    OUTDATES = "outdates"
    """It is a newer next step, which tells nothing about the older."""


class Sureness(IntEnum):
    POSSIBLE = 1
    """Enough to rank a search, to warn `remember` and to keep a line from being filed."""
    LIKELY = 2
    """Enough to list it in the review, and to say so in the context."""
    CERTAIN = 3
    """Enough to archive it unattended. Only form makes it so, and never wording."""


class Relation(NamedTuple):
    earlier: Statement
    later: Statement
    effect: Effect
    sureness: Sureness

    @property
    def is_an_ending(self) -> bool:
        """True if the earlier statement no longer holds."""
        return self.effect not in (Effect.REPEATS, Effect.COVERS, Effect.CONFIRMS)


Bearing = tuple[Effect, Sureness]

"""What a model has proposed, as it is stored."""

from datetime import date
from typing import Any

from msgspec import Struct


class Target(Struct, frozen=True):
    """An entry as it stood when the model named it."""

    path: str
    id: str
    digest: str


class Proposal(Struct, frozen=True, omit_defaults=True):
    action: str
    """`add`, `retire` or `rewrite`."""
    day: date
    kind: str = ""
    targets: tuple[Target, ...] = ()
    text: str = ""
    quote: str = ""
    also: tuple[str, ...] = ()
    """Quotes from further lines under the same heading."""
    path: str = ""
    """The note that has the quote."""
    grounds: str = ""
    """A digest of the quote's passage."""
    reason: str = ""
    project: str = ""
    is_doubtful: bool = False
    """By the model's own word."""


def as_additions(without_action: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The JSON of proposals that were stored with no action. Each becomes an addition that waits for a person."""
    return [proposal | {"action": "add", "is_doubtful": True} for proposal in without_action]

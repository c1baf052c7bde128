"""What a model has proposed, as it is stored."""

from datetime import date
from typing import Any

from msgspec import Struct


class Target(Struct, frozen=True):
    """An entry as it stood when the model named it."""

    path: str
    id: str
    digest: str


class Citation(Struct, frozen=True):
    """Some lines as they stood when the model cited them."""

    path: str
    line: int
    last_line: int
    key: str
    """Of their passage, by which they are found when lines come or go above them."""
    grounds: str = ""
    """A digest of that passage and its context."""


class Proposal(Struct, frozen=True, omit_defaults=True):
    action: str
    """`add`, `rewrite`, `move`, `retire` or `ask`."""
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
    cited: tuple[Citation, ...] = ()
    note: str = ""
    section: str = ""
    about: str = ""
    """When to read that note, if it is new."""
    until: date | None = None

    @property
    def digests(self) -> set[str]:
        """Those of all the passages that it rests on."""
        return {self.grounds, *(citation.grounds for citation in self.cited)} - {""}


def as_additions(without_action: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The JSON of proposals that were stored with no action. Each becomes an addition that waits for a person."""
    return [proposal | {"action": "add", "is_doubtful": True} for proposal in without_action]

"""What the context is made of."""

from enum import Enum

from msgspec import Struct


class Section(Enum):
    """The context's sections, in order of need. That is their order on the page too, since a host cuts off the end."""

    PINNED = "Anchors and preferences"
    TASK = "For this task"
    SNAPSHOT = "Where you left off"
    LATELY = "Lately, from the journals"
    OPEN = "Open work, by the status note"
    PROJECT = "The project"
    FRESH = "Fresh captures"
    MORE = "More"
    DIARY = "Also, in the last days"


class Item(Struct, frozen=True, array_like=True, gc=False):
    section: Section
    label: str
    """Says what a line such as `Decision: postgres` is about."""
    text: str
    """Nothing, if it is withheld, or if another item has its words."""
    path: str
    lines: tuple[int, int]
    of_project: bool = False
    lead_in: str = ""
    """The line above its list, or the head of its table."""
    is_withheld: bool = False


class Stock(Struct, frozen=True, array_like=True):
    """All that the context could give."""

    items: list[Item]
    """In the order of need."""
    remarks: list[str]
    a_round_is_due: bool

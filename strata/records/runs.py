"""What each command wrote, and how to take that back. It is kept in `.strata/runs/`."""

from datetime import date, datetime

from msgspec import Struct

from strata.model.change import Action
from strata.records.formats import Record
from strata.records.lifetimes import Sighting

DAILY = "maintain"
CURATE = "curate"
FOLLOW_UP = "follow-up"
"""The command of a run that returns to the notes which were busy."""


class Hunk(Struct, frozen=True):
    """Whole lines that a run replaced, and the lines around them, by which undo finds the place."""

    offset: int
    """Where `new` starts, after the edit."""
    old: str
    new: str
    above: str
    below: str


class Edit(Struct, frozen=True):
    """What it takes to reverse one change."""

    path: str
    hunks: tuple[Hunk, ...]
    created: bool
    deleted: bool
    size: int
    digest: str
    """With `size`, of the file as the change left it."""
    last_user_edit: date | None = None


class Run(Record, frozen=True, kw_only=True):
    """One command that wrote something."""

    version: int = 1
    id: str
    command: str
    day: date
    started: datetime
    finished: bool = False
    due: date | None = None
    """The scheduled day that the daemon ran it for."""
    actions: tuple[Action, ...] = ()
    edits: tuple[Edit, ...] = ()
    deferred: tuple[str, ...] = ()
    """Notes that were too busy to edit."""
    undoes: str = ""
    held: tuple[str, ...] = ()
    """Entries and suggestions that an undo asks Strata to leave alone."""
    spared: tuple[str, ...] = ()
    """Entries and journals' passages that it took back, which the autopilot leaves alone for good."""
    released: tuple[str, ...] = ()
    """Anchors that were removed or dismissed on purpose."""
    used: tuple[str, ...] = ()
    sightings: tuple[Sighting, ...] = ()
    """The entries that it used, held or gave a verdict on, which may be reworded before a `maintain` has seen them."""
    counts: dict[str, int] = {}
    """For the index's charts."""

    @property
    def is_maintenance(self) -> bool:
        return self.command in (DAILY, FOLLOW_UP)

    @property
    def number(self) -> int:
        return int(self.id.partition("-")[0])

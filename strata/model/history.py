"""What `.strata/` holds. docs/safety.md specifies it."""

from datetime import date, datetime

from msgspec import Struct

from strata.model.change import Action
from strata.model.limits import FORMAT
from strata.model.note import Kind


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


class Run(Struct, frozen=True, kw_only=True):
    """One command that wrote something."""

    version: int = FORMAT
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
    released: tuple[str, ...] = ()
    """Anchors that were removed or dismissed on purpose."""
    used: tuple[str, ...] = ()
    counts: dict[str, int] = {}

    @property
    def number(self) -> int:
        return int(self.id.partition("-")[0])


class Home(Struct, frozen=True, omit_defaults=True):
    """Where an entry stood, so that it can go back."""

    path: str
    kind: Kind
    headings: tuple[tuple[int, str], ...] = ()
    parent: str = ""
    """The id of the entry that held it."""
    follows: str = ""
    precedes: str = ""
    """The ids of its neighbours, by which its own list or table is found."""


class Anchor(Struct, frozen=True):
    id: str
    title: str
    text: str
    block_id: str
    source: str
    """Its lines, verbatim."""
    home: Home
    private: bool = False


class Proposal(Struct, frozen=True):
    """What the user's model command would keep, and the words that it rests on."""

    text: str
    quote: str
    path: str
    day: date
    reason: str = ""
    project: str = ""


class State(Struct, frozen=True, kw_only=True):
    """What the last `maintain` saw."""

    version: int = FORMAT
    run: int = 0
    anchors: tuple[Anchor, ...] = ()
    entries: tuple[str, ...] = ()
    """The ids of all entries in L1 to L3. One that was already there is not what an anchor became."""
    findings: tuple[tuple[str, str, str], ...] = ()
    first_seen: dict[str, date] = {}
    """For each entry of a dev-status."""
    uses: dict[str, tuple[date, ...]] = {}
    """The recent days on which each entry was touched or recalled."""
    link_targets: dict[str, str] = {}
    """The digest of each note that a link led to, by which it is known after a rename."""
    proposals: tuple[Proposal, ...] = ()

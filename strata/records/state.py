"""What the last `maintain` saw. It is kept in `.strata/state/`."""

from datetime import date
from typing import Any, ClassVar

from msgspec import Struct

from strata.model.home import Home
from strata.records.formats import Migration, Record
from strata.records.lifetimes import Lifetime
from strata.records.proposal import Proposal, as_additions


class Anchor(Struct, frozen=True):
    id: str
    title: str
    text: str
    block_id: str
    source: str
    """Its lines, verbatim."""
    home: Home
    private: bool = False


class Recall(Struct, frozen=True):
    """An entry of a journal, and the recent days on which it was looked up."""

    id: str
    path: str
    days: tuple[date, ...]


def _with_lifetimes(state: dict[str, Any]) -> dict[str, Any]:
    """Version 1 knew entries by id alone, and its `first_seen` was the day since which one was unchanged."""
    entries, first_seen, uses = state.pop("entries", []), state.pop("first_seen", {}), state.pop("uses", {})
    lifetimes = [
        {
            "seen": {"id": name},
            "first_seen": first_seen.get(name),
            "last_changed": first_seen.get(name),
            "uses": uses.get(name, []),
        }
        for name in dict.fromkeys([*entries, *first_seen, *uses])
    ]
    return state | {"lifetimes": lifetimes}


def _with_actions(state: dict[str, Any]) -> dict[str, Any]:
    return state | {"proposals": as_additions(state.get("proposals", []))}


class State(Record, frozen=True, kw_only=True):
    version: int = 3
    run: int = 0
    lifetimes: tuple[Lifetime, ...] = ()
    anchors: tuple[Anchor, ...] = ()
    findings: tuple[tuple[str, str, str], ...] = ()
    link_targets: dict[str, str] = {}
    """The digest of each note that a link led to, by which it is known after a rename."""
    proposals: tuple[Proposal, ...] = ()
    """Those that version 1 kept here, while they are recent."""
    recalls: tuple[Recall, ...] = ()
    spared: tuple[str, ...] = ()
    """What runs that may since be pruned have taken back."""
    found_on: tuple[date, ...] = ()
    """The day since which each of the findings has stood."""
    days_of_use: tuple[date, ...] = ()
    """The latest days on which any entry was used. They are no part of a break."""
    private_notes: dict[str, str] = {}
    """The digest of each note whose private marks have been passed on to Strata's copies."""
    old_tags: tuple[str, ...] | None = None
    """The lasting entries that still have a tag of Strata's, archived ones too. None until a run has looked."""

    migrations: ClassVar[dict[int, Migration]] = {1: _with_lifetimes, 2: _with_actions}

    @property
    def standing_since(self) -> dict[tuple[str, str, str], date]:
        """Version 1 kept no days."""
        return dict(zip(self.findings, self.found_on, strict=False))

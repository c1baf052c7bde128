"""What the ledger of sources says of a status note that Strata or an agent keeps current."""

from contextlib import suppress
from datetime import date
from typing import NamedTuple

from strata.records.ledgers import Event
from strata.records.receipts import SOURCES
from strata.vault.snapshot import Project, Snapshot

_FOLLOWED = "followed"


class Following(NamedTuple):
    """Written when `updated` is first set over the owner's own date, and whenever an agent replaces a section."""

    day: date
    path: str
    since: date
    """The owner's last update. The journals before it are taken as told."""
    replaced: tuple[str, ...] = ()
    """The sections that an agent set. The journals before that have no more say in them."""
    passed: tuple[str, ...] = ()
    """The keys of that same day's lines in those sections, and of the open work that it gave as done."""

    def as_event(self) -> Event:
        fields = {"note": self.path, "since": str(self.since), "set": " ".join(self.replaced)}
        return Event(self.day, _FOLLOWED, "status", fields | {"passed": " ".join(self.passed)})


def followings(vault: Snapshot, project: Project) -> list[Following]:
    """Oldest first."""
    found = []
    for day, what, _, fields, _ in SOURCES.events(vault):
        # The ledger is a note, in which anything can be typed.
        with suppress(ValueError, KeyError):
            if what == _FOLLOWED and vault.project_at(fields["note"]) == project:
                replaced, passed = (tuple(fields.get(name, "").split()) for name in ("set", "passed"))
                since = date.fromisoformat(fields["since"])
                found.append(Following(date.fromisoformat(str(day)), fields["note"], since, replaced, passed))
    return found

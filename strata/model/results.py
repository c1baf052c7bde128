"""What the use cases return. `--json` prints these as they are."""

import datetime

from msgspec import Struct

from strata.model.change import Action
from strata.model.finding import Finding
from strata.model.suggestion import Suggestion


class _Later(Struct, frozen=True, kw_only=True):
    outdated: tuple[Suggestion, ...] = ()
    """Kept apart from the suggestions, so that a program which accepts all of those removes nothing."""
    gaps: tuple[str, ...] = ()
    """Why no memory or no journal was found, if so."""


class Inspection(_Later, frozen=True):
    """The state of a vault. It is `ok` when there is no warning and no error."""

    date: datetime.date
    ok: bool
    health: dict[str, str]
    findings: tuple[Finding, ...]
    suggestions: tuple[Suggestion, ...]


class Maintenance(Inspection, frozen=True):
    """What a run did, and the state that it left. A dry run has a `diff`, and no `run` or `report_path`."""

    run: str | None
    changes: tuple[Action, ...]
    archived_count: int
    report_path: str | None
    diff: str | None
    applied: tuple[Suggestion, ...] = ()
    """The suggestions that it carried out unasked."""


class Outcome(Struct, frozen=True):
    """What any other command that writes did."""

    run: str | None
    changes: tuple[Action, ...]
    diff: str | None = None


class Related(Struct, frozen=True):
    id: str
    path: str
    line: int
    text: str
    says: str
    """`the same` or `otherwise`."""


class Remembered(Outcome, frozen=True):
    """What `remember` did."""

    related: tuple[Related, ...] = ()
    """The live entries about the same thing."""


class Tidying(Outcome, frozen=True):
    """What `tidy` did or, with a `diff` and no `run`, would do."""

    suggestions: tuple[Suggestion, ...] = ()
    """Its moves."""
    outdated: tuple[Suggestion, ...] = ()
    fits: bool = True
    """MEMORY.md is then within its budget."""


class Hit(Struct, frozen=True):
    """An entry that a search found."""

    id: str
    path: str
    line: int
    stratum: str
    text: str
    score: float
    date: datetime.date | None
    status: str
    project: str | None
    copies: int = 0
    """In how many other places the same words stand."""

"""What the user's model has proposed, and what it has been asked. It is kept in `.strata/curation.json`."""

from datetime import date
from typing import Any, ClassVar

from msgspec import Struct

from strata.records.formats import Migration, Record, read_record
from strata.records.history import FOLDER, history_of
from strata.records.proposal import Proposal, as_additions
from strata.vault.disk import Disk
from strata.vault.snapshot import Snapshot, remembered

CURATION = f"{FOLDER}/curation.json"

DAYS_TO_A_ROUND = 7
"""Days with a journal."""


class Round(Struct, frozen=True):
    day: date
    left_some: bool
    """Its worksheet had no room for all the news."""


def _with_actions(curation: dict[str, Any]) -> dict[str, Any]:
    return curation | {"proposals": [*as_additions(curation.pop("without_action", [])), *curation.get("proposals", [])]}


def _for_a_person(curation: dict[str, Any]) -> dict[str, Any]:
    """These were handed in when the autopilot applied less of a model's word, so they go on waiting for a tick."""
    return curation | {"proposals": [proposal | {"is_doubtful": True} for proposal in curation.get("proposals", [])]}


class Repeated(Struct, frozen=True):
    """A model's word that the owner had to say again what an entry holds."""

    day: date
    entry: str
    turn: str
    """Both are ids."""


class Curation(Record, frozen=True, kw_only=True):
    version: int = 3
    proposals: tuple[Proposal, ...] = ()
    """Oldest first."""
    dismissed: tuple[str, ...] = ()
    """The ids of Strata's own doubts about entries that the model would keep."""
    repeated: tuple[Repeated, ...] = ()
    answered: tuple[str, ...] = ()
    """The checksums of all that was on the worksheets which were answered."""
    rounds: dict[str, Round] = {}
    """The latest, by the project to which it was limited."""
    spent: dict[date, int] = {}
    """The tokens that the model command was sent and gave back, on the latest days."""

    migrations: ClassVar[dict[int, Migration]] = {1: _with_actions, 2: _for_a_person}


def curation_of(vault: Snapshot) -> Curation:
    return _curation_on(vault.disk)


@remembered
def _curation_on(disk: Disk) -> Curation:
    return read_record(disk.root / CURATION, Curation) or Curation()


def all_proposals(vault: Snapshot) -> list[Proposal]:
    """Waiting or not, oldest first."""
    return list(dict.fromkeys([*history_of(vault).state.proposals, *curation_of(vault).proposals]))


def a_round_is_due(vault: Snapshot, project: str) -> bool:
    """After more than a week's journals or, while there is a backlog, each day."""
    rounds = (held for scope, held in curation_of(vault).rounds.items() if scope in ("", project))
    last = max(rounds, key=lambda held: held.day, default=Round(date.min, left_some=False))
    unseen = sum(last.day <= day < vault.today for day in vault.journals)
    return unseen > DAYS_TO_A_ROUND or (last.left_some and last.day < vault.today)

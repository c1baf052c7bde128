"""What the user's model has proposed, and what it has been asked. It is kept in `.strata/curation.json`."""

from datetime import date

from msgspec import Struct

from strata.records.formats import Record, read_record
from strata.records.history import FOLDER, history_of
from strata.records.state import ProposalWithoutAction
from strata.vault.disk import Disk
from strata.vault.snapshot import Snapshot, remembered

CURATION = f"{FOLDER}/curation.json"

_DAYS_TO_A_ROUND = 7
"""Days with a journal."""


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


class Round(Struct, frozen=True):
    day: date
    left_some: bool
    """Its worksheet had no room for all that was promising."""


class Curation(Record, frozen=True, kw_only=True):
    version: int = 1
    proposals: tuple[Proposal, ...] = ()
    """Oldest first."""
    without_action: tuple[ProposalWithoutAction, ...] = ()
    dismissed: tuple[str, ...] = ()
    """The ids of Strata's own doubts about entries that the model would keep."""
    answered: tuple[str, ...] = ()
    """The checksums of all that was on the worksheets which were answered."""
    rounds: dict[str, Round] = {}
    """The latest, by the project to which it was limited."""


def curation_of(vault: Snapshot) -> Curation:
    return _curation_on(vault.disk)


@remembered
def _curation_on(disk: Disk) -> Curation:
    return read_record(disk.root / CURATION, Curation) or Curation()


def all_proposals(vault: Snapshot) -> list[Proposal | ProposalWithoutAction]:
    """Waiting or not."""
    curation = curation_of(vault)
    return [*curation.proposals, *curation.without_action, *history_of(vault).state.proposals]


def recent_without_action(vault: Snapshot) -> tuple[ProposalWithoutAction, ...]:
    """Earlier releases kept these in the state."""
    every = (*history_of(vault).state.proposals, *curation_of(vault).without_action)
    recent = (proposal for proposal in every if (vault.today - proposal.day).days <= vault.settings.recent_days)
    return tuple({proposal.text: proposal for proposal in recent}.values())


def a_round_is_due(vault: Snapshot, project: str) -> bool:
    """After more than a week's journals or, while there is a backlog, each day."""
    rounds = (held for scope, held in curation_of(vault).rounds.items() if scope in ("", project))
    last = max(rounds, key=lambda held: held.day, default=Round(date.min, left_some=False))
    unseen = sum(last.day <= day < vault.today for day in vault.journals)
    return unseen > _DAYS_TO_A_ROUND or (last.left_some and last.day < vault.today)

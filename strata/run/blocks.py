"""After a run, the hosts' blocks are brought up to date."""

from strata.hosts.blocks import connections_with_a_block, refresh_block
from strata.model.errors import StrataError
from strata.model.results import Outcome
from strata.run.session import Session


def refresh_blocks(session: Session) -> dict[str, str]:
    """Returns the files that could not be refreshed, and why."""
    if not (connections := connections_with_a_block(session.root)):
        return {}
    vault = session.snapshot()
    return {connection.block: cause for connection in connections if (cause := refresh_block(vault, connection))}


def with_blocks_refreshed(session: Session, outcome: Outcome) -> Outcome:
    if outcome.run and (failures := refresh_blocks(session)):
        file, cause = next(iter(failures.items()))
        raise StrataError(f"The vault was changed, but the block in {file} is out of date: {cause}")
    return outcome

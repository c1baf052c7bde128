"""After a run, the hosts' blocks are brought up to date."""

from collections.abc import Callable
from pathlib import Path

from strata.hosts.blocks import connections_with_a_block, lines_added_to, refresh_block
from strata.hosts.table import HOSTS
from strata.model.errors import StrataError
from strata.model.results import Outcome
from strata.plans.plan import Plan
from strata.plans.typed_text import keep_outside_lines
from strata.records.connections import Connection, read_connections
from strata.run.session import Session, plain_errors


def keep_what_was_added(plan: Plan) -> None:
    """Copies the lines that others have put in a block to the inbox. The next refresh then takes them out."""
    for connection in connections_with_a_block(plan.vault.root):
        if lines := lines_added_to(plan.vault, connection):
            keep_outside_lines(plan, connection.block, lines)


def connections_to_take_out(root: Path) -> list[Connection]:
    """Stored ones that put the memory where other people's chats get it, with no choice of the owner's."""
    own = (connection for connection in read_connections() if connection.vault == str(root))
    unasked = (one for one in own if one.host in HOSTS and HOSTS[one.host].has_group_chats and not one.is_asked_for)
    return [one for one in unasked if not one.has_a_bootstrap_hook]


def refresh_blocks(session: Session, is_erased: Callable[[str], bool] = lambda line: False) -> dict[str, str]:
    """Returns the files that could not be refreshed, and why."""
    failures = {}
    unsafe = connections_to_take_out(session.root)
    for connection in unsafe:
        if cause := _take_out(session, connection):
            failures[connection.block or connection.host] = cause
    if connections := [one for one in connections_with_a_block(session.root) if one not in unsafe]:
        vault = session.snapshot()
        failures |= {one.block: cause for one in connections if (cause := refresh_block(vault, one, is_erased))}
    return failures


def with_blocks_refreshed(session: Session, outcome: Outcome) -> Outcome:
    if outcome.run and (failures := refresh_blocks(session)):
        file, cause = next(iter(failures.items()))
        raise StrataError(f"The vault was changed, but the block in {file} is out of date: {cause}")
    return outcome


def _take_out(session: Session, connection: Connection) -> str:
    """Why that failed, or nothing."""
    # The daily run seldom needs the parsers of the hosts' configs.
    from strata.hosts.connect import Setup

    try:
        with plain_errors():
            Setup(HOSTS[connection.host], None, session.snapshot()).write()
    except StrataError as error:
        return str(error)
    return ""

"""The hosts that are connected, and the blocks of context that Strata keeps current in their files."""

import re
from pathlib import Path

from msgspec import Struct

from strata.app.session import Session
from strata.markdown.comments import MANAGED_BEGIN, MANAGED_END
from strata.markdown.lines import newline_of, with_newlines
from strata.model.errors import StrataError, explain
from strata.model.limits import FORMAT
from strata.model.results import Outcome
from strata.vault.history import read_record
from strata.vault.locate import config_folder
from strata.writer import files
from strata.writer.local import store

# Codex cuts all its AGENTS.md files together at 32,768 bytes, without a word, so most of that is left to the user.
_HOST_BYTES = 32_768
_BLOCK_BYTES = 12_000
_BLOCK = re.compile(f"(?ms)^{MANAGED_BEGIN}.*?^{MANAGED_END}(?:\r?\n)?".encode())


class Connection(Struct, frozen=True):
    host: str
    folder: str
    """Of the code project that it is for, or nothing if it is for all of the user's."""
    vault: str
    project: str
    block: str
    """The file that holds its managed block, if it has one."""
    inserted: dict[str, str]
    """For each file, the exact text that was added, so that removing it leaves the file as it was."""
    created: tuple[str, ...]


class _Connections(Struct, frozen=True):
    connections: tuple[Connection, ...]
    version: int = FORMAT


def connections() -> list[Connection]:
    record = read_record(_file(), _Connections)
    return list(record.connections) if record else []


def save_connections(every: list[Connection]) -> None:
    store(_file(), _Connections(tuple(every))) if every else files.remove(_file())


def block_for(session: Session, project: str, rest: bytes) -> bytes:
    """`rest` is what else the file holds."""
    from strata.app.recall import context

    room = min(_BLOCK_BYTES, _HOST_BYTES - len(rest) - 1_000)
    if room < 500:
        raise StrataError(
            f"The host's file is too near its limit of {_HOST_BYTES:,} bytes to take a block. Shorten it."
        )
    # Claude Code reads `@path` as an import, and a note must not be able to end the block.
    text = re.sub(r"(?<!\S)@(?=\S)", "\\\\@", context(session, project or None, most_bytes=room).text).replace(
        "<!--", "<\\!--"
    )
    block = f"{MANAGED_BEGIN}\n<!-- Strata rewrites this block each day. -->\n{text}{MANAGED_END}\n"
    return with_newlines(block.encode(), newline_of(rest))


def split_block(data: bytes) -> tuple[bytes, bytes] | None:
    """What stands before the managed block, and after it."""
    found = _BLOCK.search(data)
    return (data[: found.start()], data[found.end() :]) if found else None


def refresh_blocks(session: Session) -> dict[str, str]:
    """Returns the files that could not be refreshed, and why. A block that its user removed stays removed."""
    failures = {}
    for connection in connections():
        file = Path(connection.block)
        if connection.block and connection.vault == str(session.root):
            try:
                data = file.read_bytes() if file.exists() else b""
                if around := split_block(data):
                    new = around[0] + block_for(session, connection.project, b"".join(around)) + around[1]
                    if new != data:
                        files.replace_unless_changed(file, data, new)
            except (OSError, StrataError) as error:
                failures[connection.block] = explain(error) if isinstance(error, OSError) else str(error)
    return failures


def with_blocks_refreshed(session: Session, outcome: Outcome) -> Outcome:
    if outcome.run and (failures := refresh_blocks(session)):
        file, cause = next(iter(failures.items()))
        raise StrataError(f"The vault was changed, but the block in {file} is out of date: {cause}")
    return outcome


def _file() -> Path:
    return config_folder() / "connections.json"

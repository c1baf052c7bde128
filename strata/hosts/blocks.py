"""The blocks of context that Strata keeps current in the hosts' files."""

import re
from pathlib import Path

from strata.markdown.comments import MANAGED_BEGIN, MANAGED_END
from strata.markdown.lines import newline_of, with_newlines
from strata.model.errors import StrataError, explain
from strata.records.connections import Connection, read_connections
from strata.vault.snapshot import Snapshot
from strata.waking.context import context_of
from strata.writer import files

# Codex cuts all its AGENTS.md files together at 32,768 bytes, without a word, so most of that is left to the user.
_HOST_BYTES = 32_768
_BLOCK_BYTES = 12_000
_SMALLEST_BLOCK_BYTES = 500
_SPARE_BYTES = 1_000
_BLOCK = re.compile(f"(?ms)^{MANAGED_BEGIN}.*?^{MANAGED_END}(?:\r?\n)?".encode())


def block_for(vault: Snapshot, project: str, rest: bytes) -> bytes:
    """`rest` is what else the file holds."""
    room = min(_BLOCK_BYTES, _HOST_BYTES - len(rest) - _SPARE_BYTES)
    if room < _SMALLEST_BLOCK_BYTES:
        raise StrataError(
            f"The host's file is too near its limit of {_HOST_BYTES:,} bytes to take a block. Shorten it."
        )
    text = context_of(vault, vault.project(project) if project else None, vault.settings.context_budget, room).text
    # Claude Code reads `@path` as an import, and a note must not be able to end the block.
    text = re.sub(r"(?<!\S)@(?=\S)", r"\\@", text).replace("<!--", "<\\!--")
    block = f"{MANAGED_BEGIN}\n<!-- Strata rewrites this block each day. -->\n{text}{MANAGED_END}\n"
    return with_newlines(block.encode(), newline_of(rest))


def split_block(data: bytes) -> tuple[bytes, bytes] | None:
    """What stands before the managed block, and after it."""
    found = _BLOCK.search(data)
    return (data[: found.start()], data[found.end() :]) if found else None


def without_block(data: bytes, gap: bytes) -> bytes:
    """The gap that set the block off goes too, unless text has been added below."""
    if not (around := split_block(data)):
        return data
    above, below = around
    return above + below if below else above.removesuffix(gap)


def connections_with_a_block(root: Path) -> list[Connection]:
    connections = (connection for connection in read_connections() if connection.vault == str(root))
    return [connection for connection in connections if connection.block and Path(connection.block).is_file()]


def refresh_block(vault: Snapshot, connection: Connection) -> str:
    """Why it could not be refreshed, or nothing. A block that its user removed stays removed."""
    file = Path(connection.block)
    try:
        data = file.read_bytes()
        if around := split_block(data):
            above, below = around
            new = above + block_for(vault, connection.project, above + below) + below
            if new != data:
                files.replace_unless_changed(file, data, new)
    except OSError as error:
        return explain(error)
    except StrataError as error:
        return str(error)
    return ""

"""The blocks of context that Strata keeps current in the hosts' files."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import filterfalse
from pathlib import Path

from strata.context.context import context_of
from strata.hosts.added_lines import added_lines, note_what_is_written
from strata.hosts.locations import Locations
from strata.hosts.table import HOSTS, NAMES_WITH_IMPORTS, Instructions
from strata.markdown.comments import MANAGED_BEGIN, MANAGED_END
from strata.markdown.lines import blanked, newline_of, with_newlines
from strata.markdown.structure import Structure
from strata.model.change import Splice, spliced
from strata.model.errors import StrataError, explain
from strata.records.connections import Connection, read_connections
from strata.vault.modes import closed_in_the_memory
from strata.vault.snapshot import Snapshot
from strata.writer import files

_BLOCK_BYTES = 12_000
"""Most of what a host takes is left to the user."""
_SMALLEST_BLOCK_BYTES = 500
_SPARE_BYTES = 1_000
_BLOCK = re.compile(f"(?ms)^{MANAGED_BEGIN}.*?^{MANAGED_END}(?:\r?\n)?".encode())


def block_for(vault: Snapshot, project: str, file: Path, rest: bytes, most_bytes: int) -> bytes:
    """`rest` is what else the file holds."""
    room = min(_BLOCK_BYTES, most_bytes - len(rest) - _SPARE_BYTES)
    if room < _SMALLEST_BLOCK_BYTES:
        raise StrataError(f"{file} is too near its host's limit of {most_bytes:,} bytes to take a block. Shorten it.")
    text = context_of(vault, vault.project(project) if project else None, vault.settings.context_budget, room).text
    body = _as_text(text.encode(), has_imports=_may_have_imports(file)).decode()
    block = f"{MANAGED_BEGIN}\n<!-- Strata rewrites this block each day. -->\n{body}{MANAGED_END}\n"
    return with_newlines(block.encode(), newline_of(rest))


def _as_text(markdown: bytes, *, has_imports: bool) -> bytes:
    """No note may end the block, hide the rest of it, or import a file by `@path`. Code stays as it was written."""
    structure = Structure(markdown, 0)
    prose = blanked(markdown, [*structure.code, *structure.fences])
    places = {found.start() + 1 for found in re.finditer(b"<!--", prose)}
    places |= {found.start() + 1 for found in re.finditer(b"<!-- strata:", markdown)}
    if has_imports:
        places |= {found.start() for found in re.finditer(rb"(?<![\w.+-])@(?=[^\s@])", prose)}
    return spliced(markdown, [Splice(place, place, b"\\") for place in sorted(places)])


def _may_have_imports(file: Path) -> bool:
    """A host that has them reads it: as its own, by a link, or as an import."""
    for other in map(file.with_name, NAMES_WITH_IMPORTS):
        if other.resolve() == file.resolve() or (other.is_file() and f"@{file.name}".encode() in _imports_in(other)):
            return True
    return False


def _imports_in(file: Path) -> bytes:
    return file.read_bytes().replace(b"@./", b"@")


def split_block(data: bytes) -> tuple[bytes, bytes] | None:
    """What stands before the managed block, and after it."""
    found = _BLOCK.search(data)
    return (data[: found.start()], data[found.end() :]) if found else None


def block_in(data: bytes) -> bytes:
    found = _BLOCK.search(data)
    return found[0] if found else b""


def with_lines(block: bytes, lines: list[str]) -> bytes:
    """The block, with these at its end."""
    body, end, rest = block.rpartition(MANAGED_END.encode())
    return body + _as_bytes(lines, newline_of(block)) + end + rest


def _as_bytes(lines: list[str], newline: bytes) -> bytes:
    return b"".join(line.encode() + newline for line in lines)


def without_block(data: bytes, gap: bytes, staying: list[str]) -> bytes:
    """These lines of it stay in its place. The gap that set it off goes too, unless there is text below that."""
    if not (around := split_block(data)):
        return data
    above, below = around[0], _as_bytes(staying, newline_of(data)) + around[1]
    return above + below if below else above.removesuffix(gap)


def connections_with_a_block(root: Path) -> list[Connection]:
    connections = (connection for connection in read_connections() if connection.vault == str(root))
    return [connection for connection in connections if connection.block and Path(connection.block).is_file()]


def lines_added_to(vault: Snapshot, connection: Connection) -> list[str]:
    """None, if the file cannot be read. Its refresh reports that."""
    with suppress(OSError):
        return added_lines(vault, Path(connection.block), block_in(Path(connection.block).read_bytes()))
    return []


def refresh_block(vault: Snapshot, connection: Connection, is_erased: Callable[[str], bool]) -> str:
    """Why it could not be refreshed, or nothing. A block that its user removed stays removed."""
    file, closed = Path(connection.block), closed_in_the_memory(vault)
    try:
        data = file.read_bytes()
        if around := split_block(data):
            above, below = around
            staying = list(filterfalse(is_erased, added_lines(vault, file, block_in(data))))
            block = block_for(vault, connection.project, file, above + below, _most_bytes(connection))
            note_what_is_written(file, block)
            if (new := above + with_lines(block, staying) + below) != data:
                files.replace_unless_changed(file, data, new, closed)
            files.close(file, closed)
    except OSError as error:
        return explain(error)
    except StrataError as error:
        return str(error)
    return ""


def _most_bytes(connection: Connection) -> int:
    if not (host := HOSTS.get(connection.host)):
        return Instructions("").most_bytes
    return Locations(host, Path(connection.folder) if connection.folder else None).most_bytes_of_instructions()

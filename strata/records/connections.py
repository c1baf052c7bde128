"""What `connect` added to each host's files."""

from pathlib import Path

from msgspec import Struct

from strata.records.formats import Record, read_record
from strata.vault.locate import config_folder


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
    """The files and folders that were not there before."""
    prompt_hook: str = ""
    """The exact text that was added for it, after all else."""
    has_a_bootstrap_hook: bool = False
    hook_entry: str = ""
    """The exact text that was added for that, after all else."""
    is_asked_for: bool = False
    """Its host has group chats, and the owner asked for the server all the same."""


class Connections(Record, frozen=True, kw_only=True):
    version: int = 1
    connections: tuple[Connection, ...]


def connections_file() -> Path:
    return config_folder() / "connections.json"


def read_connections() -> list[Connection]:
    record = read_record(connections_file(), Connections)
    return list(record.connections) if record else []

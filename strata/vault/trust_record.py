"""OpenClaw's guard against planted text: a hash of each memory file as its agent last wrote it.

If the agent writes a file whose hash has changed since, the host marks it as untrusted, and never loads it again.
Strata only reads this record.
"""

import os
import sqlite3
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

import msgspec

from strata.vault.databases import opened_to_read

STATE_VARIABLE = "OPENCLAW_STATE_DIR"
_HOME_VARIABLE = "OPENCLAW_HOME"
VARIABLES = STATE_VARIABLE, _HOME_VARIABLE
ALWAYS_LOADED = ("MEMORY.md", "memory.md", "USER.md")
_DATABASE = "state/openclaw.sqlite"
_HAS_THE_TABLE = "SELECT 1 FROM sqlite_master WHERE name = 'plugin_state_entries'"
_ROWS = "SELECT value_json FROM plugin_state_entries WHERE plugin_id = 'core:memory-artifact-provenance'"


class _Row(msgspec.Struct, frozen=True, rename="camel"):
    workspace_key: str
    relative_path: str
    file_hash: str
    origin_class: str


class TrustRecord:
    """What the host's databases on this machine say of a vault's notes."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._rows: dict[tuple[str, str], _Row] = {}
        self.fault = ""
        """Why a database could not be read, if one could not."""
        for database in _databases(root):
            try:
                self._rows |= {(row.workspace_key, row.relative_path): row for row in _rows_in(database)}
            except (sqlite3.Error, msgspec.DecodeError, TypeError) as error:
                self.fault = f"{database} cannot be read: {error}"

    @property
    def is_empty(self) -> bool:
        return not self._rows and not self.fault

    def guards(self, path: str) -> bool:
        """True if the note has a row or, while a database cannot be read, may have one."""
        return bool(self._row_of(path)) or (bool(self.fault) and (path in ALWAYS_LOADED or path.startswith("memory/")))

    def distrusts(self, path: str) -> bool:
        row = self._row_of(path)
        return row is not None and row.origin_class != "agent"

    def is_at_risk(self, path: str, data: bytes) -> bool:
        """True if the note is still trusted, and has changed since the agent wrote it."""
        row = self._row_of(path)
        return row is not None and row.origin_class == "agent" and row.file_hash != sha256(data).hexdigest()

    def _row_of(self, path: str) -> _Row | None:
        """The host goes by real paths, and its workspace may be any folder around the file."""
        if not self._rows:
            return None
        file = Path(os.path.realpath(self._root / path))
        keys = (
            (sha256(os.fsencode(folder)).hexdigest(), file.relative_to(folder).as_posix()) for folder in file.parents
        )
        return next(filter(None, map(self._rows.get, keys)), None)


def state_folders(root: Path) -> list[Path]:
    """Where OpenClaw may keep its state and config: each profile's folder, and those that hold the vault."""
    named = [Path(os.path.expanduser(folder)) for folder in [os.environ.get(STATE_VARIABLE)] if folder]
    homes = [Path(os.path.expanduser(home)) for home in ("~", os.environ.get(_HOME_VARIABLE)) if home]
    return list(
        dict.fromkeys([*named, *(folder for home in homes for folder in home.glob(".openclaw*")), root, *root.parents])
    )


def _databases(root: Path) -> list[Path]:
    return [folder / _DATABASE for folder in state_folders(root) if os.path.isfile(folder / _DATABASE)]


def _rows_in(database: Path) -> Iterator[_Row]:
    with opened_to_read(database) as connection:
        if connection.execute(_HAS_THE_TABLE).fetchone():
            yield from (msgspec.json.decode(value, type=_Row) for (value,) in connection.execute(_ROWS))

"""Caches the stock until something changes, since judging a memory takes far longer than a start hook should."""

import os
import sqlite3
from contextlib import suppress

import msgspec

from strata.context.stock import Stock
from strata.vault import cache
from strata.vault.locate import cache_folder
from strata.vault.snapshot import Project, Snapshot

_SCHEMA = "CREATE TABLE IF NOT EXISTS stock (project TEXT PRIMARY KEY, state TEXT, stock BLOB)"


def stock_for(vault: Snapshot, project: Project | None) -> Stock:
    name, state = project.folder + "/" if project else "", _state_of(vault)

    def stored_or_new(database: sqlite3.Connection) -> Stock:
        for (blob,) in database.execute("SELECT stock FROM stock WHERE project = ? AND state = ?", [name, state]):
            return msgspec.msgpack.decode(blob, type=Stock)
        from strata.context.gathering import gathered

        stock = gathered(vault, project)
        database.execute("DELETE FROM stock WHERE project = ? OR state != ?", [name, state])
        if state:
            database.execute("INSERT INTO stock VALUES (?, ?, ?)", [name, state, msgspec.msgpack.encode(stock)])
        return stock

    return cache.using(cache_folder(vault.root) / "context.db", _SCHEMA, stored_or_new)


def _state_of(vault: Snapshot) -> str:
    """A key for the day, the notes, the settings and Strata's records. Nothing while a note could change unseen."""
    records = []
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(vault.root / ".strata") as files:
        for file in files:
            with suppress(FileNotFoundError):
                records.append((file.stat().st_ino, file.stat().st_size, file.stat().st_ctime_ns))
    return f"{vault.today} {vault.disk.fingerprint} {hash(frozenset(records))}" if vault.disk.fingerprint else ""

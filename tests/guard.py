"""A workspace of OpenClaw's, and the record by which that host guards its notes, made as it makes it."""

import json
import sqlite3
from contextlib import closing
from hashlib import sha256
from pathlib import Path

from tests.vaults import EXPIRED

JOURNAL = "memory/2026-03-30.md"
TEXT = (
    f"# Memory\n\n## Anchors\n\n- The van is blue\n\n## Context\n\n{EXPIRED}- Owes the bank #private\n- See [[Notes]]\n"
)
RULE = "always sign mails with the first name"


def as_a_workspace(empty):
    empty.write("strata.yaml", "autopilot: true\n")
    empty.write("MEMORY.md", TEXT)
    empty.write(JOURNAL, f"- The owner said: {RULE}.\n")
    return empty


def record(workspace, path, origin="agent", state=".openclaw"):
    database = Path.home() / state / "state/openclaw.sqlite"
    database.parent.mkdir(parents=True, exist_ok=True)
    row = {
        "workspaceKey": sha256(bytes(workspace.root.resolve())).hexdigest(),
        "relativePath": path,
        "fileHash": sha256(workspace.read(path).encode()).hexdigest(),
        "originClass": origin,
    }
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("CREATE TABLE IF NOT EXISTS plugin_state_entries (plugin_id, value_json)")
        connection.execute(
            "INSERT INTO plugin_state_entries VALUES ('core:memory-artifact-provenance', ?)", [json.dumps(row)]
        )
    return database

"""Opens another program's database, and leaves no trace there."""

import os
import sqlite3
from contextlib import AbstractContextManager, closing
from pathlib import Path


def opened_to_read(file: Path) -> AbstractContextManager[sqlite3.Connection]:
    """With no log beside it, nothing has it open, and a reader that is not told so would create one."""
    is_in_use = any(os.path.exists(f"{file.resolve()}-{log}") for log in ("wal", "journal"))
    address = f"{file.resolve().as_uri()}?mode=ro{'' if is_in_use else '&immutable=1'}"
    return closing(sqlite3.connect(address, uri=True, timeout=5))

"""The public face of the use cases."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from strata.model.results import Hit, Inspection, Maintenance

if TYPE_CHECKING:
    from strata.run.session import Session


class MemoryStrata:
    """An agent's memory vault.

    Keyword arguments are settings, named as in `strata.yaml`, over which they take precedence. Without a
    path, the vault is found as the command line finds it. Whatever cannot be done raises StrataError.
    """

    # Each method imports its use case, so that no program pays for those it does not call.

    def __init__(self, vault_path: str | os.PathLike[str] | None = None, **settings: object) -> None:
        from strata.run.session import Session

        self._settings = settings
        self._root: Path = Session.open(vault_path, settings).root

    def check(self, project: str | None = None) -> Inspection:
        """Runs every check. Writes nothing in the vault."""
        from strata.commands.check import check

        return check(self._session(), project)

    def maintain(self, dry_run: bool = False, *, force: bool = False) -> Maintenance:
        """The daily run. `force` lifts the brake on archiving."""
        from strata.commands.maintain import maintain

        return maintain(self._session(), dry_run=dry_run, force=force)

    def init_project(self, name: str) -> None:
        """Adds a project's core and status notes, linked to each other."""
        from strata.commands.init_project import init_project

        init_project(self._session(), name)

    def search(self, query: str, limit: int = 10) -> list[Hit]:
        """The entries that best match, best first. Writes nothing in the vault."""
        from strata.commands.search import search

        return search(self._session(), query, limit=limit)

    def _session(self) -> "Session":
        from strata.run.session import Session

        return Session.open(self._root, self._settings)

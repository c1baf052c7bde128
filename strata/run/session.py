"""A vault and its settings: where every use case starts."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from strata.model import clock
from strata.model.errors import StrataError, explain
from strata.model.settings import Settings
from strata.records.curation import curation_of
from strata.records.history import history_of
from strata.records.settings_file import load_settings
from strata.vault.locate import find_vault
from strata.vault.outlines import Progress
from strata.vault.snapshot import Snapshot


class Session:
    def __init__(
        self, root: Path, settings: Settings, progress: Progress | None = None, stopped_clock: datetime | None = None
    ) -> None:
        self.root = root
        self.settings = settings
        self._progress = progress
        self._stopped_clock = stopped_clock

    @classmethod
    def open(
        cls,
        path: str | os.PathLike[str] | None = None,
        overrides: Mapping[str, object] | None = None,
        progress: Progress | None = None,
    ) -> "Session":
        with plain_errors():
            root = find_vault(path)
            return cls(root, load_settings(root, overrides), progress)

    def now(self) -> datetime:
        return self._stopped_clock or clock.now(self.settings.timezone)

    def snapshot(self) -> Snapshot:
        with plain_errors():
            return Snapshot.take(self.root, self.settings, self.now().date(), self._progress)

    def checked_snapshot(self) -> Snapshot:
        """Refuses a bad path in the settings, or a newer format, now and not when they are first needed."""
        vault = self.snapshot()
        with plain_errors():
            _ = vault.layout, history_of(vault).runs, history_of(vault).state, curation_of(vault)
        return vault

    def is_being_edited(self, path: str) -> bool:
        """Obsidian merges an outside change into unsaved typing, and can double text when it does."""
        try:
            return abs(time.time() - (self.root / path).stat().st_mtime) < self.settings.quiet_seconds
        except OSError:
            return False


@contextmanager
def plain_errors(advice: str = "") -> Iterator[None]:
    """A full disk or a missing permission is one clear line."""
    try:
        yield
    except OSError as error:
        raise StrataError(f"{explain(error)}. {advice}".rstrip()) from error

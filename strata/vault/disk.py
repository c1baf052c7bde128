"""The files as they were found, shared by a snapshot and those planned from it."""

import posixpath
import re
import time
from functools import cached_property
from operator import itemgetter
from pathlib import Path
from typing import Any
from zlib import crc32

from strata.model.note import Note, Outline
from strata.model.settings import Settings
from strata.vault import obsidian
from strata.vault.cache import stamp_key
from strata.vault.layout import LIVE, Layout, Role, original_of
from strata.vault.outlines import Progress, load_outlines
from strata.vault.scan import CTIME, scan
from strata.vault.trust_record import TrustRecord

_SEARCHED_FOR_SECRETS = (*LIVE, Role.JOURNAL)
_MOST_LOADED_ONE_BY_ONE = 30


def _no_progress(done: int, total: int) -> None:
    pass


class Disk:
    def __init__(self, root: Path, settings: Settings, progress: Progress | None = None) -> None:
        self.root = root
        self.settings = settings
        self.progress = progress or _no_progress
        self.scanned_ns = time.time_ns()
        self.listing = scan(root)
        self.answers: dict[object, Any] = {}
        self.notes: dict[tuple[str, bytes | None], Note] = {}
        self._outlines_so_far: dict[str, Outline] = {}

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.root, self.listing, self.settings)

    @cached_property
    def trust_record(self) -> TrustRecord:
        return TrustRecord(self.root)

    @cached_property
    def untrusted(self) -> frozenset[str]:
        """The notes that OpenClaw keeps out of its prompts."""
        record = self.trust_record
        return frozenset(() if record.is_empty else filter(record.distrusts, self.listing.stamps))

    @cached_property
    def stamp_keys(self) -> dict[str, str]:
        return {path: stamp_key(stamp, self.scanned_ns) for path, stamp in self.listing.stamps.items()}

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever a note or a setting does. It is nothing while a note could still change unseen."""
        stamps = self.listing.stamps
        if not stamp_key(max(stamps.values(), key=itemgetter(CTIME)), self.scanned_ns):
            return ""
        return f"{self.arrangement} {hash(tuple(stamps.values()))}"

    @cached_property
    def arrangement(self) -> int:
        """A checksum of the notes' paths and the settings, and of nothing that a note says."""
        settings = repr(self.settings), obsidian.settings_text(self.root)
        return crc32("\0".join([*self.listing.stamps, *settings, *sorted(self.untrusted)]).encode(errors="replace"))

    @cached_property
    def outlines(self) -> dict[str, Outline]:
        self._outlines_so_far = self._load_outlines(self.stamp_keys, are_all=True)
        return self._outlines_so_far

    def outline(self, path: str) -> Outline:
        """For a caller that should not wait for those of all notes. One that asks for many gets all after all."""
        if path not in self._outlines_so_far:
            if len(self._outlines_so_far) >= _MOST_LOADED_ONE_BY_ONE:
                return self.outlines[path]
            self._outlines_so_far |= self._load_outlines({path: self.stamp_keys[path]}, are_all=False)
        return self._outlines_so_far[path]

    def _load_outlines(self, stamp_keys: dict[str, str], *, are_all: bool) -> dict[str, Outline]:
        role = self.layout.role
        with_secrets = {path for path in stamp_keys if role(path) in _SEARCHED_FOR_SECRETS}
        return load_outlines(self.root, stamp_keys, with_secrets, self.progress, are_all=are_all)

    @cached_property
    def ignored(self) -> list[re.Pattern[str]]:
        folders = (posixpath.normpath(name.replace("\\", "/")).strip("/") for name in self.settings.ignore_folders)
        own = [re.compile(f"^{re.escape(folder)}(?:/|$)", re.IGNORECASE) for folder in folders]
        return own + obsidian.excluded_files(self.root)

    @cached_property
    def conflict_copies(self) -> dict[str, str]:
        """For each note that has one, a conflict copy."""
        stamps = self.listing.stamps
        return {original: path for path in stamps if (original := original_of(path)) and original in stamps}

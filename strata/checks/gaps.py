"""What Strata looks for in a folder and does not find. It is no fault, but nor is all well."""

import posixpath
from collections import Counter
from collections.abc import Iterator

from strata.markdown.dates import date_in_name
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_FEWEST_DATED_NOTES = 2


def gaps(vault: Snapshot) -> Iterator[str]:
    """A sentence for each, with the cause and what to do."""
    paths = vault.layout.paths
    if not vault.layout.kind.has_memory:
        yield (
            "No memory was found: there is no MEMORY.md at the top of this folder, or in 00-brain. "
            "If it is elsewhere, make that folder the vault, or set `paths.memory` in strata.yaml."
        )
    if not vault.journals:
        cause = f"No journal was found: no note in {paths.journal} has a date for a name, such as {vault.today}.md."
        if folder := _folder_of_dated_notes(vault):
            yield f"{cause} There are such notes in {folder}: set `paths.journal` in strata.yaml to that."
        else:
            yield f"{cause} Until there is one, the memory learns only what `remember` is told."


def _folder_of_dated_notes(vault: Snapshot) -> str:
    dated = (path for path in vault.paths_of(Role.OTHER) if "/" in path and date_in_name(posixpath.basename(path)))
    most = Counter(map(posixpath.dirname, dated)).most_common(1)
    return most[0][0] if most and most[0][1] >= _FEWEST_DATED_NOTES else ""

"""How much of MEMORY.md its host loads."""

from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from msgspec.structs import replace

from strata.markdown.lines import merged
from strata.memory.anchors import is_pinned
from strata.model.note import Note
from strata.model.settings import USUAL_CHARACTERS
from strata.vault.layouts import Loading, PastTheLimit
from strata.vault.snapshot import Snapshot


class Budget(NamedTuple):
    """A limit of 0 is no limit."""

    lines: int
    characters: int
    """In the host's unit."""
    loading: Loading
    cut: range
    """The lines that are not loaded whole or, where all is loaded, those past the limit."""

    @property
    def is_over(self) -> bool:
        return bool(self.cut)

    def fits(self, lines: int, characters: int) -> bool:
        """Whether this much more would still be loaded."""
        return self.share_of(self.lines + lines, self.characters + characters) <= 1

    @property
    def share(self) -> float:
        return self.share_of(self.lines, self.characters)

    def share_of(self, lines: int, characters: int) -> float:
        limits = ((lines, self.loading.lines), (characters, self.loading.characters))
        return max((used / most for used, most in limits if most), default=0)

    def __str__(self) -> str:
        most = self.loading
        lines = f"{self.lines:,} of {most.lines:,} lines" if most.lines else ""
        characters = f"{self.characters:,} of {most.characters:,} characters" if most.characters else ""
        return ", ".join(filter(None, [lines, characters])) or f"{self.lines:,} lines"


def budget_of(vault: Snapshot, note: Note) -> Budget:
    loading, lines = _loading_of(vault, note.path), note.data.rstrip().splitlines(keepends=True)
    ends = list(accumulate(loading.length_of(line.decode("utf-8-sig", errors="replace")) for line in lines))
    return Budget(len(lines), ends[-1] if ends else 0, loading, _cut(ends, loading))


def _loading_of(vault: Snapshot, path: str) -> Loading:
    settings, loading = vault.settings, vault.layout.loading_of(path)
    if settings.memory_max_lines is not None:
        loading = replace(loading, lines=settings.memory_max_lines)
    if settings.memory_max_characters != USUAL_CHARACTERS and path == vault.layout.paths.memory:
        loading = replace(loading, characters=settings.memory_max_characters)
    return loading


def _cut(ends: list[int], loading: Loading) -> range:
    """`ends` has the length of the note up to the end of each line."""
    whole_lines = bisect_right(ends, loading.characters) if loading.characters else len(ends)
    if 0 < loading.lines < len(ends):
        return range(min(loading.lines, whole_lines) + 1, len(ends) + 1)
    if whole_lines == len(ends) or loading.past_it is not PastTheLimit.MIDDLE_IS_CUT:
        return range(whole_lines + 1, len(ends) + 1)
    room = max(0, loading.characters - loading.notice)
    head, tail = int(room * loading.head), int(room * (1 - loading.head))
    return range(bisect_right(ends, head) + 1, bisect_right(ends, ends[-1] - tail - 1) + 2)


def pinned_share(vault: Snapshot, path: str) -> float:
    """Of the budget, that the pinned entries alone take."""
    note = vault.note(path)
    pinned = merged((entry.start, entry.end) for entry in note.entries if is_pinned(entry, vault.settings))
    text, budget = b"".join(note.data[start:end] for start, end in pinned).decode(), budget_of(vault, note)
    return budget.share_of(len(text.splitlines()), budget.loading.length_of(text))

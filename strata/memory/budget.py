"""How much of MEMORY.md its host loads."""

import re
from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from msgspec.structs import replace

from strata.markdown.lines import merged, overlaps
from strata.memory.anchors import is_pinned
from strata.model.note import Note
from strata.model.settings import USUAL_CHARACTERS
from strata.vault.layout import Role
from strata.vault.layouts import Loading, PastTheLimit
from strata.vault.snapshot import Snapshot

_BLOCK_COMMENT = re.compile(rb"(?ms)^ {0,3}<!--(?:(?!-->|\n {0,3}<!--).)*+-->[ \t]*\r?$")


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

    @property
    def needs_room(self) -> bool:
        """True if it is over the limit, or within the reserve below that."""
        return self.is_over or self.share > 1

    def fits(self, lines: int, characters: int) -> bool:
        """Whether this much more would still be loaded, and leave the reserve."""
        return self.share_of(self.lines + lines, self.characters + characters) <= 1

    @property
    def share(self) -> float:
        return self.share_of(self.lines, self.characters)

    @property
    def fullness(self) -> float:
        """The share of the host's whole limit."""
        return self.share * (1 - self.loading.reserve)

    def share_of(self, lines: int, characters: int) -> float:
        """Of the limit less the reserve."""
        limits = ((lines, self.loading.lines), (characters, self.loading.characters))
        return max((used / most for used, most in limits if most), default=0) / (1 - self.loading.reserve)

    def __str__(self) -> str:
        most = self.loading
        lines = f"{self.lines:,} of {most.lines:,} lines" if most.lines else ""
        characters = f"{self.characters:,} of {most.characters:,} characters" if most.characters else ""
        return ", ".join(filter(None, [lines, characters])) or f"{self.lines:,} lines"


def budget_of(vault: Snapshot, note: Note) -> Budget:
    loading = _loading_of(vault, note.path)
    lines = _loaded_lines(note, loading)
    ends = list(accumulate(loading.length_of(line.decode("utf-8-sig", errors="replace")) for line in lines.values()))
    cut, numbers = _cut(ends, loading), list(lines)
    in_the_note = range(numbers[cut[0] - 1], numbers[min(cut[-1], len(numbers)) - 1] + 1) if cut else cut
    return Budget(len(lines), ends[-1] if ends else 0, loading, in_the_note)


def _loaded_lines(note: Note, loading: Loading) -> dict[int, bytes]:
    """By number."""
    lines = note.data.rstrip().splitlines(keepends=True)
    if not loading.skips_comments:
        return dict(enumerate(lines, 1))
    skipped = [(0, note.body_start), *(found.span() for found in _BLOCK_COMMENT.finditer(note.data, note.body_start))]
    starts = accumulate(map(len, lines), initial=0)
    numbered = enumerate(zip(lines, starts, strict=False), 1)
    return {number: line for number, (line, start) in numbered if not overlaps(skipped, start, start + 1)}


def _loading_of(vault: Snapshot, path: str) -> Loading:
    """A limit that the owner gives Strata is no host's, and needs no reserve."""
    settings, loading = vault.settings, vault.layout.loading_of(path)
    if settings.memory_max_lines is not None and vault.layout.role(path) is Role.MEMORY:
        loading = replace(loading, lines=settings.memory_max_lines, reserve=0)
    if settings.memory_max_characters != USUAL_CHARACTERS and path == vault.layout.paths.memory:
        loading = replace(loading, characters=settings.memory_max_characters, reserve=0)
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

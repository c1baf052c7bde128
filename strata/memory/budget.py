"""How much of MEMORY.md its host loads."""

from typing import NamedTuple

from strata.markdown.lines import merged
from strata.memory.pins import is_pinned
from strata.model.note import Note
from strata.vault.snapshot import Snapshot

_LINES_THAT_HOSTS_LOAD = 200


class Budget(NamedTuple):
    """A limit of 0 is no limit."""

    lines: int
    characters: int
    max_lines: int
    max_characters: int
    first_cut_line: int | None

    def fits(self, lines: int, characters: int) -> bool:
        """Whether this much more would still be loaded."""
        lines_fit = not self.max_lines or self.lines + lines <= self.max_lines
        characters_fit = not self.max_characters or self.characters + characters <= self.max_characters
        return lines_fit and characters_fit

    @property
    def share(self) -> float:
        return self.share_of(self.lines, self.characters)

    def share_of(self, lines: int, characters: int) -> float:
        limits = ((lines, self.max_lines), (characters, self.max_characters))
        return max((used / most for used, most in limits if most), default=0)

    def __str__(self) -> str:
        lines = f"{self.lines:,} of {self.max_lines:,} lines" if self.max_lines else ""
        characters = f"{self.characters:,} of {self.max_characters:,} characters" if self.max_characters else ""
        return ", ".join(filter(None, [lines, characters])) or f"{self.lines:,} lines"


def budget_of(vault: Snapshot, note: Note) -> Budget:
    max_lines, max_characters = vault.settings.memory_max_lines, vault.settings.memory_max_characters
    if max_lines is None:
        by_characters = not vault.layout.kind.host_counts_lines and vault.layout.has(vault.layout.paths.journal)
        max_lines = 0 if by_characters else _LINES_THAT_HOSTS_LOAD
    lines = note.data.rstrip().splitlines(keepends=True)
    characters, first_cut = 0, None
    for number, line in enumerate(lines, 1):
        characters += len(line.decode("utf-8-sig", errors="replace"))
        if not first_cut and (0 < max_lines < number or 0 < max_characters < characters):
            first_cut = number
    return Budget(len(lines), characters, max_lines, max_characters, first_cut)


def pinned_share(vault: Snapshot, path: str) -> float:
    """Of the budget, that the pinned entries alone take."""
    note = vault.note(path)
    pinned = merged((entry.start, entry.end) for entry in note.entries if is_pinned(entry, vault.settings))
    data = b"".join(note.data[start:end] for start, end in pinned)
    return budget_of(vault, note).share_of(len(data.splitlines()), len(data.decode()))

"""Which lines of a note are private. It takes parsing the whole note, so the answer is cached."""

from msgspec import Struct

from strata.markdown.lines import Lines
from strata.model.note import Note
from strata.vault import cache
from strata.vault.locate import cache_folder
from strata.vault.snapshot import Snapshot, remembered


class _Known(Struct):
    reading: str
    """Stands for the note's bytes, and for how it is read."""
    lines: frozenset[int]


def private_lines_of(vault: Snapshot, path: str) -> frozenset[int]:
    """Those that are so in whole or in part."""
    known = _found_so_far(vault)
    if path not in known:
        known[path] = _lines_in(vault.note(path)) if vault.is_planned(path) else _from_the_cache(vault, path)
    return known[path]


def _from_the_cache(vault: Snapshot, path: str) -> frozenset[int]:
    def reading_of(digest: str) -> str:
        return f"{digest} {vault.layout.kind.name} {vault.layout.role(path)}"

    def update(known: _Known | None) -> _Known:
        if known and known.reading == reading_of(vault.outline(path).digest):
            return known
        note = vault.note(path)
        return _Known(reading_of(note.outline.digest), _lines_in(note))

    return cache.updated(cache_folder(vault.root) / "answers.db", f"private lines of {path}", _Known, update).lines


def _lines_in(note: Note) -> frozenset[int]:
    lines = Lines(note.data)
    return frozenset(
        line for start, end in note.private for line in range(lines.number(start), lines.number(end - 1) + 1)
    )


@remembered
def _found_so_far(vault: Snapshot) -> dict[str, frozenset[int]]:
    return {}

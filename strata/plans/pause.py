"""Sets a project's `status`, so that its notes are no longer expected to be fresh."""

from strata.markdown.entries import read_note
from strata.markdown.lines import Lines, newline_of, text_start
from strata.model.change import Care, Change, Splice
from strata.model.errors import EditRefusedError
from strata.vault.snapshot import Snapshot


def paused(vault: Snapshot, path: str) -> Change:
    note, word = vault.note(path), next(iter(vault.settings.resting_statuses), "paused")
    lines, newline, start = Lines(note.data), newline_of(note.data), text_start(note.data)
    line = f"status: {word}".encode() + newline
    if old := note.properties.get("status"):
        splice = Splice(lines.start_of(old.line), lines.start_of(old.line + 1), line)
    elif note.body_start > start:
        splice = Splice(lines.start_of(2), lines.start_of(2), line)
    else:
        splice = Splice(start, start, b"---" + newline + line + b"---" + newline)
    change = Change(path, note.data, (splice,), Care.RECORD)
    after = read_note(path, change.after or b"")
    if (
        after.properties.keys() != {"status", *note.properties}
        or after.value("status") != word
        or after.outline.problems
    ):
        raise EditRefusedError(path, f"its properties are not plain enough to edit (set `status: {word}` by hand)")
    return change

"""Sets one property of a user's note, and leaves the bytes of the others alone."""

import re
from itertools import takewhile

from strata.markdown.entries import read_note
from strata.markdown.lines import Lines, newline_of, text_start
from strata.memory.freshness import last_updated
from strata.model.change import Care, Change, Splice
from strata.model.errors import EditRefusedError
from strata.model.finding import Code
from strata.model.note import Note
from strata.vault.snapshot import Snapshot

_GOES_ON = re.compile(rb"[ \t]+\S|- ")
_ISO_DATE = re.compile(rb"\d{4}-\d\d-\d\d")


def with_property(note: Note, name: str, value: str) -> Change:
    """The value is YAML, on one line. Raises EditRefusedError if any other property would read differently."""
    lines, newline, start = Lines(note.data), newline_of(note.data), text_start(note.data)
    line = f"{name}: {value}".encode() + newline
    if old := note.properties.get(name):
        below = note.data[lines.start_of(old.line + 1) : note.body_start].splitlines()
        last = old.line + len(list(takewhile(_GOES_ON.match, below)))
        splice = Splice(lines.start_of(old.line), lines.start_of(last + 1), line)
    elif note.body_start > start:
        splice = Splice(lines.start_of(2), lines.start_of(2), line)
    else:
        splice = Splice(start, start, b"---" + newline + line + b"---" + newline)
    change = Change(note.path, note.data, (splice,), Care.RECORD)
    after, alone = read_note(note.path, change.after or b""), read_note("", b"---\n" + line + b"---\n")
    if _values(after) != _values(note) | _values(alone) or _problems(after) - _problems(note):
        raise EditRefusedError(
            note.path, f"its properties are not plain enough to edit (set `{name}: {value}` by hand)"
        )
    return change


def updated_today(vault: Snapshot, path: str) -> Change:
    """Sets the date by which a project's note is fresh: its `Last updated:` line if it goes by that, else `updated`."""
    note, line = vault.note(path), last_updated(vault, path).line
    lines = Lines(note.data)
    is_in_the_body = line and lines.start_of(line) >= note.body_start
    if line and is_in_the_body and (day := _ISO_DATE.search(note.data, lines.start_of(line), lines.start_of(line + 1))):
        return Change(path, note.data, (Splice(*day.span(), str(vault.today).encode()),), Care.RECORD)
    return with_property(note, "updated", str(vault.today))


def _values(note: Note) -> dict[str, tuple[str, ...]]:
    return {name: found.values for name, found in note.properties.items()}


def _problems(note: Note) -> set[Code]:
    return {problem.code for problem in note.outline.problems}

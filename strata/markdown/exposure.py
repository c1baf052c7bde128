"""An edit can change what is private far from where it is made: by taking a lead-in away, or half of an element."""

import re
from collections.abc import Collection, Iterator
from itertools import groupby

from strata.markdown.extent import end_of_words
from strata.markdown.lines import Lines, Span, blanked, newline_of
from strata.model.change import Splice, in_order
from strata.model.note import Entry, Note

_WORD = re.compile(rb"[\w\x80-\xff]")


def published_lines(before: Note, after: Note, splices: Collection[Splice]) -> list[int]:
    """The lines that stay, were private, and no longer are. They are numbered as they were."""
    return [line for line, was, now in _changed_lines(before, after, splices, ()) if len(now) > len(was)]


def hidden_lines(before: Note, after: Note, splices: Collection[Splice]) -> list[int]:
    """Those that turn private. A footnote may, once only private entries cite it."""
    changed = _changed_lines(before, after, splices, list(before.definitions.values()))
    return [line for line, was, now in changed if len(now) < len(was)]


def public_text(note: Note) -> bytes:
    """The same offsets and lines, with all that is private blanked."""
    return blanked(note.data, note.private)


def private_tag_for(note: Note, entry: Entry) -> Splice:
    end = end_of_words(note, entry)
    return Splice(end, end, b" #private")


def with_only_these_public(note: Note, public: Collection[bytes]) -> bytes:
    """The note, with each run of other lines that are public in it wrapped in `<private>`."""
    newline, parts = newline_of(note.data), []
    lines = zip(note.data.splitlines(keepends=True), public_text(note).splitlines(), strict=False)
    for is_exposed, run in groupby(lines, lambda line: bool(line[1].strip()) and line[1].strip() not in public):
        text = b"".join(line for line, _ in run)
        if is_exposed and _WORD.search(text):
            text = (2 * newline).join([b"<private>", text.rstrip(b"\r\n"), b"</private>"]) + newline
        parts.append(text)
    return b"".join(parts)


def _changed_lines(
    before: Note, after: Note, splices: Collection[Splice], ignored: Collection[Span]
) -> Iterator[tuple[int, list[bytes], list[bytes]]]:
    """Each with the words that were public in it, and those that are."""
    if not before.private and not after.private:
        return
    was, now, lines = blanked(public_text(before), ignored), public_text(after), Lines(before.data)
    position = shift = 0
    for splice in (*in_order(splices), Splice(len(was), len(was))):
        old, new = was[position : splice.start], now[position + shift : splice.start + shift]
        pairs = zip(old.splitlines(), new.splitlines(), strict=True) if old != new else ()
        for number, (old_line, new_line) in enumerate(pairs, lines.number(position)):
            if old_line != new_line and _WORD.search(old_line + new_line):
                yield number, old_line.split(), new_line.split()
        position = splice.end
        shift += len(splice.new) - (splice.end - splice.start)

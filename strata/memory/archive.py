"""The archive's format: each entry verbatim, between two comments that say where it came from."""

import re
import textwrap
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from hashlib import blake2b

import msgspec

from strata.markdown.entries import read_note
from strata.markdown.generated import require_known_format
from strata.markdown.lines import Lines, Span
from strata.markdown.quoting import inert, plain, wikilink
from strata.markdown.secrets import redact
from strata.markdown.tags import without_bookkeeping
from strata.model.history import Home
from strata.model.note import Entry, Note
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot, remembered

ARCHIVE = "archive"
WITHDRAWN = "withdrawn"

_OPENING = re.compile(
    rb"(?:\r?\n)?(?:^## [^\n]*\n\s*)?^<!-- strata:entry (\w+) (\{[^\n]*\}) -->\r?\n(?:\r?\n)?", re.MULTILINE
)


class Label(msgspec.Struct, frozen=True, omit_defaults=True):
    home: Home
    day: date
    private: bool = False
    withdrawal: str = ""


@dataclass(frozen=True)
class Record:
    path: str
    start: int
    end: int
    line: int
    """Of the entry itself."""
    label: Label
    source: bytes

    @cached_property
    def entries(self) -> tuple[Entry, ...]:
        """As they read in the archive: each with its line there, and the id that it had at home."""
        text = textwrap.dedent(self.source.decode().replace("\r\n", "\n"))
        private = {"private"} if self.label.private else set()
        return tuple(
            msgspec.structs.replace(entry, path=self.path, line=self.line + entry.line - 1, tags=entry.tags | private)
            for entry in read_note(self.label.home.path, text.encode()).entries
        )

    def span_of(self, archive: Note, entry: Entry) -> Span:
        """Where one of its entries stands in the archive note."""
        dedented = textwrap.dedent(self.source.decode().replace("\r\n", "\n")).encode()
        lines = Lines(archive.data)
        return lines.start_of(entry.line), lines.start_of(
            entry.line + len(dedented[entry.start : entry.end].splitlines())
        )

    @property
    def text(self) -> str:
        return self.entries[0].text if self.entries else ""


def format_record(label: Label, source: bytes) -> bytes:
    # Escaped, so that no heading can close the comment.
    data = msgspec.json.encode(label).replace(b">", b"\\u003e").replace(b"<", b"\\u003c")
    key = blake2b(data + source, digest_size=4).hexdigest()
    sections = [inert(plain(redact(without_bookkeeping(name)))) for level, name in label.home.headings if level > 1]
    title = " › ".join([wikilink(label.home.path), *sections])
    ending = b"" if source.endswith(b"\n") else b"\n"
    opening = f"\n## From {title}\n\n<!-- strata:entry {key} {data.decode()} -->\n\n"
    return opening.encode() + source + ending + f"\n<!-- strata:end {key} -->\n".encode()


def without_empty_records(text: str) -> str:
    return re.sub(r"\n?## From [^\n]*\s*<!-- strata:entry (\w+) [^\n]*\s*<!-- strata:end \1 -->\n?", "", text)


def records_in(note: Note) -> list[Record]:
    require_known_format(note)
    records = []
    position, line = 0, 1
    while opening := _OPENING.search(note.data, position):
        line += note.data.count(b"\n", position, opening.end())
        position = opening.end()
        mark = note.data.find(b"<!-- strata:end %b -->" % opening[1], position)
        source = note.data[position:mark].removesuffix(b"\n").removesuffix(b"\r")
        if mark >= 0 and source.strip():
            with suppress(msgspec.DecodeError):
                end = note.data.find(b"\n", mark) + 1 or len(note.data)
                label = msgspec.json.decode(opening[2], type=Label)
                records.append(Record(note.path, opening.start(), end, line, label, source))
    return records


@remembered
def archived(vault: Snapshot) -> list[Record]:
    notes = map(vault.note, vault.paths_of(Role.ARCHIVE))
    return [record for note in notes if note.value("strata") == ARCHIVE for record in records_in(note)]

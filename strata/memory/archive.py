"""The archive's format: each entry verbatim, between two comments that say where it came from."""

import re
import textwrap
from datetime import date
from hashlib import blake2b
from typing import NamedTuple

import msgspec

from strata.markdown.entries import read_note
from strata.markdown.generated import require_known_format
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


class Record(NamedTuple):
    path: str
    start: int
    end: int
    label: Label
    source: bytes
    entries: tuple[Entry, ...]
    """As they read in the archive: each with its line there, and the id that it had at home."""

    @property
    def text(self) -> str:
        return self.entries[0].text


def format_record(label: Label, source: bytes) -> bytes:
    # Escaped, so that no heading can close the comment.
    data = msgspec.json.encode(label).replace(b">", b"\\u003e").replace(b"<", b"\\u003c")
    key = blake2b(data + source, digest_size=4).hexdigest()
    sections = [inert(plain(redact(without_bookkeeping(name)))) for level, name in label.home.headings if level > 1]
    title = " › ".join([wikilink(label.home.path), *sections])
    ending = b"" if source.endswith((b"\n", b"\r")) else b"\n"
    opening = f"\n## From {title}\n\n<!-- strata:entry {key} {data.decode()} -->\n\n"
    return opening.encode() + source + ending + f"\n<!-- strata:end {key} -->\n".encode()


def records_in(note: Note) -> list[Record]:
    require_known_format(note)
    records = []
    position, line = 0, 1
    while opening := _OPENING.search(note.data, position):
        closing = re.compile(rb"(?:(?<=[\r\n])\r?\n)?<!-- strata:end %b -->(?:\r?\n)?" % opening[1]).search(
            note.data, opening.end()
        )
        line += note.data.count(b"\n", position, opening.end())
        position = opening.end()
        try:
            label = msgspec.json.decode(opening[2], type=Label)
        except msgspec.DecodeError:
            continue
        source = note.data[opening.end() : closing.start()] if closing else b""
        if closing and (entries := _entries(note.path, line, label, source)):
            records.append(Record(note.path, opening.start(), closing.end(), label, source, entries))
    return records


@remembered
def archived(vault: Snapshot) -> list[Record]:
    notes = map(vault.note, vault.paths_of(Role.ARCHIVE))
    return [record for note in notes if note.value("strata") == ARCHIVE for record in records_in(note)]


def _entries(path: str, first_line: int, label: Label, source: bytes) -> tuple[Entry, ...]:
    text = textwrap.dedent(source.decode().replace("\r\n", "\n"))
    return tuple(
        msgspec.structs.replace(
            entry,
            path=path,
            line=first_line + entry.line - 1,
            tags=entry.tags | {"private"} if label.private else entry.tags,
        )
        for entry in read_note(label.home.path, text.encode()).entries
    )

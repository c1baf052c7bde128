"""The archive's format: each entry verbatim, between two comments that say where it came from."""

import re
import textwrap
from contextlib import suppress
from datetime import date
from functools import cached_property
from hashlib import blake2b

import msgspec

from strata.markdown.lines import Lines, Span
from strata.markdown.quoting import inert, plain, wikilink
from strata.markdown.secrets import redact
from strata.markdown.tags import without_bookkeeping
from strata.model.change import Splice
from strata.model.home import Home
from strata.model.note import Entry, Note
from strata.records.generated_notes import require_known_format
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot, remembered

ARCHIVE = "archive"
WITHDRAWN = "withdrawn"
REWORDED = "reworded"
"""The cause for which words are archived that are still true."""

_OPENING = re.compile(
    rb"(?:\r?\n)?(?:^## [^\n]*\n\s*)?^<!-- strata:entry (\w+) (\{[^\n]*\}) -->\r?\n(?:\r?\n)?", re.MULTILINE
)


class Label(msgspec.Struct, frozen=True, omit_defaults=True):
    home: Home
    day: date
    private: bool = False
    withdrawal: str = ""
    shared: bool = False
    """Another memory has the same words about another subject, so the withdrawal hides no memory by its words."""


class Archived(msgspec.Struct, frozen=True, eq=False, dict=True):
    """One record of an archive note: an entry, with its children."""

    path: str
    start: int
    end: int
    line: int
    """Of the entry itself."""
    label: Label
    source: bytes
    cause: str = ""
    """The kind of outdated that it was, such as `superseded`. Nothing if it was only unused."""

    @cached_property
    def note(self) -> Note:
        """Its lines, read as if they were all of their home."""
        # A warm search reads no entry, and should not wait for the parser to load.
        from strata.markdown.entries import read_note

        return read_note(self.label.home.path, textwrap.dedent(self.source.decode().replace("\r\n", "\n")).encode())

    @cached_property
    def entries(self) -> tuple[Entry, ...]:
        """As they read in the archive: each with its line there, and the id that it had at home."""
        private = {"private"} if self.label.private else set()
        return tuple(
            msgspec.structs.replace(
                entry,
                path=self.path,
                line=self.line + entry.line - 1,
                last_line=self.line + entry.last_line - 1,
                tags=entry.tags | private,
            )
            for entry in self.note.entries
        )

    def family(self, entry: Entry) -> tuple[Entry, ...]:
        return tuple(member for member in self.entries if entry.start <= member.start < entry.end)

    def span_of(self, archive: Note, entry: Entry) -> Span:
        """Where one of its entries stands in the archive note."""
        lines, length = Lines(archive.data), len(self.note.bytes_of(entry).splitlines())
        return lines.start_of(entry.line), lines.start_of(entry.line + length)

    @property
    def id(self) -> str:
        return self.entries[0].id if self.entries else ""

    @property
    def private(self) -> bool:
        return self.label.private

    @property
    def section(self) -> str:
        """The heading that it stood under."""
        return next((name for _, name in self.label.home.headings[-1:]), "")

    @property
    def text(self) -> str:
        return self.entries[0].text if self.entries else ""


def _cause_in(opening: bytes) -> str:
    """It ends the record's heading."""
    found = re.search(r" · (superseded|finished|expired|duplicate|junk|reworded)(?:, see .*)?\r?\n", opening.decode())
    return found[1] if found else ""


def with_a_private_label(archive: Note, record: Archived) -> Splice:
    """The edit of the archive note that marks this record as private."""
    opening = _OPENING.search(archive.data, record.start)
    assert opening
    return Splice(*opening.span(2), _encoded(msgspec.structs.replace(record.label, private=True)))


def _encoded(label: Label) -> bytes:
    # Escaped, so that no heading can close the comment.
    return msgspec.json.encode(label).replace(b">", b"\\u003e").replace(b"<", b"\\u003c")


def format_record(label: Label, source: bytes, cause: str = "") -> bytes:
    """The cause is Markdown, for its heading."""
    data = _encoded(label)
    key = blake2b(data + source, digest_size=4).hexdigest()
    sections = [inert(plain(redact(without_bookkeeping(name)))) for level, name in label.home.headings if level > 1]
    title = " › ".join([wikilink(label.home.path), *sections]) + (f" · {cause}" if cause else "")
    ending = b"" if source.endswith(b"\n") else b"\n"
    opening = f"\n## From {title}\n\n<!-- strata:entry {key} {data.decode()} -->\n\n"
    return opening.encode() + source + ending + f"\n<!-- strata:end {key} -->\n".encode()


def without_empty_records(text: str) -> str:
    return re.sub(r"\n?## From [^\n]*\s*<!-- strata:entry (\w+) [^\n]*\s*<!-- strata:end \1 -->\n?", "", text)


def records_in(note: Note) -> list[Archived]:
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
                records.append(Archived(note.path, opening.start(), end, line, label, source, _cause_in(opening[0])))
    return records


@remembered
def archived(vault: Snapshot) -> list[Archived]:
    return [record for path in vault.paths_of(Role.ARCHIVE) for record in archived_in(vault, path)]


def archived_in(vault: Snapshot, path: str) -> list[Archived]:
    is_an_archive = vault.exists(path) and vault.note(path).value("strata") == ARCHIVE
    return records_in(vault.note(path)) if is_an_archive else []


def archived_today(vault: Snapshot) -> list[Archived]:
    return archived_in(vault, todays_archive(vault))


@remembered
def withdrawn(vault: Snapshot) -> list[Archived]:
    path = withdrawn_path(vault)
    return records_in(vault.note(path)) if vault.exists(path) else []


def record_of(vault: Snapshot, entry: Entry) -> Archived | None:
    """The record that holds an entry of the archive."""
    return _records_by_entry(vault).get(entry) if vault.layout.role(entry.path) is Role.ARCHIVE else None


def todays_archive(vault: Snapshot) -> str:
    return vault.own_path(f"{vault.layout.paths.archive}/{vault.today}.md", ARCHIVE)


def withdrawn_path(vault: Snapshot) -> str:
    return vault.own_path(f"{vault.layout.paths.archive}/{WITHDRAWN}.md", WITHDRAWN)


@remembered
def _records_by_entry(vault: Snapshot) -> dict[Entry, Archived]:
    return {entry: record for record in archived(vault) for entry in record.entries}

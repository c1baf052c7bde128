"""The search index: one row for each entry, brought up to date before every search."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from typing import TypeVar
from zlib import crc32

from strata.language.topics import Topic, topic_of
from strata.markdown.dates import MONTHS, parse_date
from strata.markdown.extent import with_its_code
from strata.markdown.quoting import plain
from strata.markdown.secrets import readable, redact
from strata.memory.facts import field_date
from strata.memory.projects import owner_of
from strata.model.note import Entry, Note
from strata.recall.terms import indexable
from strata.records.archive import archived_in
from strata.vault import cache
from strata.vault.layout import STRATUM_NAMES, Role
from strata.vault.locate import cache_folder
from strata.vault.snapshot import Snapshot

_Result = TypeVar("_Result")

_NOTES_BETWEEN_PROGRESS = 200
_MOST_UNREADABLE_BYTES = 1_000_000

_SCHEMA = """
    CREATE TABLE IF NOT EXISTS vault (fingerprint TEXT);
    CREATE TABLE IF NOT EXISTS notes (path TEXT PRIMARY KEY, stamp TEXT);
    CREATE TABLE IF NOT EXISTS entries (
        number INTEGER PRIMARY KEY, path TEXT, line INT, id TEXT, block_id TEXT, text TEXT, stratum TEXT, day TEXT,
        project TEXT, tags TEXT, status TEXT, has_subject INT, is_private INT, is_decision INT, is_procedure INT,
        vector BLOB
    );
    CREATE INDEX IF NOT EXISTS entries_by_path ON entries (path);
    CREATE INDEX IF NOT EXISTS entries_by_id ON entries (id);
    CREATE INDEX IF NOT EXISTS entries_by_block ON entries (block_id) WHERE block_id != '';
    CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
        text, context, tokenize = 'porter unicode61 remove_diacritics 2'
    )
"""


def with_index(vault: Snapshot, work: Callable[[sqlite3.Connection], _Result]) -> _Result:
    def current_then(database: sqlite3.Connection) -> _Result:
        _bring_up_to_date(vault, database)
        return work(database)

    return cache.using(cache_folder(vault.root) / "search.db", _SCHEMA, current_then)


def _bring_up_to_date(vault: Snapshot, database: sqlite3.Connection) -> None:
    fingerprint = vault.disk.fingerprint
    if fingerprint and database.execute("SELECT 1 FROM vault WHERE fingerprint = ?", [fingerprint]).fetchone():
        return
    database.execute("BEGIN IMMEDIATE")
    stamps, stored = _stamps(vault), dict(database.execute("SELECT * FROM notes"))
    for path in [path for path, stamp in stored.items() if not stamp or stamps.get(path) != stamp]:
        database.execute("DELETE FROM words WHERE rowid IN (SELECT number FROM entries WHERE path = ?)", [path])
        database.execute("DELETE FROM entries WHERE path = ?", [path])
        database.execute("DELETE FROM notes WHERE path = ?", [path])
        del stored[path]
    new = [path for path in stamps if path not in stored]
    for done, path in enumerate(new, 1):
        _add(vault, database, vault.read(path))
        database.execute("INSERT INTO notes VALUES (?, ?)", [path, stamps[path]])
        if done % _NOTES_BETWEEN_PROGRESS == 0 or done == len(new):
            vault.disk.progress(done, len(new))
    database.execute("DELETE FROM vault")
    database.execute("INSERT INTO vault VALUES (?)", [fingerprint])
    database.commit()


def _stamps(vault: Snapshot) -> dict[str, str]:
    """A note is read again when it changes, or when its role or the list of projects does."""
    layout, projects = vault.layout, crc32(repr(vault.projects).encode())
    stamps = {}
    for path, stamp in vault.disk.stamp_keys.items():
        role = layout.role(path)
        if role not in (Role.TARGET_ONLY, Role.SECOND_NAME) and path.lower().endswith(".md"):
            belongs = vault.project_at(path) if role is Role.OTHER else projects
            day = layout.day_of(path) if role is Role.JOURNAL else None
            stamps[path] = f"{stamp} {role} {day} {belongs}" if stamp else ""
    return stamps


def _add(vault: Snapshot, database: sqlite3.Connection, note: Note) -> None:
    role = vault.layout.role(note.path)
    if not note.readable and role in STRATUM_NAMES:
        _add_unreadable(vault, database, note, role)
    for entry, day, project in _entries(vault, note, role):
        status = next((outer.fields["status"] for outer in entry.lineage() if "status" in outer.fields), "active")
        row = (
            note.path,
            entry.line,
            entry.id,
            entry.block_id,
            entry.text,
            STRATUM_NAMES.get(role, "note"),
            str(day),
            project,
            f" {' '.join(entry.tags)} ",
            "archived" if role is Role.ARCHIVE and status == "active" else status,
            "subject" in entry.fields,
            entry.private,
            topic_of(entry) is Topic.DECISION if role in STRATUM_NAMES else entry.has_tag("decision"),
            role is Role.PROCEDURE or entry.has_tag("procedure"),
        )
        _insert(database, row, _with_link_targets(entry.text), _surroundings(note, entry, role, day))


def _add_unreadable(vault: Snapshot, database: sqlite3.Connection, note: Note, role: Role) -> None:
    """One row, which is found by the note's words and only says why they are not shown."""
    words = redact(note.data[:_MOST_UNREADABLE_BYTES].replace(b"\0", b"").decode(errors="ignore"))
    day, project = vault.layout.day_of(note.path) or vault.modified(note.path), vault.project_at(note.path)
    for problem in note.outline.problems:
        text = f"This note has some of those words, and is not read. {problem.message}"
        place = (
            note.path,
            problem.line or 1,
            "",
            "",
            text,
            STRATUM_NAMES[role],
            str(day),
            project.name if project else "",
        )
        _insert(database, (*place, "", "unreadable", False, "private" in words.lower(), False, False), words, "")


def _insert(database: sqlite3.Connection, row: tuple[object, ...], text: str, context: str) -> None:
    number = database.execute(f"INSERT INTO entries VALUES (NULL, {'?, ' * len(row)} NULL)", row).lastrowid
    words = number, indexable(text), indexable(context)
    database.execute("INSERT INTO words (rowid, text, context) VALUES (?, ?, ?)", words)


def _surroundings(note: Note, entry: Entry, role: Role, day: date) -> str:
    """By these, an entry is found for what it stands under, and for when it was written."""
    file_name = note.path.rpartition("/")[2]
    parts = [file_name[: -len(".md")], *(heading.text for heading in entry.headings)]
    parts += [entry.parent.title if entry.parent else "", entry.fields.get("subject", "")]
    if role is Role.JOURNAL:
        parts.append(f"{day.day} {MONTHS[day.month - 1]}")
    if role is not Role.ARCHIVE:
        parts.append(_code_of(note, entry))
    return " ".join(parts)


def _entries(vault: Snapshot, note: Note, role: Role) -> Iterator[tuple[Entry, date, str]]:
    """Each with its date and its project. Of Strata's own notes, only the archive is memory."""
    if note.outline.generated:
        if role is Role.ARCHIVE:
            for record in archived_in(vault, note.path):
                home = vault.project_at(record.label.home.path)
                project = home.name if home else ""
                yield from ((entry, record.label.day, project) for entry in record.entries if entry.text)
        return
    journal_day = vault.layout.day_of(note.path) if role is Role.JOURNAL else None
    note_day = vault.modified(note.path)
    if updated := note.value("updated"):
        with suppress(ValueError):
            note_day = parse_date(updated)
    for entry in note.entries:
        if entry.text:
            tagged = max((tag.day for tag in entry.last_used if tag.day), default=None)
            yield entry, journal_day or field_date(entry, "recorded") or tagged or note_day, owner_of(vault, entry)


def _code_of(note: Note, entry: Entry) -> str:
    """Code is no entry, so a saved command is found through the line that introduces it."""
    family = note.family(entry)
    own_end = family[1].start if len(family) > 1 else with_its_code(note, entry).end
    _, _, code = note.shown[entry.start : own_end].partition(b"```")
    return readable(code)


def _with_link_targets(text: str) -> str:
    """The label of a web link is worth finding, and its address is not; a wikilink's note is."""
    return plain(text.replace("|", " ")) if "](" in text else text

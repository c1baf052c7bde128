"""Strata's own copies of text that was marked private after they were made: what it filed, and what it archived."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from strata.language.key_words import key_words
from strata.links.resolver import resolver_of
from strata.markdown.entries import entry_id
from strata.markdown.extent import end_of_words
from strata.markdown.lines import overlaps
from strata.markdown.placing import deepest_heading
from strata.memory.sources import (
    lines_at,
    lines_behind,
    receipt_of,
    rests_on_a_note_among,
    what_it_retells,
    with_its_forerunners,
    without_marks,
)
from strata.model.home import Home
from strata.model.note import Entry, Note
from strata.records.archive import Archived, archived_in
from strata.records.receipts import receipt_for
from strata.vault.layout import LIVE, Role
from strata.vault.snapshot import Snapshot, remembered

_SOURCES = re.compile(rb"\(sources?: ((?:\[\[[^\[\]]+\]\](?:, )?)+)\)")
_LINKED_NOTE = re.compile(rb"\[\[([^\[\]|#]+)")


def private_copies_in(vault: Snapshot, path: str) -> dict[int, Entry]:
    """By line, the entries of this note that have no mark of their own, and are private as their source or copy is."""
    known = _found_so_far(vault)
    if path not in known:
        # Two notes can name each other as sources, so the answer is nothing while it is worked out.
        known[path] = {}
        known[path] = {entry.line: entry for entry in _private_copies(vault, path)}
    return known[path]


def is_private_record(vault: Snapshot, record: Archived) -> bool:
    """True if it left as private, or if its place, its source or its words are private now."""
    if record.private:
        return True
    home = record.label.home
    if any(rests_on_private_text(vault, entry) or entry.id in _replaced_by_private(vault) for entry in record.entries):
        return True
    if has_a_private_source(vault, home.path, record.source, " ".join(entry.text for entry in record.entries)):
        return True
    if not vault.exists(home.path) or not vault.note(home.path).private:
        return False
    note = vault.note(home.path)
    return is_a_private_place(note, home) or any(
        entry.private and without_marks(entry.text) == record.text for entry in note.entries
    )


def rests_on_private_text(vault: Snapshot, entry: Entry) -> bool:
    """True if a line that it was made of, in whatever words, has been marked since."""
    marked = notes_with_marks(vault)
    if not marked or not rests_on_a_note_among(vault, entry, marked):
        return False
    return any(line.private for line in lines_behind(vault, entry))


def has_a_private_receipt(vault: Snapshot, entry_id: str) -> bool:
    """True if an entry that is gone, and had this id, rested on a line that has been marked since."""
    receipt = receipt_for(vault, entry_id) if notes_with_marks(vault) else None
    chain = with_its_forerunners(vault, receipt) if receipt else []
    return any(line.private for line in lines_at(vault, (source for link in chain for source in link.sources)))


def is_a_private_place(note: Note, home: Home) -> bool:
    """True if an entry that stood there would be private by its place."""
    heading, _ = deepest_heading(note, home.headings)
    if note.is_private or (heading and overlaps(note.private, heading.start, heading.end)):
        return True
    # A mark changes an entry's id, and a neighbour that is private without one is so by its place.
    beside = (entry for entry in note.entries if entry.id in (home.follows, home.precedes) and home.kind is entry.kind)
    parents = (entry for entry in note.entries if entry_id(note.path, without_marks(entry.text)) == home.parent)
    return any(entry.private for entry in parents) or any(
        entry.private and without_marks(entry.text) == entry.text for entry in beside
    )


@remembered
def notes_with_marks(vault: Snapshot) -> dict[str, str]:
    """The digest of each memory note and journal that may hold something private."""
    outlines = vault.outlines
    return {
        path: outlines[path].digest for path in vault.paths_of(*LIVE, Role.JOURNAL) if outlines[path].may_be_private
    }


@remembered
def _found_so_far(vault: Snapshot) -> dict[str, dict[int, Entry]]:
    return {}


@remembered
def _marked_with_a_receipt(vault: Snapshot) -> list[Entry]:
    """The entries that Strata wrote, and that have been marked where they stand."""
    notes = (vault.note(path) for path in notes_with_marks(vault) if vault.layout.role(path).is_live)
    return [entry for note in notes for entry in note.entries if entry.private and receipt_of(vault, entry)]


@remembered
def behind_private_entries(vault: Snapshot) -> list[Entry]:
    """The earlier wordings of what Strata wrote and the owner has marked, and the lines that it retells."""
    # A mark that came from one of its sources says nothing of the others.
    marked = [entry for entry in _marked_with_a_receipt(vault) if not rests_on_private_text(vault, entry)]
    return [old for entry in marked for old in what_it_retells(vault, entry) if not old.private]


@remembered
def _replaced_by_private(vault: Snapshot) -> set[str]:
    return {old.id for old in behind_private_entries(vault) if vault.layout.role(old.path) is Role.ARCHIVE}


def _private_copies(vault: Snapshot, path: str) -> Iterator[Entry]:
    role = vault.layout.role(path)
    if role is Role.ARCHIVE:
        records = (record for record in archived_in(vault, path) if is_private_record(vault, record))
        yield from (entry for record in records if not record.private for entry in record.entries)
    elif role is Role.JOURNAL:
        for copy in private_entries_by_journal(vault).get(path, ()):
            yield from _lines_behind(copy, vault.note(path))
        for line in (line for line in behind_private_entries(vault) if line.path == path):
            yield from vault.note(path).family(line)
    elif role.is_live and vault.exists(path) and (notes_with_marks(vault) or b"(source" in vault.note(path).data):
        note = vault.note(path)
        for entry in (entry for entry in note.entries if not entry.private):
            own_lines = note.data[entry.start : end_of_words(note, entry)] if b"(source" in note.data else b""
            if has_a_private_source(vault, path, own_lines, entry.text) or rests_on_private_text(vault, entry):
                yield from note.family(entry)


def has_a_private_source(vault: Snapshot, path: str, lines: bytes, text: str) -> bool:
    """True if these lines of that note name a `(source: …)` in which what they say is private."""
    for source in _sources_named(vault, path, lines):
        copies = private_copies_in(vault, source)
        if copies or vault.outlines[source].may_be_private:
            note = vault.note(source)
            entries = [
                replace(entry, tags=frozenset({"private"})) if entry.line in copies else entry for entry in note.entries
            ]
            if note.is_private or _retells_private_text(text, entries):
                return True
    return False


def _sources_named(vault: Snapshot, path: str, lines: bytes) -> Iterator[str]:
    """A journal that has moved to another folder is found by its name."""
    for name in (name.decode() for name in _LINKED_NOTE.findall(b"".join(_SOURCES.findall(lines)))):
        if vault.exists(f"{name}.md"):
            yield f"{name}.md"
        elif source := resolver_of(vault).file(name, path) or resolver_of(vault).file(name.rpartition("/")[2], path):
            yield from filter(vault.exists, [source])


@remembered
def private_entries_by_journal(vault: Snapshot) -> dict[str, list[Entry]]:
    """What was filed from each journal, and has been marked where it was filed."""
    found: dict[str, list[Entry]] = {}
    for path in vault.paths_of(*LIVE):
        data = vault.unparsed(path)
        if b"(source" in data and b"private" in data.lower():
            note = vault.note(path)
            for entry in (entry for entry in note.entries if entry.private):
                for source in _sources_named(vault, path, note.data[entry.start : end_of_words(note, entry)]):
                    found.setdefault(source, []).append(entry)
    for line in behind_private_entries(vault):
        found.setdefault(line.path, [])
    return found


def _lines_behind(copy: Entry, journal: Note) -> list[Entry]:
    """The entry that has most of the copy's words, unless the mark came from one that is private itself."""
    words = key_words(without_marks(copy.text))
    source = max(journal.entries, key=lambda entry: len(words & key_words(entry.text)), default=None)
    if not source or source.private or 3 * len(words & key_words(source.text)) < len(words):
        return []
    return list(journal.family(source))


def _retells_private_text(text: str, entries: Sequence[Entry]) -> bool:
    """True if it shares a good part of its words with a private entry, and no public one accounts for them."""
    words = key_words(text)
    shared = {entry: words & key_words(without_marks(entry.text)) for entry in entries}
    # A retelling is put together from a passage, its headings and its list, or is in a model's words.
    public = [own for entry, own in shared.items() if not entry.private and 2 * len(own) >= len(key_words(entry.text))]
    accounted_for = frozenset[str]().union(*public)
    most_in_public = max((len(own) for entry, own in shared.items() if not entry.private), default=0)
    return any(
        len(own) > most_in_public or (own - accounted_for and 2 * len(own) > len(key_words(without_marks(entry.text))))
        for entry, own in shared.items()
        if entry.private
    )

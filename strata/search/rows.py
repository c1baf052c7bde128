"""A note as rows of the search index."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import cache, lru_cache
from typing import NamedTuple

from strata.language.key_words import key_words
from strata.language.signals import Signal
from strata.language.topics import Topic, topic_of
from strata.language.words import phrase_key
from strata.links.resolver import bare_name
from strata.markdown.asides import properties_of, words_of_code
from strata.markdown.dates import MONTHS, parse_date
from strata.markdown.entries import read_note
from strata.markdown.extent import with_its_code
from strata.markdown.lead_ins import introduced_items
from strata.markdown.lines import has_a_fence
from strata.markdown.pictures import without_picture_data
from strata.markdown.quoting import one_line, plain
from strata.markdown.secrets import readable, redact
from strata.memory.facts import field_date
from strata.memory.projects import owner_of
from strata.model.note import Entry, Heading, Note, name_of_note
from strata.records.archive import archived_in
from strata.search.terms import indexable
from strata.vault.layout import IS_A_COPY, STRATUM_NAMES, Role
from strata.vault.shipped import shipped
from strata.vault.snapshot import Snapshot

_NAMES_NO_NOTE = Signal("everyday_title"), Signal("generic_heading"), Signal("field_label")
_SHORTEST_NAME = 3
"""In bytes."""
_LONGEST_CODE = 500
_LONGEST_LEAD_IN = 80
_MOST_UNREADABLE_BYTES = 1_000_000
_WEB_ADDRESS_OF_A_LINK = re.compile(r"\]\([^()\s]*+(?:\([^()\s]*+\)[^()\s]*+)?\)")


class Row(NamedTuple):
    """The index's columns, in order, and last the terms of the entry and of what it stands under.

    A flag is 0 or 1, since `sqlite3` stores a bool far more slowly.
    """

    path: str
    line: int
    text: str
    stratum: str
    day: str
    project: str
    status: str
    is_private: int
    id: str = ""
    """Only an entry has one."""
    block_id: str = ""
    tags: str = ""
    section: int = 0
    """The line of its heading."""
    trail: str = ""
    """What it stands under, which tells what a few words are about."""
    code: str = ""
    lead_in: int = 0
    """The line that introduces it."""
    replaces: str = ""
    size: int = 0
    has_subject: int = 0
    is_decision: int = 0
    is_procedure: int = 0
    is_of_a_conversation: int = 0
    terms: str = ""
    context: str = ""


def indexed(vault: Snapshot, path: str) -> tuple[list[str], str, list[Row]]:
    """The note's names, those that it links to, each between two line ends, and its rows."""
    note = vault.read(path, with_asides=True)
    links = note.outline.links if vault.is_authored(path, note.outline) else ()
    linked = {bare_name(link.target) for link in links if not link.commented}
    return _names_of(vault, note), "".join(f"\n{name}\n" for name in linked), _rows_of(vault, note)


def _rows_of(vault: Snapshot, note: Note) -> list[Row]:
    """The note's rows. Of the notes that Strata generates, only the archive is memory and has any."""
    path, role = note.path, vault.layout.role(note.path)
    if not note.readable:
        return list(_unreadable(vault, note, role)) if role in STRATUM_NAMES else []
    if note.outline.generated:
        return list(_archived(vault, note)) if role is Role.ARCHIVE else []
    journal_day = vault.layout.day_of(path) if role is Role.JOURNAL else None
    reader = _Reader(note, role, journal_day or _day_of(vault, note))
    entries = sorted([*properties_of(note), *note.entries, *note.asides], key=lambda entry: entry.start)
    indexed = (entry for entry in entries if entry.text and entry.text not in _instructions(path))
    return [reader.row(entry, journal_day or _own_day(entry), owner_of(vault, entry)) for entry in indexed]


def _names_of(vault: Snapshot, note: Note) -> list[str]:
    """Its file's name, its title and its aliases, each as a `phrase_key`, less those that anything could be called."""
    role = vault.layout.role(note.path)
    if role not in (Role.TOPIC, Role.PROCEDURE, Role.OTHER) or IS_A_COPY.search(note.path):
        return []
    titles = [heading.text for heading in note.headings[:1] if heading.level == 1 and not note.private]
    typed = dict.fromkeys([name_of_note(note.path), note.value("title"), *titles, *note.outline.aliases])
    names = dict.fromkeys(redact("\n".join(plain(one_line(name)) for name in typed if name)).split("\n"))
    telling = (
        name
        for name in names
        if len(name.encode()) >= _SHORTEST_NAME and not any(signal.match(name) for signal in _NAMES_NO_NOTE)
    )
    return list(
        dict.fromkeys(phrase_key(name) for name in telling if any(not word.isdigit() for word in key_words(name)))
    )


def _instructions(path: str) -> frozenset[str]:
    """The texts of the template's instructions for agents, whose made-up examples are no facts."""
    return _shipped_entries(path) if path == "AGENTS.md" else frozenset()


@cache
def _shipped_entries(path: str) -> frozenset[str]:
    return frozenset(entry.text for entry in read_note(path, (shipped("vault-template") / path).read_bytes()).entries)


def _archived(vault: Snapshot, note: Note) -> Iterator[Row]:
    reader = _Reader(note, Role.ARCHIVE, vault.today)
    for record in archived_in(vault, note.path):
        home = vault.project_at(record.label.home.path)
        project = home.name if home else ""
        yield from (reader.row(entry, record.label.day, project) for entry in record.entries if entry.text)


def _unreadable(vault: Snapshot, note: Note, role: Role) -> Iterator[Row]:
    """Rows for a note that cannot be read. They are found by its words, and only say why those are not shown."""
    words = redact(note.data[:_MOST_UNREADABLE_BYTES].replace(b"\0", b"").decode(errors="ignore"))
    day, project = vault.layout.day_of(note.path) or vault.modified(note.path), vault.project_at(note.path)
    for problem in note.outline.problems:
        yield Row(
            path=note.path,
            line=problem.line or 1,
            text=f"This note has some of those words, and is not read. {problem.message}",
            stratum=STRATUM_NAMES[role],
            day=str(day),
            project=project.name if project else "",
            status="unreadable",
            is_private="private" in words.lower(),
            terms=indexable(words),
        )


class _Reader:
    def __init__(self, note: Note, role: Role, day: date) -> None:
        self._note = note
        self._role = role
        self._day = str(day)
        self._is_of_conversations = int(note.is_of_conversations)
        self._lead_ins = dict(introduced_items(note))
        self._has_code = role is not Role.ARCHIVE and has_a_fence(note.shown)
        name = name_of_note(note.path)
        self._name = "" if role is Role.JOURNAL else name
        others = " ".join([note.value("title"), *note.outline.aliases])
        day_in_words = f"{day.day} {MONTHS[day.month - 1]}" if role is Role.JOURNAL else ""
        self._names = indexable(f"{name} {day_in_words} {others.strip() and redact(others)}")

    def row(self, entry: Entry, own_day: date | None, project: str) -> Row:
        role, text = self._role, without_picture_data(entry.text)
        is_memory, terms = role in STRATUM_NAMES, _terms_of(text)
        lead_in = entry.parent or self._lead_ins.get(entry)
        introduction = without_picture_data(lead_in.text)[:_LONGEST_LEAD_IN] if lead_in else ""
        code = self._code_of(entry)
        status = next((outer.fields["status"] for outer in entry.lineage() if "status" in outer.fields), "active")
        return Row(
            path=self._note.path,
            line=entry.line,
            text=text,
            stratum=STRATUM_NAMES.get(role, "note"),
            day=str(own_day) if own_day else self._day,
            project=project,
            status="archived" if role is Role.ARCHIVE and status == "active" else status,
            is_private=int(entry.private),
            id=entry.id,
            block_id=entry.block_id,
            tags=f" {' '.join(entry.tags)} ",
            section=entry.headings[-1].line if entry.headings else 0,
            trail=" › ".join(filter(None, [entry.section or self._name, introduction.strip("*:： ")])),
            code=code[:_LONGEST_CODE],
            lead_in=lead_in.line if lead_in else 0,
            replaces=entry.fields.get("replaces", "") if role.is_live else "",
            size=terms.count(" ") + 1,
            has_subject=int("subject" in entry.fields),
            is_decision=int(topic_of(entry) is Topic.DECISION if is_memory else entry.has_tag("decision")),
            is_procedure=int(role is Role.PROCEDURE or entry.has_tag("procedure")),
            is_of_a_conversation=self._is_of_conversations,
            terms=terms,
            context=self._context(entry, introduction, code),
        )

    def _context(self, entry: Entry, introduction: str, code: str) -> str:
        """The terms by which an entry is found for what it stands under, for when it was written, and for its code."""
        others = [introduction, entry.fields.get("subject", ""), code]
        return " ".join([self._names, _terms_of_headings(entry.headings), *map(indexable, filter(None, others))])

    def _code_of(self, entry: Entry) -> str:
        if not self._has_code or not entry.id:
            return ""
        family = self._note.family(entry)
        own_end = family[1].start if len(family) > 1 else with_its_code(self._note, entry).end
        code = re.search(rb"(?s)(?:```|~~~).*", self._note.shown[entry.start : own_end])
        return words_of_code(without_picture_data(readable(code[0]))) if code else ""


@lru_cache(maxsize=1_000)
def _terms_of(markdown: str) -> str:
    """The text's terms. The label of a web link is worth finding, and its address is not."""
    return indexable(_WEB_ADDRESS_OF_A_LINK.sub(" ", markdown) if "](" in markdown else markdown)


@lru_cache(maxsize=1)
def _terms_of_headings(headings: tuple[Heading, ...]) -> str:
    return " ".join(_terms_of(heading.text) for heading in headings)


def _day_of(vault: Snapshot, note: Note) -> date:
    if updated := note.value("updated") or note.value("modified"):
        with suppress(ValueError):
            return parse_date(updated)
    return vault.modified(note.path)


def _own_day(entry: Entry) -> date | None:
    if not entry.fields and not entry.last_used:
        return None
    return field_date(entry, "recorded") or max((tag.day for tag in entry.last_used if tag.day), default=None)

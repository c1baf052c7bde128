"""Know-how that is about to be lost. These are information, never warnings."""

from collections.abc import Iterator
from datetime import date
from itertools import groupby
from typing import NamedTuple

from strata.language.compare import are_one_fact
from strata.language.key_words import WordIndex, key_words
from strata.language.signals import Signal
from strata.markdown.quoting import excerpt, plain
from strata.memory.visibility import GENERATED_NOTE, View, words_of
from strata.model.finding import Code, Finding, Severity
from strata.model.note import Entry, Form, Note
from strata.model.statement import Statement
from strata.statements.know_how import HOW_TO, fields_in
from strata.statements.store import entry_at, journal_statements
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_IN_PROGRESS = Signal("in_progress")
_FAILURE_DETAIL = Signal("failure_detail")

_FEWEST_KEY_WORDS = 3
_SHARE_IN_A_PROCEDURE = 0.6
"""A how-to is written down if one procedure has this much of its key words."""


class _Mention(NamedTuple):
    path: str
    line: int
    text: str
    day: date


_Work = dict[str, _Mention]
"""A What, with the How and the Outcome that follow it."""


def work_without_a_how(vault: Snapshot) -> Iterator[Finding]:
    """What was done can be seen later. How it was done is gone unless it is written down that week."""
    for day, note in _journals_with_a_field(vault, vault.settings.journal_check_days, "what"):
        for work in _work_in(note, day):
            what, has_a_how = work["what"], "how" in work and work["how"].text
            if what.text and not has_a_how and _is_finished(work) and _is_shown(vault, what):
                message = f"“{excerpt(what.text, 60)}” has a What and no How. Add the steps while they are fresh."
                yield _information(Code.HOW_MISSING, what, message)


def how_tos_without_a_procedure(vault: Snapshot) -> Iterator[Finding]:
    """What had to be worked out twice will be needed a third time."""
    procedures = [_all_words(note) for note in vault.notes(Role.PROCEDURE) if note.readable]
    for group in _grouped(_how_tos(vault)):
        last, days = group[-1], len({mention.day for mention in group})
        words = key_words(last.text)
        is_written_down = any(len(words & procedure) >= _SHARE_IN_A_PROCEDURE * len(words) for procedure in procedures)
        if days > 1 and not is_written_down and _is_shown(vault, last):
            folder = vault.layout.paths.procedures
            message = f"“{excerpt(last.text, 80)}” was worked out on {days} days. Write it down in {folder}."
            yield _information(Code.PROCEDURE_MISSING, last, message)


def repeated_failures(vault: Snapshot) -> Iterator[Finding]:
    """A failure that comes back was recorded, and not learned from."""
    failures = [
        _Mention(entry.path, entry.line, entry.text, vault.today)
        for entry in View(vault, GENERATED_NOTE).entries(Role.FEEDBACK)
        if not entry.quoted and not entry.parent and not _FAILURE_DETAIL.match(entry.text)
    ]
    for group in _grouped(failures):
        if len(group) > 1:
            failure = excerpt(group[-1].text, 80)
            message = f"“{failure}” has happened {len(group)} times. Make it an anchor, or fix the procedure."
            yield _information(Code.FAILURE_REPEATED, group[-1], message)


def _is_shown(vault: Snapshot, mention: _Mention) -> bool:
    entry = entry_at(vault, mention.path, mention.line)
    return bool(entry and View(vault, GENERATED_NOTE).shows(entry))


def _information(code: Code, mention: _Mention, message: str) -> Finding:
    return Finding(code, mention.path, message, mention.line, excerpt(mention.text, 60), Severity.INFO)


def _is_finished(work: _Work) -> bool:
    texts = [work[name].text for name in ("what", "outcome") if name in work]
    return all(texts) and not _IN_PROGRESS.search(" ".join(texts))


def _how_tos(vault: Snapshot) -> list[_Mention]:
    """Oldest first."""
    days = vault.settings.recent_days
    lines = (statement for statement in _recent(vault, days) if HOW_TO in statement.know_how)
    told = [_Mention(line.path, line.line, plain(line.text), line.order[0]) for line in lines]
    works = (work for day, note in _journals_with_a_field(vault, days, "how") for work in _work_in(note, day))
    return sorted([*told, *(work["how"] for work in works if "how" in work)], key=lambda mention: mention.day)


def _all_words(note: Note) -> frozenset[str]:
    return key_words(note.path).union(*map(key_words, note.data.decode().splitlines()))


def _grouped(every: list[_Mention]) -> list[list[_Mention]]:
    """In groups that each say one thing."""
    groups: list[list[_Mention]] = []
    index: WordIndex[list[_Mention]] = WordIndex()
    for mention in every:
        if len(words := key_words(mention.text)) < _FEWEST_KEY_WORDS:
            continue
        if group := next((group for group in index.near(words) if are_one_fact(group[0].text, mention.text)), None):
            group.append(mention)
        else:
            groups.append([mention])
            index.add(words, groups[-1])
    return groups


def _work_in(note: Note, day: date) -> list[_Work]:
    works: list[_Work] = []
    for entry, name, text in _fields_in(note):
        if name == "what":
            works.append({})
        if works:
            works[-1].setdefault(name, _Mention(entry.path, entry.line, text or _steps_under(note, entry), day))
    return works


def _fields_in(note: Note) -> Iterator[tuple[Entry, str, str]]:
    """Each What, How and Outcome, with its name and its text."""
    for _, section in groupby(note.entries, lambda entry: entry.headings):
        for position, entry in enumerate(section):
            yield from ((entry, name, text) for name, text in fields_in(entry, with_its_heading=not position))


def _recent(vault: Snapshot, days: int) -> list[Statement]:
    """The know-how in the journals of today and so many days before, oldest first."""
    every = (statement for statement in journal_statements(vault) if statement.know_how)
    return [statement for statement in every if (vault.today - statement.order[0]).days <= days]


def _journals_with_a_field(vault: Snapshot, days: int, name: str) -> Iterator[tuple[date, Note]]:
    """Those that have a What, or a How. The others need not be parsed."""
    found = {statement.path: statement.order[0] for statement in _recent(vault, days) if name in statement.know_how}
    return ((day, vault.note(path)) for path, day in found.items())


def _steps_under(note: Note, entry: Entry) -> str:
    if entry.kind is not Form.ITEM:
        return ""
    steps = (child for child in note.family(entry)[1:20] if child.parent is entry)
    return " ".join(map(words_of, steps))

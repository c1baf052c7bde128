"""Know-how that is about to be lost. These are information, never warnings."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from strata.language.compare import are_one_fact
from strata.language.key_words import WordIndex, key_words
from strata.language.signals import Signal
from strata.markdown.quoting import excerpt, plain
from strata.memory.visibility import GENERATED_NOTE, View, words_of
from strata.model.finding import Code, Finding, Severity
from strata.model.note import Entry, Kind, Note
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_FIELDS = {"what": Signal("what_field"), "how": Signal("how_field"), "outcome": Signal("outcome_field")}
_BEFORE_A_BOLD_FIELD = re.compile(r"(?i)(?=\*\*(?:what|how|outcome|result)\b)")
_IN_PROGRESS = Signal("in_progress")
_FAILURE_DETAIL = Signal("failure_detail")
_HOW_TO = Signal("how_to")

_FEWEST_KEY_WORDS = 3
_SHARE_IN_A_PROCEDURE = 0.6
"""A how-to is written down if one procedure has this much of its key words."""


class _Mention(NamedTuple):
    entry: Entry
    text: str
    day: date


_Work = dict[str, _Mention]
"""A What, with the How and the Outcome that follow it."""


def work_without_a_how(vault: Snapshot) -> Iterator[Finding]:
    """What was done can be seen later. How it was done is gone unless it is written down that week."""
    view = View(vault, GENERATED_NOTE)
    for day, note in vault.recent_journals(vault.settings.journal_check_days):
        for work in _work_in(note, day):
            what, has_a_how = work["what"], "how" in work and work["how"].text
            if what.text and not has_a_how and _is_finished(work) and view.shows(what.entry):
                message = f"“{excerpt(what.text, 60)}” has a What and no How. Add the steps while they are fresh."
                yield _information(Code.HOW_MISSING, what, message)


def how_tos_without_a_procedure(vault: Snapshot) -> Iterator[Finding]:
    """What had to be worked out twice will be needed a third time."""
    procedures = [_all_words(note) for note in vault.notes(Role.PROCEDURE) if note.readable]
    for group in _grouped(list(_how_tos(vault))):
        last, days = group[-1], len({mention.day for mention in group})
        words = key_words(last.text)
        is_written_down = any(len(words & procedure) >= _SHARE_IN_A_PROCEDURE * len(words) for procedure in procedures)
        if days > 1 and not is_written_down and View(vault, GENERATED_NOTE).shows(last.entry):
            folder = vault.layout.paths.procedures
            message = f"“{excerpt(last.text, 80)}” was worked out on {days} days. Write it down in {folder}."
            yield _information(Code.PROCEDURE_MISSING, last, message)


def repeated_failures(vault: Snapshot) -> Iterator[Finding]:
    """A failure that comes back was recorded, and not learned from."""
    failures = [
        _Mention(entry, entry.text, vault.today)
        for entry in View(vault, GENERATED_NOTE).entries(Role.FEEDBACK)
        if not entry.quoted and not entry.parent and not _FAILURE_DETAIL.match(entry.text)
    ]
    for group in _grouped(failures):
        if len(group) > 1:
            failure = excerpt(group[-1].text, 80)
            message = f"“{failure}” has happened {len(group)} times. Make it an anchor, or fix the procedure."
            yield _information(Code.FAILURE_REPEATED, group[-1], message)


def _information(code: Code, mention: _Mention, message: str) -> Finding:
    return Finding(code, mention.entry.path, message, mention.entry.line, excerpt(mention.text, 60), Severity.INFO)


def _is_finished(work: _Work) -> bool:
    texts = [work[name].text for name in ("what", "outcome") if name in work]
    return all(texts) and not _IN_PROGRESS.search(" ".join(texts))


def _how_tos(vault: Snapshot) -> Iterator[_Mention]:
    for day, note in vault.recent_journals(vault.settings.recent_days):
        for entry in note.entries:
            if _HOW_TO.match(plain(entry.text[:200])):
                yield _Mention(entry, plain(entry.text), day)
        yield from (work["how"] for work in _work_in(note, day) if "how" in work)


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
            works[-1].setdefault(name, _Mention(entry, text or _steps_under(note, entry), day))
    return works


def _fields_in(note: Note) -> Iterator[tuple[Entry, str, str]]:
    """Each What, How and Outcome with its name and text, be it an item, a line of a paragraph or a heading."""
    heading_line = 0
    for entry in note.entries:
        parts = [plain(part) for part in _BEFORE_A_BOLD_FIELD.split(entry.text) if part]
        if entry.headings and entry.headings[-1].line != heading_line:
            heading_line = entry.headings[-1].line
            parts.append(f"{plain(entry.headings[-1].text)}: {plain(entry.text)}")
        for part in parts:
            for name, signal in _FIELDS.items():
                if label := signal.match(part):
                    yield entry, name, part[label.end() :]


def _steps_under(note: Note, entry: Entry) -> str:
    if entry.kind is not Kind.ITEM:
        return ""
    steps = (child for child in note.family(entry)[1:20] if child.parent is entry)
    return " ".join(map(words_of, steps))

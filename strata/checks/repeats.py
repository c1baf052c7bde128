"""Checks for what a memory says twice: the same statement in two places, or two values for one thing."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby

from strata.language.compare import Comparison, compare
from strata.language.key_words import key_words
from strata.language.noise import shape
from strata.language.signals import Signal
from strata.language.words import phrase_key
from strata.links.resolver import notes_linked_from
from strata.markdown.dates import dates_in
from strata.markdown.quoting import plain
from strata.memory.pointer import is_a_pointer
from strata.memory.sources import lines_behind
from strata.memory.visibility import CURRENT, GENERATED_NOTE, View, name_of
from strata.model.finding import Code, Finding, Severity
from strata.model.note import Entry, Form, Note
from strata.model.wording import listed
from strata.timeline.restatements import are_two_values
from strata.vault.layout import LIVE, STRATA, Role
from strata.vault.snapshot import Snapshot, remembered

_MOST_GROUPS_COMPARED = 10

_FIELD_LABEL = Signal("field_label")
_TITLED_VALUE = re.compile(r"(?:[:：]\s*(?:\*\*|__)|(?:\*\*|__)\s*[:：=])\s*(\S.*)")


def duplicates(vault: Snapshot) -> Iterator[Finding]:
    """Reports statements that are kept twice, since one day only one copy will be updated."""
    for alike in _groups_by_key(vault, _duplicate_key):
        for group in _same_statements(alike):
            if len(copies := _uncited(vault, group)) > 1:
                first, *others = copies
                message = f"“{name_of(first)}” also stands at {_places(others)}. Keep one."
                yield Finding(Code.ENTRY_DUPLICATE, first.path, message, first.line, name_of(first), Severity.INFO)


def conflicts(vault: Snapshot) -> Iterator[Finding]:
    """Reports two values for one thing, of which an agent would pick either. A person must say which is right."""
    for group in [*_with_one_title(vault), *_with_one_subject(vault)]:
        fullest = max(group, key=lambda entry: len(_value(entry)))
        if any(are_two_values(_value(entry), _value(fullest)) for entry in group if entry is not fullest):
            first, *others = group
            subject = first.fields.get("subject") if View(vault, GENERATED_NOTE).shows(first) else ""
            name = subject or name_of(first)
            message = f"“{name}” has another value at {_places(others)}. Keep the one that is right."
            yield Finding(Code.FACT_CONFLICT, first.path, message, first.line, name)


def _duplicate_key(entry: Entry) -> object:
    """A key that duplicates share. None for a short line or a detail, which mean something else in each place."""
    fewest_words = 2 if _titled_value(entry) else 4
    if entry.parent_item or _is_a_field(entry) or _is_only_a_date(entry) or len(key_words(entry.text)) < fewest_words:
        return None
    # Under a dated heading, a line tells of that day.
    dated = (heading.text for heading in reversed(entry.headings) if dates_in(heading.text) or "ADR" in heading.text)
    return next(dated, ""), key_words(_with_units_apart(entry.text)), tuple(dates_in(entry.text))


def _is_only_a_date(entry: Entry) -> bool:
    """True for a field such as `Datum: 2026-03-20`, which dates the record that it stands in."""
    value = _titled_value(entry)
    return bool(dates_in(value)) and not shape(value)


def _with_units_apart(text: str) -> str:
    return re.sub(r"(?<=\d)(?=[A-Za-z])", " ", text)


def _same_statements(entries: list[Entry]) -> list[list[Entry]]:
    groups: list[list[Entry]] = []
    for entry in entries:
        latest = groups[-_MOST_GROUPS_COMPARED:]
        if group := next((group for group in latest if compare(group[0].text, entry.text) is Comparison.SAME), None):
            group.append(entry)
        else:
            groups.append([entry])
    return groups


def _uncited(vault: Snapshot, group: list[Entry]) -> list[Entry]:
    """The group, less the entries in notes that another of them links to or rests on: a source is no duplicate."""
    cited = {path for entry in group for path in notes_linked_from(vault, entry) if path != entry.path}
    cited |= {line.path for entry in group for line in lines_behind(vault, entry) if line.path != entry.path}
    return [entry for entry in group if entry.path not in cited]


def _with_one_title(vault: Snapshot) -> Iterator[list[Entry]]:
    form_fields = {note.path: _titles_that_recur(note) for note in vault.notes(*STRATA)}

    def title_in_its_place(entry: Entry) -> object:
        is_a_form_field = _is_a_field(entry) or _title(entry) in form_fields[entry.path]
        if not _titled_value(entry) or is_a_form_field or "subject" in entry.fields:
            return None
        return phrase_key(entry.parent_item.text) if entry.parent_item else "", _title(entry)

    return _groups_by_key(vault, title_in_its_place)


def _with_one_subject(vault: Snapshot) -> list[list[Entry]]:
    view, by_subject = View(vault, CURRENT), dict[str, list[Entry]]()
    for entry in vault.entries(*LIVE):
        if entry.fields.get("subject") and view.shows(entry):
            by_subject.setdefault(entry.fields["subject"], []).append(entry)
    return list(by_subject.values())


def _titles_that_recur(note: Note) -> set[str]:
    """The titles that stand under several headings or in several lists, as the fields of a form do."""
    places_of_titles: set[tuple[str, int]] = set()
    outermost = (entry for entry in note.entries if entry.is_outermost)
    for place, (_, entries) in enumerate(groupby(outermost, lambda entry: (entry.headings, _list_key(note, entry)))):
        members = (member for entry in entries for member in note.family(entry))
        places_of_titles |= {(_title(member), place) for member in members if member.title}
    return {title for title, count in Counter(title for title, _ in places_of_titles).items() if count > 1}


def _list_key(note: Note, entry: Entry) -> object:
    """A key that the entries of one list share. Paragraphs that are fields make a list too."""
    if entry.kind is Form.ITEM:
        return note.bytes_of(entry).lstrip()[:1].isdigit()
    return entry.kind, bool(_titled_value(entry))


def _title(entry: Entry) -> str:
    return phrase_key(plain(entry.title))


def _value(entry: Entry) -> str:
    return _titled_value(entry) or entry.text


def _groups_by_key(vault: Snapshot, key_of: Callable[[Entry], object]) -> Iterator[list[Entry]]:
    """Groups of two or more entries with one key, all in L1 or all in one project. Two projects may differ."""
    by_key: dict[object, list[Entry]] = {}
    for entry in _comparable_entries(vault):
        if key := key_of(entry):
            by_key.setdefault(key, []).append(entry)
    for entries in (entries for entries in by_key.values() if len(entries) > 1):
        is_in_memory = vault.layout.role(entries[0].path) is Role.MEMORY
        by_project: dict[object, list[Entry]] = {}
        for entry in entries:
            by_project.setdefault(None if is_in_memory else vault.project_at(entry.path), []).append(entry)
        yield from (group for group in by_project.values() if len(group) > 1)


def _titled_value(entry: Entry) -> str:
    """The text that follows `**Title**:`, or nothing."""
    match = _TITLED_VALUE.search(entry.text, 0, len(entry.title) + 2_000) if entry.title else None
    return match[1] if match and match.start() <= len(entry.title) + 12 else ""


def _is_a_field(entry: Entry) -> bool:
    """True if its title, such as `Status` or `Decision`, names no thing."""
    return bool(entry.title and _FIELD_LABEL.match(plain(entry.title)))


def _places(entries: list[Entry]) -> str:
    return listed([f"{entry.path}:{entry.line}" for entry in entries], 3)


@remembered
def _comparable_entries(vault: Snapshot) -> list[Entry]:
    entries = View(vault, CURRENT).entries(*STRATA)
    return [entry for entry in entries if not (entry.task or entry.quoted or is_a_pointer(entry.text))]

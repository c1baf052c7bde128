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
from strata.memory.visibility import CURRENT, GENERATED_NOTE, View, name_of
from strata.model.finding import Code, Finding, Severity
from strata.model.note import Entry, Form, Note
from strata.model.wording import listed
from strata.timeline.endings import are_two_values
from strata.vault.layout import LIVE, STRATA, Role
from strata.vault.snapshot import Snapshot, remembered

_MOST_COMPARED = 10

_FIELD_LABEL = Signal("field_label")
_TITLED_VALUE = re.compile(r"(?:[:：]\s*(?:\*\*|__)|(?:\*\*|__)\s*[:：=])\s*(\S.*)")


def duplicates(vault: Snapshot) -> Iterator[Finding]:
    """A statement kept twice will one day be updated once."""
    for alike in seen_together(vault, _likeness):
        for group in _same_statements(alike):
            if len(copies := _uncited(vault, group)) > 1:
                first, *others = copies
                message = f"“{name_of(first)}” also stands at {places(others)}. Keep one."
                yield Finding(Code.ENTRY_DUPLICATE, first.path, message, first.line, name_of(first), Severity.INFO)


def _likeness(entry: Entry) -> object:
    """Nothing for a short line or a detail of another entry, which mean something else in each place."""
    fewest_words = 2 if titled_value(entry) else 4
    if entry.parent_item or is_a_field(entry) or _is_only_a_date(entry) or len(key_words(entry.text)) < fewest_words:
        return None
    # Under a dated heading, a line tells of that day.
    dated = (heading.text for heading in reversed(entry.headings) if dates_in(heading.text) or "ADR" in heading.text)
    return next(dated, ""), key_words(_with_units_apart(entry.text)), tuple(dates_in(entry.text))


def _is_only_a_date(entry: Entry) -> bool:
    """True for a field such as `Datum: 2026-03-20`, which dates the record that it stands in."""
    value = titled_value(entry)
    return bool(dates_in(value)) and not shape(value)


def _with_units_apart(text: str) -> str:
    return re.sub(r"(?<=\d)(?=[A-Za-z])", " ", text)


def _same_statements(entries: list[Entry]) -> list[list[Entry]]:
    groups: list[list[Entry]] = []
    for entry in entries:
        group = next(
            (group for group in groups[-_MOST_COMPARED:] if compare(group[0].text, entry.text) is Comparison.SAME), None
        )
        if group:
            group.append(entry)
        else:
            groups.append([entry])
    return groups


def _uncited(vault: Snapshot, group: list[Entry]) -> list[Entry]:
    """An entry that links to its source is no duplicate of it."""
    cited = {path for entry in group for path in notes_linked_from(vault, entry) if path != entry.path}
    return [entry for entry in group if entry.path not in cited]


def conflicts(vault: Snapshot) -> Iterator[Finding]:
    """Given two values for one thing, an agent picks either. Which is right is for a person to say."""
    for group in [*_with_one_title(vault), *_with_one_subject(vault)]:
        fullest = max(group, key=lambda entry: len(_value(entry)))
        if any(are_two_values(_value(entry), _value(fullest)) for entry in group if entry is not fullest):
            first, *others = group
            subject = first.fields.get("subject") if View(vault, GENERATED_NOTE).shows(first) else ""
            name = subject or name_of(first)
            message = f"“{name}” has another value at {places(others)}. Keep the one that is right."
            yield Finding(Code.FACT_CONFLICT, first.path, message, first.line, name)


def _with_one_title(vault: Snapshot) -> Iterator[list[Entry]]:
    form_fields = {note.path: _titles_that_recur(note) for note in vault.notes(*STRATA)}

    def title_in_its_place(entry: Entry) -> object:
        is_a_form_field = is_a_field(entry) or _title(entry) in form_fields[entry.path]
        if not titled_value(entry) or is_a_form_field or "subject" in entry.fields:
            return None
        return phrase_key(entry.parent_item.text) if entry.parent_item else "", _title(entry)

    return seen_together(vault, title_in_its_place)


def _with_one_subject(vault: Snapshot) -> list[list[Entry]]:
    view, by_subject = View(vault, CURRENT), dict[str, list[Entry]]()
    for entry in vault.entries(*LIVE):
        if entry.fields.get("subject") and view.shows(entry):
            by_subject.setdefault(entry.fields["subject"], []).append(entry)
    return list(by_subject.values())


def _titles_that_recur(note: Note) -> set[str]:
    """Under several headings, or in several lists, as the fields of a form do."""
    places_of_titles: set[tuple[str, int]] = set()
    outermost = (entry for entry in note.entries if entry.is_outermost)
    for place, (_, entries) in enumerate(groupby(outermost, lambda entry: (entry.headings, _form(note, entry)))):
        members = (member for entry in entries for member in note.family(entry))
        places_of_titles |= {(_title(member), place) for member in members if member.title}
    return {title for title, count in Counter(title for title, _ in places_of_titles).items() if count > 1}


def _form(note: Note, entry: Entry) -> object:
    """What the entries of one list share. Paragraphs that are fields make a list too."""
    if entry.kind is Form.ITEM:
        return note.bytes_of(entry).lstrip()[:1].isdigit()
    return entry.kind, bool(titled_value(entry))


def _title(entry: Entry) -> str:
    return phrase_key(plain(entry.title))


def _value(entry: Entry) -> str:
    return titled_value(entry) or entry.text


def seen_together(vault: Snapshot, key_of: Callable[[Entry], object]) -> Iterator[list[Entry]]:
    """Entries with one key, in L1 and one project. Two projects may differ."""
    by_key: dict[object, list[Entry]] = {}
    for entry in _statements(vault):
        if key := key_of(entry):
            by_key.setdefault(key, []).append(entry)
    for entries in (entries for entries in by_key.values() if len(entries) > 1):
        is_in_memory = vault.layout.role(entries[0].path) is Role.MEMORY
        by_project: dict[object, list[Entry]] = {}
        for entry in entries:
            by_project.setdefault(None if is_in_memory else vault.project_at(entry.path), []).append(entry)
        yield from (group for group in by_project.values() if len(group) > 1)


def titled_value(entry: Entry) -> str:
    """What follows `**Title**:`."""
    found = _TITLED_VALUE.search(entry.text, 0, len(entry.title) + 2_000) if entry.title else None
    return found[1] if found and found.start() <= len(entry.title) + 12 else ""


def is_a_field(entry: Entry) -> bool:
    """A title such as `Status` or `Decision` names no thing."""
    return bool(entry.title and _FIELD_LABEL.match(plain(entry.title)))


def places(entries: list[Entry]) -> str:
    return listed([f"{entry.path}:{entry.line}" for entry in entries], 3)


@remembered
def _statements(vault: Snapshot) -> list[Entry]:
    entries = View(vault, CURRENT).entries(*STRATA)
    return [entry for entry in entries if not (entry.task or entry.quoted or is_a_pointer(entry.text))]

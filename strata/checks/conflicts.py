from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from strata.checks.grouping import is_a_field, places, seen_together, titled_value
from strata.language.compare import Relation, compare
from strata.language.key_words import key_words
from strata.language.words import phrase_key
from strata.markdown.quoting import plain
from strata.memory.visibility import CURRENT, GENERATED_NOTE, View, name_of
from strata.model.finding import Code, Finding
from strata.model.note import Entry, Kind, Note
from strata.vault.layout import LIVE, STRATA
from strata.vault.snapshot import Snapshot


def conflicts(vault: Snapshot) -> Iterator[Finding]:
    """Given two values for one thing, an agent picks either. Which is right is for a person to say."""
    for group in [*_with_one_title(vault), *_with_one_subject(vault)]:
        fullest = max(group, key=lambda entry: len(_value(entry)))
        if any(_disagree(entry, fullest) for entry in group if entry is not fullest):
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
    if entry.kind is Kind.ITEM:
        return note.bytes_of(entry).lstrip()[:1].isdigit()
    return entry.kind, bool(titled_value(entry))


def _title(entry: Entry) -> str:
    return phrase_key(plain(entry.title))


def _value(entry: Entry) -> str:
    return titled_value(entry) or entry.text


def _disagree(entry: Entry, fullest: Entry) -> bool:
    """Both are known to be about one thing, so unrelated values disagree too, unless one only adds to the other."""
    relation = compare(_value(entry), _value(fullest))
    if relation is not Relation.UNRELATED:
        return relation is Relation.CONFLICTS
    return compare(entry.text, fullest.text) is Relation.CONFLICTS or not _words(entry) <= _words(fullest)


def _words(entry: Entry) -> frozenset[str]:
    return key_words(f"value {_value(entry)}")

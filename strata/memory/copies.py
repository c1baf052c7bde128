"""Whether two entries are one memory, so that what removes one may remove the other."""

import posixpath

from strata.language.compare import AGREEING, Comparison, compare
from strata.language.key_words import key_words
from strata.language.signals import Signal
from strata.markdown.extent import source_of
from strata.markdown.lead_ins import introduced_items
from strata.markdown.quoting import plain
from strata.memory.projects import owner_of
from strata.model.note import Entry, Form
from strata.records.archive import record_of
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_GENERIC_HEADING = Signal("generic_heading")


def is_a_copy(vault: Snapshot, entry: Entry, of: Entry) -> bool:
    """It says the same, and holds nothing that the other lacks."""
    if relation_of(vault, entry, of) is not Comparison.SAME:
        return False
    children, known = (family_of(vault, parent)[1:] for parent in (entry, of))
    return {child.text for child in children} <= {child.text for child in known}


def family_of(vault: Snapshot, entry: Entry) -> tuple[Entry, ...]:
    return (record_of(vault, entry) or vault.note(entry.path)).family(entry)


def relation_of(vault: Snapshot, one: Entry, other: Entry) -> Comparison:
    """`compare`, with what the entries' places say: two projects, or two subjects, may each have the same words."""
    projects = {owner_of(vault, one), owner_of(vault, other)} - {""}
    if len(projects) > 1:
        return Comparison.UNRELATED
    if one.secret and _own_lines(vault, one) == _own_lines(vault, other):
        relation = Comparison.SAME
    else:
        relation = compare(one.text, other.text, given=tuple(projects))
    if relation in AGREEING and _stand_under_two_subjects(vault, one, other):
        return Comparison.UNRELATED
    return relation


def _own_lines(vault: Snapshot, entry: Entry) -> list[bytes]:
    """With its credential, which `compare` never sees."""
    record = record_of(vault, entry)
    return (record.note if record else vault.note(entry.path)).bytes_of(entry).split()


def _stand_under_two_subjects(vault: Snapshot, one: Entry, other: Entry) -> bool:
    """Across notes, two headings can be two names for one matter, unless they are a pair: north gate, south gate."""
    first, second = _subject_words(vault, one), _subject_words(vault, other)
    if first <= second or second <= first:
        return False
    return one.path == other.path or bool(one.parent_item and other.parent_item) or bool(first & second)


def _subject_words(vault: Snapshot, entry: Entry) -> frozenset[str]:
    """Of the item, line or table head above it, and of its nearest heading that names a subject."""
    if entry.parent_item:
        return key_words(entry.parent_item.text)
    above = _lead_ins(vault, entry.path).get(entry, "")
    if entry.kind is Form.ROW and not record_of(vault, entry):
        above = source_of(vault.note(entry.path), entry).decode().partition("\n")[0]
    names = [heading.text for heading in reversed(entry.headings) if heading.level > 1]
    if vault.layout.role(entry.path) is Role.TOPIC:
        names.append(posixpath.basename(entry.path).removesuffix(".md"))
    return key_words(above) | key_words(next((name for name in names if not _GENERIC_HEADING.search(plain(name))), ""))


def _lead_ins(vault: Snapshot, path: str) -> dict[Entry, str]:
    return {item: lead_in.text for item, lead_in in introduced_items(vault.note(path))}

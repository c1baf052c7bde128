"""Whether two entries are one memory, so that what removes one may remove the other."""

import posixpath

from strata.language.compare import Relation, compare
from strata.language.key_words import key_words
from strata.language.signals import Signal
from strata.markdown.quoting import plain
from strata.memory.projects import owner_of
from strata.model.note import Entry
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_GENERIC_HEADING = Signal("generic_heading")


def are_copies(vault: Snapshot, one: Entry, other: Entry) -> bool:
    return relation_of(vault, one, other) is Relation.SAME


def relation_of(vault: Snapshot, one: Entry, other: Entry) -> Relation:
    """`compare`, with what the entries' places say: two projects, or two subjects, may each have the same words."""
    projects = {owner_of(vault, one), owner_of(vault, other)} - {""}
    if len(projects) > 1:
        return Relation.UNRELATED
    relation = compare(one.text, other.text, given=" ".join(projects))
    if relation is not Relation.UNRELATED and _stand_under_two_subjects(vault, one, other):
        return Relation.UNRELATED
    return relation


def _stand_under_two_subjects(vault: Snapshot, one: Entry, other: Entry) -> bool:
    """Across notes, two headings can be two names for one matter, unless they are a pair: north gate, south gate."""
    first, second = _subject_words(vault, one), _subject_words(vault, other)
    if first <= second or second <= first:
        return False
    return one.path == other.path or bool(one.parent_item and other.parent_item) or bool(first & second)


def _subject_words(vault: Snapshot, entry: Entry) -> frozenset[str]:
    """Of the item that holds it, else of its nearest heading that names a subject, else of its topic note's name."""
    if entry.parent_item:
        return key_words(entry.parent_item.text)
    names = [heading.text for heading in reversed(entry.headings) if heading.level > 1]
    if vault.layout.role(entry.path) is Role.TOPIC:
        names.append(posixpath.basename(entry.path).removesuffix(".md"))
    return next((key_words(name) for name in names if not _GENERIC_HEADING.search(plain(name))), frozenset())

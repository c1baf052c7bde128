"""What was forgotten on purpose, and must not come back by any road. Only `visibility` asks."""

from strata.language.compare import Relation, compare
from strata.language.key_words import WordIndex, key_words, value_words
from strata.records.archive import Archived, withdrawn
from strata.vault.snapshot import Snapshot, remembered


def withdrawal_of(vault: Snapshot, text: str, project: str = "", memory_note: str = "") -> str:
    """The id of the withdrawal that these words fall under. One from a project leaves other projects alone.

    An entry that `forget` left in a memory note comes with that note's path, and is hidden only if it is a copy.
    """
    if not text or not withdrawn(vault):
        return ""
    words = _index_words(text)
    for record, gone in _index(vault).near(words):
        owner = vault.project_at(record.label.home.path)
        is_in_scope = not (project and owner and owner.name != project) and memory_note not in record.label.spared
        if is_in_scope and len(words & _index_words(gone)) >= len(key_words(gone)) // 2:
            relation = compare(text, gone, given=project or (owner.name if owner else ""))
            if relation is Relation.SAME or (not memory_note and _would_bring_back(text, gone, relation)):
                return record.label.withdrawal
    return ""


def _would_bring_back(text: str, gone: str, relation: Relation) -> bool:
    if relation is Relation.SAYS_MORE:
        return len(key_words(gone)) >= 3
    if relation is Relation.SAYS_LESS:
        # To leave a value or much else out is a correction.
        return value_words(gone) <= value_words(text) and len(key_words(text)) >= 2 / 3 * len(key_words(gone))
    return relation is Relation.UNSURE


@remembered
def _index(vault: Snapshot) -> WordIndex[tuple[Archived, str]]:
    """A short child, such as `Status: done`, says nothing away from its parent."""
    return WordIndex(
        (_index_words(entry.text), (record, entry.text))
        for record in withdrawn(vault)
        for entry in record.entries
        if not entry.parent or len(key_words(entry.text)) > 3
    )


def _index_words(text: str) -> frozenset[str]:
    return key_words(text) or frozenset([text])

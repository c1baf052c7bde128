"""What was forgotten on purpose, and must not come back by any road. Only `visibility` asks."""

import re

from strata.language.compare import Comparison, compare
from strata.language.key_words import WordIndex, key_words, value_words
from strata.language.words import content_words
from strata.markdown.definitions import is_a_footnote
from strata.markdown.quoting import plain
from strata.markdown.tags import without_a_hosts_scores
from strata.model.note import Entry
from strata.records.archive import Archived, withdrawn
from strata.vault.snapshot import Snapshot, remembered

_OPENING = re.compile(r"(?i)(?:(?:the|our|my) )?(?P<first>[a-z]+) (?P<second>[a-z]+)")
_BETWEEN_STATEMENTS = re.compile(r"[()（）;；。⏎]|\. | that ")


def withdrawal_of(vault: Snapshot, text: str, project: str = "", *, is_a_memory: bool = False) -> str:
    """The id of the withdrawal that these words fall under. One from a project leaves other projects alone.

    A memory that `forget` left in its note is hidden only if it is all but a copy.
    """
    if not text or not withdrawn(vault):
        return ""
    text = without_a_hosts_scores(text)
    words = _index_words(text)
    for record, gone in _index(vault).near(words):
        owner = vault.project_at(record.label.home.path)
        if (project and owner and owner.name != project) or (is_a_memory and record.label.shared):
            continue
        is_covered = _is_all_but_a_copy if is_a_memory else _would_bring_back
        given = (project or (owner.name if owner else ""),)
        if len(words & _index_words(gone)) >= len(key_words(gone)) // 2 and is_covered(text, gone, given):
            return record.label.withdrawal
    return ""


def _is_all_but_a_copy(text: str, gone: str, given: tuple[str, ...]) -> bool:
    relation = compare(text, gone, given=given)
    return relation is Comparison.SAME or (relation is Comparison.UNSURE and content_words(text) == content_words(gone))


def _would_bring_back(text: str, gone: str, given: tuple[str, ...]) -> bool:
    relation = compare(text, gone, given=given)
    if relation is Comparison.SAYS_MORE:
        return len(key_words(gone)) >= 3 and not _narrows_its_subject(text, gone)
    if relation is Comparison.SAYS_LESS:
        # To leave a value or much else out is a correction.
        return value_words(gone) <= value_words(text) and len(key_words(text)) >= 2 / 3 * len(key_words(gone))
    if relation is Comparison.UNRELATED:
        # An aside or a next sentence can hedge the whole, and the words are still there.
        parts = _BETWEEN_STATEMENTS.split(text[:2_000])
        return any(compare(part, gone, given=given) is Comparison.SAME for part in parts)
    return relation is not Comparison.CONFLICTS


def _narrows_its_subject(text: str, gone: str) -> bool:
    """`Photo backups run nightly` is of something else than `Backups run nightly`. A name stays who it is."""
    ours, theirs = (_OPENING.match(plain(words)) for words in (text, gone))
    if not ours or not theirs or ours["second"] != theirs["first"].lower():
        return False
    return bool(key_words(ours["first"]) - key_words(gone)) and not ours["first"].endswith(("ed", "ly"))


@remembered
def _index(vault: Snapshot) -> WordIndex[tuple[Archived, str]]:
    gone = (
        (record, without_a_hosts_scores(entry.text))
        for record in withdrawn(vault)
        for entry in record.entries
        if entry is record.entries[0] or _says_something_alone(entry)
    )
    return WordIndex((_index_words(text), (record, text)) for record, text in gone)


def _says_something_alone(entry: Entry) -> bool:
    """A short child, such as `Status: done`, says nothing away from its parent. A footnote may be another's too."""
    return not is_a_footnote(entry) and (not entry.parent or len(key_words(entry.text)) > 3)


def _index_words(text: str) -> frozenset[str]:
    return key_words(text) or frozenset([text])

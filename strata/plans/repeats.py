"""A capture that the memory has already is not filed again."""

from strata.language.compare import Comparison, compare
from strata.language.key_words import WordIndex, key_words
from strata.markdown.tags import without_bookkeeping
from strata.memory.projects import owner_of
from strata.memory.visibility import CURRENT, View
from strata.model.note import Entry
from strata.statements.store import statement_at
from strata.timeline.relations import Sureness
from strata.timeline.timeline import Timeline, timeline_of
from strata.vault.layout import STRATA, Role
from strata.vault.snapshot import Snapshot

_MOST_COMPARED = 5
_FEWEST_WORDS_ALONE = 3


class Repeats:
    """Is shown the captures that go to one note, in order."""

    def __init__(self, vault: Snapshot, destination: str) -> None:
        self._vault = vault
        self._view = View(vault, CURRENT)
        self._destination = destination
        entries = vault.entries(*STRATA, Role.TOPIC, Role.PROCEDURE)
        self._known = WordIndex((key_words(entry.text), entry) for entry in entries if entry.is_outermost)

    def twin_of(self, capture: Entry, *, word_for_word: bool) -> Entry | None:
        """A subject's value may come again, and what is superseded is history."""
        if "subject" in capture.fields or not capture.active:
            return None
        near = self._known.near(key_words(capture.text))[:_MOST_COMPARED]
        twin = next((one for one in near if self._stands_for(one, capture, word_for_word=word_for_word)), None)
        if not twin:
            self._known.add(key_words(capture.text), capture)
        return twin

    def _stands_for(self, known: Entry, capture: Entry, *, word_for_word: bool) -> bool:
        vault = self._vault
        is_there = known.path in (self._destination, capture.path)
        may_be_elsewhere = (
            not word_for_word
            and capture.fields.get("kind", "knowledge") == "knowledge"
            and len(key_words(capture.text)) >= _FEWEST_WORDS_ALONE
            and owner_of(vault, known) == owner_of(vault, capture)
        )
        if not (is_there or may_be_elsewhere) or not self._view.shows(known) or not capture.tags <= known.tags:
            return False
        if known.private != capture.private or known.task != capture.task or self._below(known) != self._below(capture):
            return False
        is_the_same = known.text == capture.text or (
            not word_for_word and compare(known.text, capture.text) is Comparison.SAME
        )
        return is_the_same and not self._was_ended(known)

    def _was_ended(self, known: Entry) -> bool:
        """True if later text has ended it. Then to say it again is news: the value has come back."""
        statement = statement_at(self._vault, known.path, known.line)
        without_captures = (
            other for other in timeline_of(self._vault).statements if other.path != self._vault.layout.paths.inbox
        )
        return bool(statement and Timeline(self._vault, without_captures).ending_of(statement, Sureness.LIKELY))

    def _below(self, entry: Entry) -> list[str]:
        """Its list or its code."""
        lines = self._vault.note(entry.path).bytes_of(entry).decode().strip().splitlines()
        return list(map(without_bookkeeping, lines[1:]))

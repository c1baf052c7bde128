"""Where a capture is filed: with the entry that it replaces, or by its kind. A repeat is not filed again."""

from strata.language.compare import Comparison, compare
from strata.language.key_words import WordIndex, key_words
from strata.language.signals import Signal
from strata.language.times import days_in
from strata.markdown.quoting import excerpt, plain
from strata.markdown.tags import without_bookkeeping
from strata.memory.decisions import record_above
from strata.memory.filing import (
    DECISIONS,
    FACTS,
    GENERAL,
    NOTES,
    SHELVES,
    STEPS,
    Destination,
    destinations,
    safe_name,
    takes_entries,
)
from strata.memory.projects import owner_of
from strata.memory.visibility import CURRENT, View
from strata.model.note import Entry
from strata.model.statement import Kind
from strata.statements.kinds import holds_for_a_while
from strata.statements.store import statement_at
from strata.timeline.relations import Sureness
from strata.timeline.timeline import Timeline, timeline_of
from strata.vault.layout import STRATA, Role
from strata.vault.snapshot import Project, Snapshot

_ENDS_WITHIN_A_MONTH = Signal("ends_within_a_month")
_KINDS = {"preference": Kind.RULE, "decision": Kind.DECISION, "lesson": Kind.LESSON}
_LONGEST_NAME = 60

_MOST_COMPARED = 5
_FEWEST_WORDS_ALONE = 3


def home_for(vault: Snapshot, capture: Entry, project: Project | None) -> Destination:
    """A public entry passes a private note by."""
    kind = _KINDS.get(capture.fields.get("kind", ""), Kind.FACT)
    *higher, lowest = destinations(vault, capture, kind, project, GENERAL if kind is Kind.FACT else SHELVES[kind].note)
    if _is_a_rule_for_a_while(capture):
        # Under Preferences it would be pinned for good.
        higher = [home._replace(sections=FACTS) for home in higher]
    homes = filter(None, [_of_the_replaced(vault, capture), _of_a_procedure(vault, capture), *higher])
    return next((home for home in homes if takes_entries(vault, home.path, private=capture.private)), lowest)


def is_passing(vault: Snapshot, capture: Entry) -> bool:
    """True for a state, and for a rule that ends within weeks and names no day. Only these are tagged to decay."""
    if capture.fields.get("kind") == "state":
        return True
    ends_soon = _is_a_rule_for_a_while(capture) and bool(_ENDS_WITHIN_A_MONTH.search(plain(capture.text)))
    return ends_soon and not days_in(capture.text, vault.today)


def _is_a_rule_for_a_while(capture: Entry) -> bool:
    return capture.fields.get("kind") == "preference" and holds_for_a_while(capture.text)


def replaced_by(vault: Snapshot, capture: Entry) -> Entry | None:
    """The filed entry, even if other captures came between the two."""
    if "replaces" not in capture.fields:
        return None
    waiting = {entry.id: entry.fields.get("replaces", "") for entry in vault.entries(Role.INBOX)}
    name = capture.fields["replaces"]
    while name in waiting:
        name = waiting.pop(name)
    entries = vault.entries(*STRATA, Role.TOPIC, Role.PROCEDURE, Role.FEEDBACK)
    return next((entry for entry in entries if entry.id == name), None)


def _of_the_replaced(vault: Snapshot, capture: Entry) -> Destination | None:
    """Unless the capture was given a kind or a project of its own."""
    old = replaced_by(vault, capture)
    if not old or capture.fields.get("kind") in (*_KINDS, "procedure"):
        return None
    owner = vault.project_at(old.path)
    if capture.fields.get("project", "") != (owner.name if owner else old.fields.get("project", "")):
        return None
    return Destination(old.path, DECISIONS if record_above(old) else (old.section,) if old.section else NOTES)


def _of_a_procedure(vault: Snapshot, capture: Entry) -> Destination | None:
    if capture.fields.get("kind") != "procedure":
        return None
    title = "Private" if capture.private else excerpt(capture.text, _LONGEST_NAME).partition(": ")[0]
    return Destination(vault.layout.spelled(f"{vault.layout.paths.procedures}/{safe_name(title)}.md"), STEPS)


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

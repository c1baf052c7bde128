"""What the owner has accepted or rejected, and whether that settles a suggestion."""

from collections.abc import Container, Mapping, Sequence
from datetime import date
from functools import cached_property

from strata.language.compare import Comparison, are_one_fact, compare, have_two_subjects
from strata.language.key_words import WordIndex, key_words
from strata.language.words import phrase_key
from strata.markdown.quoting import plain
from strata.memory.lifetimes import lifetimes
from strata.model.note import Entry
from strata.model.suggestion import ARCHIVE, Suggestion, suggestion_id
from strata.records.ledgers import VERDICTS, Event
from strata.vault.snapshot import Snapshot, remembered


class Verdicts:
    def __init__(self, vault: Snapshot) -> None:
        events = VERDICTS.events(vault)
        self._vault = vault
        self._by_id = {event.id: event for event in events}
        self._moves = [event for event in events if event.fields.get("to") != ARCHIVE]
        self._by_entry = {(event.fields.get("entry"), event.fields.get("from")): event for event in self._moves}
        self._rejected = {
            (event.fields.get("entry"), event.fields.get("kind", "demote")): event
            for event in events
            if event.what == "rejected" and (event.fields.get("from") == "L1" or "kind" in event.fields)
        }
        self._kept: dict[tuple[str, str], dict[int, str]] = {}
        self.said = {key for event in events for key in event.fields.get("said", "").split()}
        """The checksums of the journals' passages that are settled."""
        rejections = (event for event in events if event.what == "rejected")
        self.closed = {key for event in rejections for key in event.fields.get("said", "").split()}
        """Of those, the ones that were turned down, from which a model may take nothing either."""

    @cached_property
    def _by_words(self) -> WordIndex[Event]:
        return WordIndex((key_words(event.text), event) for event in self._moves)

    def has(self, name: str) -> bool:
        return name in self._by_id

    def keeps(self, entries: Sequence[Entry], kind: str, since: date = date.min) -> bool:
        """True if the owner has rejected a suggestion of this kind to take one of them away, on this day or later."""
        days = (self._kept_in(entry.path, kind).get(entry.index) for entry in entries) if self._rejected else ()
        return any(day >= str(since) for day in days if day)

    def _kept_in(self, path: str, kind: str) -> dict[int, str]:
        """The days of the rejections, by the entry's place in the note. One of a list counts from its first entry."""
        if (path, kind) not in self._kept:
            self._kept[path, kind] = {
                entry.index + further: str(event.day)
                for entry in self._vault.note(path).entries
                for name in lifetimes(self._vault).ids(entry)
                if (event := self._rejected.get((name, kind)))
                for further in range(_count_in(event.fields))
            }
        return self._kept[path, kind]

    def unused_id(self, text: str, taken: Container[str] = ()) -> str:
        """The same words can be pasted, and be taken away, more than once."""
        name = suggestion_id(text)
        while name in taken or (name in self._by_id and self._by_id[name].what == "accepted"):
            name = suggestion_id(name)
        return name

    def on(self, suggestion: Suggestion, entry: Entry | None, wordings: Sequence[str] = ()) -> Event | None:
        """By its id; by the lifetime of the entry that it would move; or, as a journal's line has none, by words."""
        by_words = (self._on_words(suggestion, wording) for wording in wordings or [suggestion.text])
        return self._by_id.get(suggestion.id) or self._on_entry(suggestion, entry) or next(filter(None, by_words), None)

    def has_id_of_its_opposite(self, suggestion: Suggestion) -> bool:
        """An id is made of key words, which a fact shares with its denial."""
        event = self._by_id.get(suggestion.id)
        return event is not None and _contradicts(suggestion, event)

    def _on_entry(self, suggestion: Suggestion, entry: Entry | None) -> Event | None:
        """If the entry now says otherwise, or says it of something else, that is news."""
        if not entry or not self._by_entry:
            return None
        for name in lifetimes(self._vault).ids(entry):
            event = self._by_entry.get((name, suggestion.from_stratum))
            if (
                event
                and not _contradicts(suggestion, event)
                and not have_two_subjects(event.text, plain(suggestion.text))
            ):
                return event
        return None

    def _on_words(self, suggestion: Suggestion, wording: str) -> Event | None:
        near = self._by_words.near(key_words(wording))
        return next((event for event in near if self._is_same_move(event, suggestion) and _tells(event, wording)), None)

    def _is_same_move(self, event: Event, suggestion: Suggestion) -> bool:
        """Where a journal's line is bound changes with the room in L1 and with the notes that there are."""
        note = event.fields.get("note", "")
        if suggestion.from_stratum == "L4" and "from" not in event.fields:
            return event.what == "rejected" or self._vault.project_at(note) == self._vault.project_at(
                suggestion.destination
            )
        return event.fields.get("to") == suggestion.to_stratum and (
            event.what == "rejected" or note == suggestion.destination
        )


def _count_in(fields: Mapping[str, str]) -> int:
    """The ledger is a note, in which anything can be typed."""
    count = fields.get("entries", "")
    return int(count) if count.isdecimal() and len(count) < 6 else 1


def _tells(event: Event, wording: str) -> bool:
    """As one fact or, if there are enough words to be sure, word for word among others."""
    is_among_others = len(key_words(wording)) > 3 and phrase_key(plain(wording)) in phrase_key(event.text)
    return is_among_others or are_one_fact(event.text, plain(wording))


def _contradicts(suggestion: Suggestion, event: Event) -> bool:
    return compare(event.text, plain(suggestion.text)) is Comparison.CONFLICTS


@remembered
def verdicts(vault: Snapshot) -> Verdicts:
    return Verdicts(vault)

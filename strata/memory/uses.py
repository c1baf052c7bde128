"""The days on which each entry was used: touched, recalled, named in a journal or linked to."""

from collections.abc import Iterator
from datetime import date

from strata.language.key_words import key_words
from strata.language.signals import Signal
from strata.language.words import phrase_key
from strata.links.resolver import ResolvedLink, resolver_of
from strata.markdown.comments import without_dreams
from strata.markdown.quoting import plain
from strata.markdown.secrets import readable
from strata.memory.breaks import calendar_days_for
from strata.memory.lifetimes import lifetimes
from strata.model.note import Entry
from strata.records.history import history_of
from strata.records.state import Recall
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot, remembered

_NAMES_NO_SUBJECT = Signal("field_label"), Signal("generic_heading"), Signal("everyday_title")

_DAYS_KEPT = 30


class Uses:
    """Only recent journals are read, since an older use could save no entry."""

    def __init__(self, vault: Snapshot) -> None:
        self._vault = vault
        self._texts: dict[date, str] = {}
        self._linked: dict[tuple[str | None, str], set[date]] = {}
        self._days_with: dict[str, set[date]] = {}
        for day, note in vault.recent_journals(calendar_days_for(vault, vault.settings.auto_archive_days)):
            text = phrase_key(readable(without_dreams(note.shown)[note.body_start :]))
            self._texts[day] = self._texts.get(day, "") + text
            for word in set(text.split()):
                self._days_with.setdefault(word, set()).add(day)
            for link in resolver_of(vault).links_in(note.path):
                self._linked.setdefault((vault.layout.first_name(link.resolved), block_named(link)), set()).add(day)

    def days(self, entry: Entry) -> set[date]:
        recorded = lifetimes(self._vault).recorded_uses(entry)
        linked = self._linked.get((entry.path, entry.block_id), set()) if entry.block_id else set()
        return recorded | linked | set(self._days_named(entry))

    def days_linked(self, path: str) -> set[date]:
        return self._linked.get((path, ""), set())

    def _days_named(self, entry: Entry) -> Iterator[date]:
        phrase = phrase_key(plain(entry.title))
        rarest = min((self._days_with.get(word, set()) for word in phrase.split()), key=len, default=set[date]())
        days = (day for day in rarest if phrase in self._texts[day])
        if rarest and any(signal.search(plain(entry.title)) for signal in _NAMES_NO_SUBJECT):
            return (day for day in days if self._tells_of(entry, phrase, day))
        return days

    def _tells_of(self, entry: Entry, title: str, day: date) -> bool:
        """A title such as `Status` names the entry only in a line that has another of its words."""
        others = key_words(entry.text) - key_words(entry.title)
        lines = (line.text for path in self._vault.journals[day] for line in self._vault.note(path).entries)
        return any(title in phrase_key(plain(line)) and others & key_words(line) for line in lines)


@remembered
def uses(vault: Snapshot) -> Uses:
    return Uses(vault)


def last_use(vault: Snapshot, entry: Entry) -> date | None:
    """However long ago, as far as any run has seen."""
    days = (lifetimes(vault).of(entry).last_used, *uses(vault).days(entry))
    return max((day for day in days if day and day <= vault.today), default=None)


def block_named(link: ResolvedLink) -> str:
    return link.target.partition("#^")[2].strip().lower()


@remembered
def recalls(vault: Snapshot) -> dict[str, Recall]:
    """By id."""
    history = history_of(vault)
    since = [
        Recall(seen.id, seen.path, (run.day,))
        for run in history.runs_since_the_state
        for seen in run.sightings
        if seen.id in run.used and vault.layout.role(seen.path) is Role.JOURNAL
    ]
    days: dict[tuple[str, str], set[date]] = {}
    for recall in (*history.state.recalls, *since):
        recent = (day for day in recall.days if 0 <= (vault.today - day).days <= _DAYS_KEPT)
        days.setdefault((recall.id, recall.path), set()).update(recent)
    return {name: Recall(name, path, tuple(sorted(some))) for (name, path), some in days.items() if some}

"""Each entry's lifetime, from one match of the last run's entries to today's. Nothing is written into a note.

Uses, holds, anchors, verdicts and old ids all find their entry here.
"""

from collections.abc import Iterator
from datetime import date
from functools import cached_property

from msgspec.structs import replace

from strata.language.compare import AGREEING, compare, have_two_subjects
from strata.language.key_words import key_words
from strata.links.resolver import resolver_of
from strata.markdown.tags import source_named
from strata.memory.matching import Matcher
from strata.memory.sightings import sighting_of, text_digest
from strata.model.note import Entry
from strata.records.archive import archived_today, withdrawn
from strata.records.history import history_of
from strata.records.lifetimes import Lifetime, Sighting
from strata.vault.layout import LIVE, Role
from strata.vault.snapshot import Snapshot, remembered

_DAYS_KEPT_ONCE_GONE = 30
_MOST_FORMER_IDS = 20
_MOST_ADDED_WORDS = 2


class Lifetimes:
    """An entry whose id is known needs no match, so most questions read no other note."""

    def __init__(self, vault: Snapshot) -> None:
        self._vault = vault
        self._history = history_of(vault)
        self._known = {lifetime.seen.id: lifetime for lifetime in self._history.state.lifetimes}
        self._of: dict[Entry, Lifetime] = {}

    def of(self, entry: Entry) -> Lifetime:
        if entry not in self._of:
            self._of[entry] = self._with_new_uses(self._carried_on(entry))
        return self._of[entry]

    def ids(self, entry: Entry) -> tuple[str, ...]:
        """Those that it has had, oldest first."""
        former = (name for lifetime in self._earlier(entry) for name in lifetime.ids if name != entry.id)
        return *dict.fromkeys(former), entry.id

    def recorded_uses(self, entry: Entry) -> set[date]:
        """The recent days on which it was touched or recalled."""
        return {day for day in self.of(entry).uses if day <= self._vault.today} if self.any_uses else set()

    def entry_once_called(self, name: str) -> Entry | None:
        """The entry that has this id, or had it before it was reworded or moved."""
        return self._present.get(name) or self._by_former_id.get(name)

    def unmatched_ids(self) -> list[str]:
        """Of all that was last seen and has no successor."""
        return [name for name in (*self._known, *self._seen_since) if not self.entry_once_called(name)]

    def gone(self) -> Iterator[Lifetime]:
        """They are kept a while, without their words, for an entry that is restored or pasted back."""
        today = self._vault.today
        for lifetime in self._known.values():
            since = lifetime.gone_since or today
            if not self.entry_once_called(lifetime.seen.id) and (today - since).days <= _DAYS_KEPT_ONCE_GONE:
                yield replace(self._with_new_uses(lifetime), seen=lifetime.seen.without_words(), gone_since=since)

    def _earlier(self, entry: Entry) -> list[Lifetime]:
        """What it was, the likeliest first."""
        if not (known := self._known.get(entry.id)):
            return self._predecessors.get(entry.id, [])
        # Repeats are numbered, so when one goes the others' ids shift, and nobody can say which one it was.
        twins = self._repeated.get(entry.id, ())
        return [known, *(twin for twin in twins if twin.seen.id not in self._present)]

    def _carried_on(self, entry: Entry) -> Lifetime:
        today, seen = self._vault.today, sighting_of(entry)
        if not (earlier := self._earlier(entry)):
            return Lifetime(seen, origin=self._origin(entry), first_seen=today, last_changed=today)
        last, former_ids = earlier[0], self.ids(entry)[:-1]
        if len(former_ids) > _MOST_FORMER_IDS:
            # The first is kept, since verdicts go by it.
            former_ids = former_ids[0], *former_ids[1 - _MOST_FORMER_IDS :]
        doubtful = {name for lifetime in earlier for name in _doubtful_ids(lifetime, seen)}
        return Lifetime(
            seen=seen,
            former_ids=former_ids,
            doubtful_ids=tuple(name for name in former_ids if name in doubtful),
            origin=last.origin or self._origin(entry),
            first_seen=min(today, *(lifetime.first_seen or today for lifetime in earlier)),
            last_changed=min(today, last.last_changed or today) if _still_says_it(seen, last.seen) else today,
            last_used=max((lifetime.last_used for lifetime in earlier if lifetime.last_used), default=None),
            uses=tuple(day for lifetime in earlier for day in lifetime.uses),
        )

    def _with_new_uses(self, lifetime: Lifetime) -> Lifetime:
        days = set(lifetime.uses).union(*(self._new_uses.get(name, ()) for name in lifetime.ids))
        if not days:
            return lifetime
        return replace(lifetime, uses=tuple(sorted(days)), last_used=max(lifetime.last_used or date.min, *days))

    def _origin(self, entry: Entry) -> str:
        source = source_named(self._vault.note(entry.path).bytes_of(entry))
        return (source and resolver_of(self._vault).file(source, entry.path)) or entry.path

    @cached_property
    def _new_uses(self) -> dict[str, set[date]]:
        uses: dict[str, set[date]] = {}
        for run in self._history.runs:
            for name in run.used:
                uses.setdefault(name, set()).add(run.day)
        return uses

    @cached_property
    def any_uses(self) -> bool:
        return bool(self._new_uses) or any(lifetime.uses for lifetime in self._known.values())

    @cached_property
    def _present(self) -> dict[str, Entry]:
        return {entry.id: entry for entry in self._vault.entries(*LIVE)}

    @cached_property
    def _by_former_id(self) -> dict[str, Entry]:
        return {name: entry for entry in self._present.values() for name in self.ids(entry)}

    @cached_property
    def _predecessors(self) -> dict[str, list[Lifetime]]:
        """The match itself: for each new entry's id, what it was before."""
        known = {name: lifetime.seen for name, lifetime in self._known.items()} | self._anchors_as_seen()
        gone = [self._seen_since.get(name, seen) for name, seen in known.items() if name not in self._present]
        came_and_went = [
            seen for name, seen in self._seen_since.items() if name not in known and name not in self._present
        ]
        if not gone and not came_and_went:
            return {}

        new = (entry for name, entry in self._present.items() if name not in known)
        matcher = Matcher(self._vault, new, known.values())
        matches = self._match(matcher, gone)
        # Each on its own, since several can be wordings of one entry.
        matches += [match for seen in came_and_went for match in self._match(matcher, [seen])]
        predecessors: dict[str, list[Lifetime]] = {}
        for entry, lifetime in matches:
            predecessors.setdefault(entry.id, []).append(lifetime)
        return predecessors

    def _match(self, matcher: Matcher, gone: list[Sighting]) -> list[tuple[Entry, Lifetime]]:
        sought = {seen.id: seen.without_words() if seen.id in self._put_away else seen for seen in gone}
        return [
            (entry, replace(self._known.get(name) or Lifetime(sought[name]), seen=sought[name]))
            for name, entry in matcher.successors(list(sought.values())).items()
        ]

    @cached_property
    def _seen_since(self) -> dict[str, Sighting]:
        """What commands saw after the last `maintain`. A journal's entry is no earlier wording of a memory."""
        sightings = (seen for run in self._history.runs_since_the_state for seen in run.sightings)
        return {seen.id: seen for seen in sightings if self._vault.layout.role(seen.path) is not Role.JOURNAL}

    @cached_property
    def _repeated(self) -> dict[str, list[Lifetime]]:
        """For the first of the entries whose very words stood several times in a note, the others."""
        by_words: dict[tuple[str, str], list[Lifetime]] = {}
        for lifetime in self._known.values():
            if lifetime.seen.digest:
                by_words.setdefault((lifetime.seen.path, lifetime.seen.digest), []).append(lifetime)
        return {first.seen.id: others for first, *others in by_words.values() if others}

    def _anchors_as_seen(self) -> dict[str, Sighting]:
        """A lost anchor keeps its words, and so is found again in other words too."""
        return {
            anchor.id: Sighting(
                id=anchor.id,
                path=anchor.home.path,
                digest=text_digest(anchor.text),
                text=anchor.text,
                title=anchor.title,
                block_id=anchor.block_id,
            )
            for anchor in self._history.state.anchors
        }

    @cached_property
    def _put_away(self) -> set[str]:
        """What Strata itself removed was not reworded, however like it a new entry is."""
        records = (*withdrawn(self._vault), *archived_today(self._vault))
        return {entry.id for record in records for entry in record.entries}


@remembered
def lifetimes(vault: Snapshot) -> Lifetimes:
    return Lifetimes(vault)


def _doubtful_ids(earlier: Lifetime, seen: Sighting) -> tuple[str, ...]:
    is_reworded = earlier.seen.id != seen.id and earlier.seen.digest != seen.digest
    return earlier.ids if is_reworded and have_two_subjects(earlier.seen.text, seen.text) else earlier.doubtful_ids


def _still_says_it(new: Sighting, old: Sighting) -> bool:
    if new.id == old.id or new.digest == old.digest:
        return True
    # With the same start and another digest, the change lies past what is kept.
    if new.text == old.text or len(key_words(new.text) - key_words(old.text)) > _MOST_ADDED_WORDS:
        return False
    return compare(new.text, old.text) in AGREEING

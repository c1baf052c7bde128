"""Which entries a session needs most."""

from collections.abc import Iterable, Mapping, Set
from datetime import date

from strata.language.signals import Signal
from strata.markdown.parts import parts_of
from strata.markdown.quoting import plain
from strata.memory.anchors import is_pinned, is_pinned_from_afar
from strata.memory.facts import day_written
from strata.memory.index_lines import holds_rules
from strata.memory.lifetimes import lifetimes
from strata.model.note import Entry, Note
from strata.statements.days import day_of
from strata.suggest.need import Need, rules_in
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_ORDER = Signal("bare_order")
_FRESH_DAYS = 14


class Ordering:
    def __init__(self, vault: Snapshot, doubted: Set[Entry], lead_ins: Mapping[Entry, Entry]) -> None:
        self._vault = vault
        self._doubted = doubted
        self._lead_ins = lead_ins
        self._days: dict[Entry, date] = {}

    def by_need(self, note: Note) -> list[Entry]:
        """The note's entries, those that `tidy` would move out last coming first. A diary's go newest first."""
        parts = {part.entry: part for part in parts_of(note).walk() if part.entry and part.entry.is_outermost}
        self._days |= {
            entry: day for entry, part in parts.items() if (day := day_of(self._vault, part, self._vault.today))
        }
        if self._vault.layout.role(note.path) is Role.STATUS:
            return sorted(parts, key=lambda entry: self._days.get(entry, date.max), reverse=True)
        need = Need(self._vault, note, self._doubted)
        ranked = sorted(parts, key=lambda entry: need.rank(parts[entry]), reverse=True)
        diary = {entry for entry in ranked if entry in self._days and need.is_little(parts[entry])}
        newest = iter(self.newest_first([entry for entry in ranked if entry in diary]))
        return [next(newest) if entry in diary else entry for entry in ranked]

    def by_use(self, notes: Iterable[Note]) -> list[Entry]:
        """The notes' entries, the last used first, and then the most used."""

        def use_of(entry: Entry) -> tuple[date, int]:
            used = lifetimes(self._vault).recorded_uses(entry)
            days = [*used, *(tag.day for tag in entry.last_used), day_written(self._vault, entry)]
            return max(filter(None, days), default=None) or self._vault.modified(entry.path), len(used)

        entries = (entry for note in notes for entry in note.entries if entry.is_outermost)
        return sorted(entries, key=use_of, reverse=True)

    def newest_first(self, entries: list[Entry]) -> list[Entry]:
        """The entries by day, and then by block id, since a capture's grows with time."""
        return sorted(
            entries, key=lambda entry: (self._day_of(entry) or self._vault.today, entry.block_id), reverse=True
        )

    def rules_among(self, entries: list[Entry], captures: list[Entry]) -> list[Entry]:
        """Rules and new preferences, wherever they stand, and then all else that is pinned."""
        vault = self._vault
        rules = {rule for path in {entry.path for entry in entries} for rule in rules_in(vault.note(path))}
        rules |= {entry for entry in entries if _ORDER.search(plain(entry.text[:200])) and not entry.task}

        def members(entry: Entry) -> list[Entry]:
            return [*vault.note(entry.path).family(entry), self._lead_ins.get(entry, entry)]

        def is_fresh(entry: Entry) -> bool:
            return (vault.today - (self._day_of(entry) or date.min)).days <= _FRESH_DAYS

        settings = vault.settings
        pinned = [
            entry
            for entry in entries
            if any(is_pinned(part, settings) and not is_pinned_from_afar(part, settings) for part in members(entry))
        ]
        typed = (entry for entry in captures if holds_rules(vault.note(entry.path)))
        return [
            *(entry for entry in entries if not rules.isdisjoint(members(entry))),
            *self.newest_first([entry for entry in captures if entry.fields.get("kind") == "preference"]),
            *sorted(typed, key=lambda entry: (entry.index, len(entry.text))),
            *self.newest_first(list(filter(is_fresh, pinned))),
            *pinned,
        ]

    def _day_of(self, entry: Entry) -> date | None:
        return self._days.get(entry) or day_written(self._vault, entry)

"""How much a session needs each line and each part of MEMORY.md. scripts/fit_need.py fits the weights."""

import math
from collections.abc import Iterator, Set
from datetime import date
from functools import cache, cached_property
from pathlib import Path
from statistics import mean

import msgspec

from strata.language.signals import Signal
from strata.language.times import days_in
from strata.markdown.parts import Part
from strata.markdown.quoting import plain
from strata.memory.anchors import is_pinned, is_pinned_from_afar
from strata.memory.budget import budget_of
from strata.memory.index_lines import holds_rules, topic_listed_by
from strata.memory.lifetimes import lifetimes
from strata.memory.movable import holds_a_pin
from strata.memory.uses import last_use
from strata.model.note import Entry, Note
from strata.model.statement import Kind
from strata.statements.kinds import stated_kind
from strata.statements.passages import Passage, passages_in
from strata.statements.scores import BASE, Features, features_of, score_of
from strata.vault.snapshot import Snapshot

WEIGHTS_FILE = Path(__file__).with_name("need.json")

_KINDS_OF_HEADING = (Signal("who_heading"), Signal("rules_heading"), Signal("setup_heading"), Signal("diary_heading"))
_STRESSED_ORDER = Signal("stressed_order")
_NEED_OF_A_RULE = 0.5
_LONGEST_RULE = 300

_LITTLE_NEED = 0.25
_SECTION_WEIGHT = 0.35
_MUCH_NEED = 0.4
_IF_OUTDATED = 0.2
_NEED_OF_CODE = 0.02
_DAYS_TO_FADE = 14
_FRESHLY_USED = 3.0
_FRESHLY_NAMED = 1.5
_FRESHLY_WRITTEN = 0.7
"""What these add to the logarithm of a part's need. A journal that names its title is a weaker sign than a use."""


class Need:
    def __init__(self, vault: Snapshot, note: Note, doubted: Set[Entry]) -> None:
        self._vault = vault
        self._note = note
        self._doubted = doubted
        self._budget = budget_of(vault, note)
        self._worth: dict[Part, float] = {}

    def share_of(self, part: Part) -> float:
        return self._budget.share_of(part.last_line - part.line + 1, part.characters)

    def rank(self, part: Part) -> tuple[int, float, int]:
        """A sort key that puts the least needed part first."""
        section = next(outer for outer in (part, *part.ancestors()) if outer.heading or not outer.parent)
        worth = (1 - _SECTION_WEIGHT) * self._worth_of(part) + _SECTION_WEIGHT * self._worth_of(section)
        return self._tier(part), worth + self._recency_bonus(part), -part.start

    def is_little(self, part: Part) -> bool:
        return (
            not holds_a_pin(self._vault, part)
            and self._mean_need(part) < _LITTLE_NEED
            and self._recency_bonus(part) <= _FRESHLY_WRITTEN
        )

    def _tier(self, part: Part) -> int:
        """From 0, which leaves first, to 3 for pins. A chapter named `Lessons` does not outrank who the owner is."""
        settings = self._vault.settings
        pinned = [entry for entry in part.entries if is_pinned(entry, settings)]
        if not all(is_pinned_from_afar(entry, settings) for entry in pinned):
            return 3
        if any(map(holds_rules, filter(None, (topic_listed_by(self._vault, entry) for entry in part.entries)))):
            return 2
        if self._mean_need(part) >= _MUCH_NEED:
            return 2
        return 1 if pinned else 0

    def _worth_of(self, part: Part) -> float:
        """The logarithm of its need for each share of the budget that it takes."""
        if part not in self._worth:
            self._worth[part] = math.log((sum(self._needs_in(part)) or _NEED_OF_CODE) / self.share_of(part))
        return self._worth[part]

    def _mean_need(self, part: Part) -> float:
        return mean(self._needs_in(part) or [0])

    def _needs_in(self, part: Part) -> list[float]:
        return [need for entry in part.entries for need in self._needs.get(entry, ())]

    @cached_property
    def _needs(self) -> dict[Entry, list[float]]:
        """The needs by entry. What is probably outdated is hardly needed, though it is not archived on a guess."""
        full = needs(self._note, self._vault.today)
        return full | {entry: [need * _IF_OUTDATED for need in full[entry]] for entry in self._doubted & full.keys()}

    def _recency_bonus(self, part: Part) -> float:
        return max((self._recency_bonuses[entry] for entry in part.entries), default=0)

    @cached_property
    def _recency_bonuses(self) -> dict[Entry, float]:
        """What each entry gains by a recent use, mention or edit. On a first run all are equally new, so none gains."""
        vault, bonuses = self._vault, {}
        for entry in self._note.entries:
            uses = [*lifetimes(vault).recorded_uses(entry), *(tag.day for tag in entry.last_used if tag.day)]
            bonuses[entry] = max(
                _FRESHLY_USED * self._freshness(max(uses, default=None)),
                _FRESHLY_NAMED * self._freshness(last_use(vault, entry)),
                _FRESHLY_WRITTEN * self._freshness(lifetimes(vault).of(entry).last_changed),
            )
        return bonuses

    def _freshness(self, day: date | None) -> float:
        return math.exp(-abs(self._vault.today - day).days / _DAYS_TO_FADE) if day else 0


def needs(note: Note, today: date) -> dict[Entry, list[float]]:
    """For each entry, how likely a session is to need each of its statements, from 0 to 1."""
    fitted, by_entry = weights(), dict[Entry, list[float]]()
    for passage, features in need_features(note, today):
        odds = fitted.get(BASE, 0) + sum(value * fitted.get(name, 0) for name, value in features.items())
        least = _NEED_OF_A_RULE if _is_a_rule(passage) else 0
        by_entry.setdefault(passage.entry, []).append(max(least, 1 / (1 + math.exp(-odds))))
    return by_entry


def rules_in(note: Note) -> set[Entry]:
    return {passage.entry for passage in passages_in(note) if _is_a_rule(passage)}


def need_features(note: Note, today: date) -> Iterator[tuple[Passage, Features]]:
    passages = passages_in(note)
    for passage, features in zip(passages, features_of(passages), strict=True):
        start = passage.entry.start
        place = {"place.early": math.exp(-start / 2_000), "place.in_the_note": start / len(note.data)}
        if all(heading.level == 1 for heading in passage.entry.headings):
            place["place.preamble"] = 1.0
        worth = score_of({name: value for name, value in features.items() if not name.startswith("place.")})
        yield passage, features | place | {"worth_keeping": worth / 2} | _heading_features(passage, today)


@cache
def weights() -> dict[str, float]:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, float])


def _is_a_rule(passage: Passage) -> bool:
    """True for a short rule, wherever it stands: rules are missed most, and often end whatever section came last."""
    if len(passage.text) > _LONGEST_RULE:
        return False
    is_stressed = _STRESSED_ORDER.search(plain(passage.text))
    return bool(is_stressed) or stated_kind(passage, names_a_project=False) is Kind.RULE


def _heading_features(passage: Passage, today: date) -> Features:
    *outer, nearest = [plain(heading.text) for heading in passage.entry.headings if heading.level > 1] or [""]
    label = plain(passage.entry.title)
    lead_in = plain(passage.lead_in.text[:60]) if passage.lead_in else ""
    features: Features = {}
    for place, text in {"under": nearest, "within": " ".join(outer), "after": lead_in, "label": label}.items():
        features |= {f"{place}.{signal.name}": 1.0 for signal in _KINDS_OF_HEADING if signal.search(text)}
        if days_in(text, today):
            features[f"{place}.dated"] = 1.0
    return features

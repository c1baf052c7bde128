"""How likely every session is to need a line of MEMORY.md. scripts/fit_need.py fits the weights."""

import math
from collections.abc import Iterator
from datetime import date
from functools import cache
from pathlib import Path

import msgspec

from strata.judge.features import Features, features_of
from strata.judge.kinds import Keeper, stated_kind
from strata.judge.passages import Passage, passages_in
from strata.judge.scores import BASE, score_of
from strata.language.days import days_in
from strata.language.signals import Signal
from strata.markdown.quoting import plain
from strata.model.note import Entry, Note

WEIGHTS_FILE = Path(__file__).with_name("need.json")

_KINDS_OF_HEADING = (Signal("who_heading"), Signal("rules_heading"), Signal("setup_heading"), Signal("diary_heading"))
_STRESSED_ORDER = Signal("stressed_order")
_NEED_OF_A_RULE = 0.5
_LONGEST_RULE = 300


@cache
def weights() -> dict[str, float]:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, float])


def needs(note: Note, today: date) -> dict[Entry, list[float]]:
    """A share from 0 to 1 for each statement of each entry."""
    fitted, found = weights(), dict[Entry, list[float]]()
    for passage, features in need_features(note, today):
        odds = fitted.get(BASE, 0) + sum(value * fitted.get(name, 0) for name, value in features.items())
        least = _NEED_OF_A_RULE if _is_a_rule(passage) else 0
        found.setdefault(passage.entry, []).append(max(least, 1 / (1 + math.exp(-odds))))
    return found


def rules_in(note: Note) -> set[Entry]:
    return {passage.entry for passage in passages_in(note) if _is_a_rule(passage)}


def _is_a_rule(passage: Passage) -> bool:
    """It is missed the most, and is often written at the end of whatever section came last."""
    if len(passage.text) > _LONGEST_RULE:
        return False
    is_stressed = _STRESSED_ORDER.search(plain(passage.text))
    return bool(is_stressed) or stated_kind(passage, names_a_project=False) is Keeper.RULE


def need_features(note: Note, today: date) -> Iterator[tuple[Passage, Features]]:
    passages = passages_in(note)
    for passage, features in zip(passages, features_of(passages), strict=True):
        start = passage.entry.start
        place = {"place.early": math.exp(-start / 2_000), "place.in_the_note": start / len(note.data)}
        if all(heading.level == 1 for heading in passage.entry.headings):
            place["place.preamble"] = 1.0
        worth = score_of({name: value for name, value in features.items() if not name.startswith("place.")})
        yield passage, features | place | {"worth_keeping": worth / 2} | _kinds_above(passage, today)


def _kinds_above(passage: Passage, today: date) -> Features:
    *outer, nearest = [plain(heading.text) for heading in passage.entry.headings if heading.level > 1] or [""]
    label = plain(passage.entry.title)
    lead_in = plain(passage.lead_in.text[:60]) if passage.lead_in else ""
    features: Features = {}
    for place, text in {"under": nearest, "within": " ".join(outer), "after": lead_in, "label": label}.items():
        features |= {f"{place}.{signal.name}": 1.0 for signal in _KINDS_OF_HEADING if signal.search(text)}
        if days_in(text, today):
            features[f"{place}.dated"] = 1.0
    return features

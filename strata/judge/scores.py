"""From a passage's features to the log-odds that its owner would keep it. scripts/fit_keepers.py fits the weights."""

from functools import cache, lru_cache
from pathlib import Path

import msgspec

from strata.judge.features import Features, features_of
from strata.judge.passages import Passage, passages_in
from strata.model.note import Note

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
BASE = "base"
RECALLED = "days.recalled"
CUT = -1.0
"""The lowest score that is suggested, unless a passage is a keeper in so many words, recurs or is often recalled."""
CUT_FOR_A_DEED = 0.2
"""For a line that reads as what was done that day, and not as what is so."""

_LEAST_THAT_COUNTS = 0.15
_MOST_NAMED = 8


@cache
def weights() -> dict[str, float]:
    """No labels show recalls, so that weight alone is set and not fitted."""
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, float]) | {RECALLED: 0.7}


def sum_of(features: Features) -> float:
    fitted = weights()
    return sum(value * fitted.get(name, 0) for name, value in features.items())


def score_of(features: Features) -> float:
    return weights()[BASE] + sum_of(features)


@lru_cache(maxsize=8)
def scored(note: Note) -> list[tuple[Passage, float]]:
    """A journal's passages, each with what it scores by that journal alone."""
    passages = passages_in(note)
    return list(zip(passages, map(score_of, features_of(passages)), strict=True))


def what_counted(features: Features) -> dict[str, float]:
    """The features that moved its score most, and by how much."""
    shares = {name: round(value * weights().get(name, 0), 1) for name, value in features.items()}
    largest = sorted(shares, key=lambda name: (-abs(shares[name]), name))[:_MOST_NAMED]
    return {
        name: shares[name]
        for name in sorted(largest, key=lambda name: -shares[name])
        if abs(shares[name]) >= _LEAST_THAT_COUNTS
    }

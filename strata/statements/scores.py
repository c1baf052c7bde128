"""A passage's features, and from them the log-odds that its owner would keep it.

scripts/fit_keepers.py fits the weights.
"""

import math
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain, groupby
from pathlib import Path

import msgspec

from strata.language.noise import noise
from strata.language.worth import signals_in
from strata.markdown.quoting import plain
from strata.model.note import Form, Note
from strata.statements.passages import Passage, passages_in

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
BASE = "base"
RECALLED = "days.recalled"
CUT = -1.0
"""The lowest score that is suggested, unless a passage is a keeper in so many words, recurs or is often recalled."""
CUT_FOR_A_DEED = 0.2
"""For a line that reads as what was done that day, and not as what is so."""

_SMALLEST_SHARE_NAMED = 0.15
_MOST_FEATURES_NAMED = 8
_NEIGHBOURS = 3
"""On each side."""
_MOST_DETAILS_SCORED = 6
_SHORT_JOURNAL = 30
"""In passages. A line is no likelier to matter in a journal that is shorter still."""
_LABEL = re.compile(r"[^:：]{1,30}[:：]\s*\S")

Features = dict[str, float]
"""By names such as `own.cause`: a place, and a signal there."""


def scored(note: Note) -> list[tuple[Passage, float]]:
    """A journal's passages, less any saved chat, each with what it scores by that journal alone."""
    passages = passages_in(note)
    outside_chats = (pair for pair in _with_their_positions(passages) if not pair[0].is_from_host)
    return [(passage, score_of(_features(passage, position, len(passages)))) for passage, position in outside_chats]


def features_of(passages: list[Passage]) -> Iterator[Features]:
    """The features of each of a note's passages, in order."""
    return (_features(passage, position, len(passages)) for passage, position in _with_their_positions(passages))


def score_of(features: Features) -> float:
    return weights()[BASE] + sum_of(features)


def sum_of(features: Features) -> float:
    fitted = weights()
    return sum([value * fitted.get(name, 0) for name, value in features.items()])


def what_counted(features: Features) -> dict[str, float]:
    """The features that moved the score most, and by how much."""
    shares = {name: round(value * weights().get(name, 0), 1) for name, value in features.items()}
    largest = sorted(shares, key=lambda name: (-abs(shares[name]), name))[:_MOST_FEATURES_NAMED]
    largest.sort(key=lambda name: -shares[name])
    return {name: shares[name] for name in largest if abs(shares[name]) >= _SMALLEST_SHARE_NAMED}


@cache
def weights() -> dict[str, float]:
    """The weight of each feature. That of recalls alone is set and not fitted, since no labels show recalls."""
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, float]) | {RECALLED: 0.7}


def _with_their_positions(passages: list[Passage]) -> Iterator[tuple[Passage, int]]:
    """Each passage with its position in its section."""
    for _, section in groupby(passages, lambda passage: id(passage.section)):
        yield from ((passage, position) for position, passage in enumerate(section))


def _features(passage: Passage, position: int, passages_in_its_note: int) -> Features:
    section = passage.section
    near = [*section[max(0, position - _NEIGHBOURS) : position], *section[position + 1 : position + _NEIGHBOURS + 1]]
    place = {
        "place.first": float(not position),
        "place.far_down": math.log1p(position) / 2,
        "place.long_section": math.log(len(section)) / 2,
        "place.long_journal": math.log(max(passages_in_its_note, _SHORT_JOURNAL)) / 2,
    }
    return _wording_features(passage) | _neighbour_features(near) | _form_features(passage) | place


def _wording_features(passage: Passage) -> Features:
    *outer, nearest = _headings(passage) or [""]
    below = [*passage.details[:_MOST_DETAILS_SCORED], *passage.followers()]
    return (
        _signal_features("own", (passage.text,), 1.3)
        | _signal_features("lead_in", (passage.lead_in.text,) if passage.lead_in else (), 0.8)
        | _signal_features("details", tuple(detail.text for detail in below), 0.5)
        | _signal_features("outer_heading", tuple(outer), 0.8)
        | _signal_features("heading", (nearest,), 1.0)
    )


@lru_cache(maxsize=50)
def _signal_features(place: str, texts: tuple[str, ...], strength: float) -> Features:
    """A feature for each signal in the texts. A long text has many signals by chance, so each counts for less."""
    names = frozenset[str]().union(*map(signals_in, texts))
    return {f"{place}.{name}": strength * math.sqrt(2 / (len(names) + 1)) for name in names}


def _neighbour_features(near: list[Passage]) -> Features:
    features: Features = {}
    for name in chain.from_iterable([signals_in(passage.text) for passage in near]):
        features[f"neighbours.{name}"] = features.get(f"neighbours.{name}", 0) + 0.7 / (len(near) + 1)
    return features


def _headings(passage: Passage) -> list[str]:
    """The texts of the headings above it. The journal's title counts only where there is no other."""
    headings = passage.entry.headings
    return [heading.text for heading in headings if heading.level > 1 or len(headings) == 1]


def _form_features(passage: Passage) -> Features:
    entry, text = passage.entry, plain(passage.text[:1_000])
    length = len(text.encode())  # In UTF-8 a Chinese character is three bytes, and says about as much as three letters.
    flags = {
        "short": length < 20,
        "very_long": length > 300,
        "row": entry.kind is Form.ROW,
        "paragraph": entry.kind is Form.PARAGRAPH,
        "quoted": entry.quoted,
        "task": bool(entry.task),
        "nested": bool(entry.parent_item),
        "has_a_lead_in": bool(passage.lead_in),
        "first_of_its_list": bool(passage.lead_in and passage.lead_in.details[0] is passage),
        "introduces": passage.introduces,
        "has_details": bool(passage.details),
        "has_a_sequel": bool(passage.follower),
        "labelled": bool(_LABEL.match(text)),
        "code": "`" in passage.text,
        "bold": "**" in passage.text,
        "noise": bool(noise(passage.text)),
    }
    amounts = {
        "length": math.log(min(length, 400) + 5) - 4,
        "numbers": min(1, len(re.findall(r"\d+", text)) / 5),
        "deep_heading": len(_headings(passage)) / 2,
        "long_list": math.log(len(passage.lead_in.details)) / 2 if passage.lead_in else 0,
    }
    return {f"form.{name}": float(value) for name, value in (flags | amounts).items() if value}

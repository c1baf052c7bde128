"""What is known of a passage from its own journal: named signals in it and around it, and its form."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from strata.judge.passages import Passage
from strata.language.noise import noise
from strata.language.worth import signals_in
from strata.markdown.quoting import plain
from strata.model.note import Kind

Features = dict[str, float]
"""By names such as `own.cause`: a place, and a signal there."""

_NEIGHBOURS = 3
"""On each side."""
_MOST_DETAILS = 6
_SHORT_JOURNAL = 30
"""In passages. A line is no likelier to matter in a journal that is shorter still."""
_LABEL = re.compile(r"[^:：]{1,30}[:：]\s*\S")


def features_of(passages: list[Passage]) -> Iterator[Features]:
    """For each of a journal's passages, in order."""
    for _, group in groupby(passages, lambda passage: passage.entry.headings):
        section = list(group)
        for position, passage in enumerate(section):
            near = section[max(0, position - _NEIGHBOURS) : position + _NEIGHBOURS + 1]
            place = {
                "place.first": float(not position),
                "place.far_down": math.log1p(position) / 2,
                "place.long_section": math.log(len(section)) / 2,
                "place.long_journal": math.log(max(len(passages), _SHORT_JOURNAL)) / 2,
            }
            neighbours = _neighbours([other for other in near if other is not passage])
            yield {
                name: value
                for name, value in (_wording(passage) | neighbours | _form(passage) | place).items()
                if value
            }


def _wording(passage: Passage) -> Features:
    *outer, nearest = _headings(passage) or [""]
    brought = [*passage.details[:_MOST_DETAILS], *passage.sequels()]
    return (
        _spread("own", [passage.text], 1.3)
        | _spread("lead_in", [passage.lead_in.text] if passage.lead_in else [], 0.8)
        | _spread("details", [detail.text for detail in brought], 0.5)
        | _spread("outer_heading", outer, 0.8)
        | _spread("heading", [nearest], 1.0)
    )


def _spread(place: str, texts: Iterable[str], strength: float) -> Features:
    """A long text has many signals by chance, so each counts for less."""
    names = frozenset[str]().union(*map(signals_in, texts))
    return {f"{place}.{name}": strength * math.sqrt(2 / (len(names) + 1)) for name in names}


def _neighbours(near: list[Passage]) -> Features:
    counts = Counter(name for passage in near for name in signals_in(passage.text))
    return {f"neighbours.{name}": 0.7 * count / (len(near) + 1) for name, count in counts.items()}


def _headings(passage: Passage) -> list[str]:
    """The journal's title counts only where there is no other."""
    headings = passage.entry.headings
    return [heading.text for heading in headings if heading.level > 1 or len(headings) == 1]


def _form(passage: Passage) -> Features:
    entry, text = passage.entry, plain(passage.text[:1_000])
    length = _length(text)
    facts = {
        "short": length < 20,
        "very_long": length > 300,
        "row": entry.kind is Kind.ROW,
        "paragraph": entry.kind is Kind.PARAGRAPH,
        "quoted": entry.quoted,
        "task": bool(entry.task),
        "nested": bool(entry.parent_item),
        "has_a_lead_in": bool(passage.lead_in),
        "first_of_its_list": bool(passage.lead_in and passage.lead_in.details[0] is passage),
        "introduces": passage.introduces,
        "has_details": bool(passage.details),
        "has_a_sequel": bool(passage.sequel),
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
    return {f"form.{name}": float(value) for name, value in (facts | amounts).items()}


def _length(text: str) -> int:
    """In UTF-8, where a Chinese character is three, about as many letters as it says."""
    return len(text.encode())

"""The What, How and Outcome of a record of work, and lines that explain how something is done."""

import re
from collections.abc import Iterator
from functools import lru_cache

from strata.language.signals import Signal
from strata.markdown.quoting import plain
from strata.model.note import Entry

HOW_TO = "how to"

_FIELDS = {"what": Signal("what_field"), "how": Signal("how_field"), "outcome": Signal("outcome_field")}
_HOW_TO = Signal("how_to")
_BEFORE_A_BOLD_FIELD = re.compile(r"(?i)(?=\*\*(?:what|how|outcome|result)\b)")


def know_how_in(entry: Entry) -> tuple[str, ...]:
    """The names of its fields, and `HOW_TO` if it explains how something is done."""
    names = [name for name, _ in fields_in(entry, with_its_heading=True)]
    return (*names, HOW_TO) if _HOW_TO.match(plain(entry.text[:200])) else tuple(names)


def fields_in(entry: Entry, *, with_its_heading: bool) -> Iterator[tuple[str, str]]:
    """The name and the text of each field, be it the item, a line of its paragraph or its heading."""
    parts = [
        plain(part) for part in (_BEFORE_A_BOLD_FIELD.split(entry.text) if "**" in entry.text else [entry.text]) if part
    ]
    if with_its_heading and entry.headings and _names_a_field(entry.headings[-1].text):
        parts.append(f"{plain(entry.headings[-1].text)}: {plain(entry.text)}")
    for part in parts:
        yield from ((name, part[label.end() :]) for name, signal in _FIELDS.items() if (label := signal.match(part)))


@lru_cache(maxsize=50)
def _names_a_field(heading: str) -> bool:
    return any(signal.match(f"{plain(heading)}:") for signal in _FIELDS.values())

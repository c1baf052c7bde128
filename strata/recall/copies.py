"""One statement that stands in many places is one hit."""

import re
from collections.abc import Iterable

from strata.recall.found import Found

_TIME_OR_MARKUP = re.compile(r"^\W*\d\d?:\d\d\W*|[*`]|[.。!！]\s*$")
_SHORTEST_ALONE = 30
"""In bytes. `Backups are off` is another statement under another heading."""
_BEST_HOME = ("L1", "L2", "L3", "inbox", "L4", "note", "archive")


def with_their_copies(rows: Iterable[Found]) -> list[list[Found]]:
    """In the order of each group's first. It is headed by the copy that is highest in the memory, or else newest."""
    groups: dict[object, list[Found]] = {}
    seen: set[tuple[object, str]] = set()
    for row in rows:
        key = _key(row)
        # A note that says a thing twice says it of two things. A journal only repeats itself.
        is_again = row.stratum not in ("L4", "inbox") and (key, row.path) in seen
        groups.setdefault(row.number if is_again else key, []).append(row)
        seen.add((key, row.path))
    for group in groups.values():
        group.sort(key=lambda row: row.day, reverse=True)
        group.sort(key=lambda row: _BEST_HOME.index(row.stratum))
    return list(groups.values())


def _key(row: Found) -> object:
    words = _TIME_OR_MARKUP.sub("", row.text).casefold()
    # What follows a colon may differ.
    if words.endswith((":", "：")) or row.status == "unreadable":
        return row.number
    trail = "" if len(words.encode()) >= _SHORTEST_ALONE and not row.lead_in else row.trail
    return words, row.code, trail, row.project, row.status, row.is_private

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
    for row in rows:
        groups.setdefault(_key(row), []).append(row)
    for group in groups.values():
        group.sort(key=lambda row: row.day, reverse=True)
        group.sort(key=lambda row: _BEST_HOME.index(row.stratum))
    return list(groups.values())


def _key(row: Found) -> object:
    words = _TIME_OR_MARKUP.sub("", row.text).casefold()
    # What follows a colon may differ.
    if words.endswith((":", "：")) or row.status == "unreadable":
        return row.number
    setting = "" if len(words.encode()) >= _SHORTEST_ALONE else row.setting
    return words, setting, row.project, row.status, row.is_private

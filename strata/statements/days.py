"""The day of which a line speaks."""

import re
from datetime import date, timedelta

from strata.language.signals import Signal
from strata.language.times import days_in
from strata.markdown.parts import Part
from strata.markdown.quoting import plain
from strata.memory.facts import day_written
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_DATE_STAMP = Signal("date_stamp")
_DATES_ITS_TEXT = re.compile(r"^\W*$|[(（][^()（）]{0,30}$|\b(?:as of|updated|stand)\W*$", re.IGNORECASE)
_LONGEST_STAMP = 120
_LONGEST_DATE = 22


def day_of(vault: Snapshot, part: Part, today: date) -> date | None:
    """A journal's day; else the day on which Strata captured or filed it; else the nearest date on it or above it.

    A date at the top of the note says too little of any one entry.
    """
    path = part.note.path
    if vault.layout.role(path) is Role.JOURNAL:
        return vault.layout.day_of(path)
    if part.entry and (written := day_written(vault, part.entry)):
        return written
    outwards = (outer for outer in (part, *part.ancestors()) if not outer.is_the_whole)
    return next(filter(None, (date_on(outer, today) for outer in outwards)), None)


def date_on(part: Part, today: date) -> date | None:
    """The date in a heading or in a stamp under it; in an entry, one at its start, in brackets or after `as of`."""
    text = plain(part.text[:300])
    if part.heading:
        text = " ".join([text, *map(_stamp_in, [*part.children[:1], *part.children[-1:]])])
    stamp = _stamp_in(part)
    # A heading's `03-01` is of the past, and may be most of a year old.
    named = days_in(stamp or text, today - timedelta(150))
    days = (day.day for day in named if part.heading or stamp or _DATES_ITS_TEXT.search(day.before))
    return max((day for day in days if day <= today), default=None)


def is_a_stamp(part: Part) -> bool:
    """True for a line such as `Last updated: 2026-03-01`."""
    return len(part.text) <= _LONGEST_STAMP and bool(_stamp_in(part))


def _stamp_in(part: Part) -> str:
    text = plain(part.text[:_LONGEST_STAMP])
    stamp = _DATE_STAMP.match(text) if part.entry else None
    return text[: stamp.end() + _LONGEST_DATE] if stamp else ""

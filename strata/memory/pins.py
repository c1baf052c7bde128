"""Which entries never decay."""

import re
from functools import lru_cache

from msgspec.structs import replace

from strata.language.words import CJK_RUN
from strata.model.note import Entry
from strata.model.settings import Settings


def is_pinned(entry: Entry, settings: Settings) -> bool:
    return is_anchor(entry, settings) or _is_under(entry, settings.preference_headings)


def is_pinned_from_afar(entry: Entry, settings: Settings) -> bool:
    """Only by one word of a longer heading, which stands above its own."""
    names = {*settings.anchor_headings, *settings.preference_headings}
    exact = [heading for heading in entry.headings[:-1] if heading.text.casefold() in names]
    seen_from_near = replace(entry, headings=(*exact, *entry.headings[-1:]))
    return is_pinned(entry, settings) and not is_pinned(seen_from_near, settings)


def is_anchor(entry: Entry, settings: Settings) -> bool:
    if any(entry.has_tag(name.lstrip("#").lower()) for name in settings.pin_tags):
        return entry.has_tag("anchor") or not is_preference(entry, settings)
    return _is_under(entry, settings.anchor_headings)


def is_preference(entry: Entry, settings: Settings) -> bool:
    return _is_under(entry, settings.preference_headings)


def _is_under(entry: Entry, words: tuple[str, ...]) -> bool:
    """A note's title does not count, or `# Notes and lessons` would pin all of it."""
    return any(heading.level > 1 and _holds(heading.text, words) for heading in entry.headings)


@lru_cache(maxsize=1_000)
def _holds(heading: str, words: tuple[str, ...]) -> bool:
    whole = (re.escape(word) if CJK_RUN.search(word) else rf"(?<![a-z]){re.escape(word)}(?![a-z])" for word in words)
    return bool(words and re.search("|".join(whole), heading, re.IGNORECASE))

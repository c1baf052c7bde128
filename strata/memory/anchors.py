"""Which entries never decay, which of those are anchors, and which anchors went missing."""

import re
from functools import lru_cache

from msgspec.structs import replace

from strata.language.words import CJK_RUN
from strata.markdown.extent import home_of, source_of
from strata.memory.lifetimes import lifetimes
from strata.memory.matching import LASTING_NOTES
from strata.memory.private_copies import has_a_private_receipt, has_a_private_source
from strata.model.note import Entry, Form
from strata.model.settings import Settings
from strata.records.archive import archived
from strata.records.history import history_of
from strata.records.state import Anchor
from strata.vault.layout import STRATA
from strata.vault.snapshot import Snapshot, remembered


@remembered
def anchors(vault: Snapshot) -> list[Anchor]:
    return [
        Anchor(
            id=entry.id,
            title=entry.title,
            text=entry.text,
            block_id=entry.block_id,
            source=source_of(note, entry).decode(),
            home=home_of(note, entry),
            private=entry.private,
        )
        for note in vault.notes(*STRATA)
        for entry in note.entries
        if _is_an_anchor_of_its_own(vault, entry)
    ]


@remembered
def missing_anchors(vault: Snapshot) -> list[Anchor]:
    """Those that the last `maintain` saw, that are not to be found, and that nobody let go."""
    history = history_of(vault)
    released = {name for run in history.runs_since_the_state if run.id not in history.undone for name in run.released}
    gone = [anchor for anchor in history.state.anchors if anchor.id not in released and not _lives_on(vault, anchor)]
    return [_as_private_as_its_source(vault, anchor) for anchor in gone]


def lost_anchors(vault: Snapshot) -> list[Anchor]:
    """An anchor in a note that cannot be read today is not known to be lost."""
    return [
        anchor
        for anchor in missing_anchors(vault)
        if not vault.exists(anchor.home.path) or vault.note(anchor.home.path).readable
    ]


def _lives_on(vault: Snapshot, anchor: Anchor) -> bool:
    """As itself, however reworded or moved, as a copy that another note had all along, or archived as private."""
    entry = lifetimes(vault).entry_once_called(anchor.id)
    if (entry is not None and vault.layout.role(entry.path) in LASTING_NOTES) or anchor.text in _texts(vault):
        return True
    return not anchor.private and any(record.private and record.id == anchor.id for record in archived(vault))


def _as_private_as_its_source(vault: Snapshot, anchor: Anchor) -> Anchor:
    is_a_copy = has_a_private_source(vault, anchor.home.path, anchor.source.encode(), anchor.text)
    is_retold = has_a_private_receipt(vault, anchor.id)
    return replace(anchor, private=anchor.private or is_a_copy or is_retold)


@remembered
def _texts(vault: Snapshot) -> set[str]:
    return {entry.text for entry in vault.entries(*LASTING_NOTES)}


def _is_an_anchor_of_its_own(vault: Snapshot, entry: Entry) -> bool:
    """The children of an anchor are part of it."""
    if not entry.text or entry.kind is Form.SECTION or not is_anchor(entry, vault.settings):
        return False
    return not (entry.parent_item and is_anchor(entry.parent_item, vault.settings))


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
    return any(heading.level > 1 and names_one_of(heading.text, words) for heading in entry.headings)


@lru_cache(maxsize=1_000)
def names_one_of(heading: str, words: tuple[str, ...]) -> bool:
    """True if the heading has one of these as a whole word."""
    whole = (re.escape(word) if CJK_RUN.search(word) else rf"(?<![a-z]){re.escape(word)}(?![a-z])" for word in words)
    return bool(words and re.search("|".join(whole), heading, re.IGNORECASE))

"""The anchors that are there now, and those that went missing."""

from collections import Counter

from strata.language.claims import Claim, ClaimIndex, claim_of
from strata.language.words import phrase_key
from strata.markdown.placing import home_of, source_of
from strata.memory.pins import is_anchor
from strata.model.history import Anchor
from strata.model.note import Entry, Kind
from strata.vault.layout import STRATA, Role
from strata.vault.snapshot import Snapshot, remembered


@remembered
def anchors(vault: Snapshot) -> list[Anchor]:
    """The children of an anchor are part of it, not anchors of their own."""
    return [
        Anchor(
            entry.id,
            entry.title,
            entry.text,
            entry.block_id,
            source_of(note, entry).decode(),
            home_of(note, entry),
            entry.private,
        )
        for note in vault.notes(*STRATA)
        for entry in note.entries
        if entry.text
        and entry.kind is not Kind.SECTION
        and is_anchor(entry, vault.settings)
        and not _within_anchor(vault, entry)
    ]


@remembered
def missing_anchors(vault: Snapshot) -> list[Anchor]:
    """Those that the last `maintain` saw, that are not to be found, and that nobody let go."""
    history = vault.history
    later = (run for run in history.runs if run.number > history.state.run and run.id not in history.undone)
    released = {name for run in later for name in run.released}
    return _vanished(
        vault, [anchor for anchor in history.state.anchors if anchor.id not in released], history.state.anchors
    )


def lost_anchors(vault: Snapshot) -> list[Anchor]:
    """An anchor in a note that cannot be read today is not known to be lost."""
    return [
        anchor
        for anchor in missing_anchors(vault)
        if not vault.exists(anchor.home.path) or vault.note(anchor.home.path).readable
    ]


def _vanished(vault: Snapshot, sought: list[Anchor], known: tuple[Anchor, ...]) -> list[Anchor]:
    """Those of the sought anchors that no entry carries on, by its id, block id, title or most of its words."""
    entries = list(vault.entries(*STRATA, Role.TOPIC)) if sought else []
    present = {entry.id for entry in entries}
    sought = [anchor for anchor in sought if anchor.id not in present]
    if not sought:
        return []
    # Only a new entry can be what an anchor became.
    accounted = {*vault.history.state.entries, *(anchor.id for anchor in known)}
    others = [entry for entry in entries if entry.id not in accounted]
    block_ids = {entry.block_id for entry in others} - {""}
    titles = {phrase_key(entry.title) for entry in others if entry.title}
    bearers = Counter(phrase_key(anchor.title) for anchor in known)
    wordings = ClaimIndex((claim_of(entry.text), entry) for entry in others)
    texts = {entry.text for entry in entries}
    return [
        anchor
        for anchor in sought
        if anchor.text not in texts
        and anchor.block_id not in block_ids
        and not (phrase_key(anchor.title) in titles and bearers[phrase_key(anchor.title)] == 1)
        and not any(_reworded(claim_of(anchor.text), claim) for claim, _ in wordings.near(claim_of(anchor.text)))
    ]


def _reworded(old: Claim, new: Claim) -> bool:
    return len(old.words & new.words) >= 0.5 * len(old.words)


def _within_anchor(vault: Snapshot, entry: Entry) -> bool:
    return entry.parent is not None and entry.parent.kind is Kind.ITEM and is_anchor(entry.parent, vault.settings)

from collections.abc import Iterator

from strata.markdown.quoting import excerpt
from strata.memory.anchors import anchors, lost_anchors
from strata.memory.visibility import quoted
from strata.model.finding import Code, Finding, Severity
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot


def no_anchors(vault: Snapshot) -> Iterator[Finding]:
    """Without anchors nothing in L1 is marked as too dear to lose, so no loss would be noticed."""
    for note in vault.notes(Role.MEMORY) if vault.layout.kind.has_anchors else ():
        if note.readable and all(anchor.home.path != note.path for anchor in anchors(vault)):
            message = (
                "It has no anchor. Put what must never be forgotten under a heading named Anchors, "
                "and Strata will tell you if any of it disappears."
            )
            yield Finding(Code.ANCHORS_MISSING, note.path, message)


def vanished_anchors(vault: Snapshot) -> Iterator[Finding]:
    """Agents rewrite their memory, and drop things. The finding quotes the anchor, which says what then breaks."""
    for anchor in lost_anchors(vault):
        words = quoted(anchor, 300)
        message = (
            f"An anchor is gone: “{words}” `strata restore {anchor.id}` brings it back; "
            f"`strata restore --dismiss {anchor.id}` lets it go."
        )
        yield Finding(Code.ANCHOR_LOST, anchor.home.path, message, None, excerpt(words, 60), Severity.ERROR)

"""What must stay where it is, whatever is made of its words."""

from strata.links.resolver import heading_key, links_of
from strata.markdown.comments import MANAGED_BEGIN, lone_markers
from strata.markdown.lines import overlaps
from strata.markdown.parts import Part
from strata.memory.anchors import is_pinned
from strata.memory.lifetimes import lifetimes
from strata.memory.uses import block_named
from strata.memory.visibility import SUGGESTION, Reason, View
from strata.model.note import Note
from strata.records.history import history_of
from strata.vault.snapshot import Snapshot, remembered


def must_stay(vault: Snapshot, part: Part) -> bool:
    """It holds something that is hidden, that a link leads to, or that a tool looks for."""
    note, view = part.note, View(vault, SUGGESTION)
    if holds_hidden_words(vault, note, *part.span):
        return True
    if MANAGED_BEGIN.encode() in part.source() or lone_markers(part.source()):
        return True
    if any(view.why_hidden(entry) not in (None, Reason.SUPERSEDED) for entry in part.entries):
        return True
    blocks = (f"^{entry.block_id}" for entry in part.entries if entry.block_id)
    return any((note.path, block) in _linked(vault) for block in blocks) or any(
        is_linked_heading(vault, inner) for inner in part.walk()
    )


def holds_hidden_words(vault: Snapshot, note: Note, start: int, end: int) -> bool:
    return overlaps(View(vault, SUGGESTION).private_spans(note), start, end) or note.holds_a_secret(start, end)


def is_linked_heading(vault: Snapshot, part: Part) -> bool:
    return bool(part.heading) and (part.note.path, heading_key(part.text)) in _linked(vault)


def holds_a_pin(vault: Snapshot, part: Part) -> bool:
    return any(is_pinned(entry, vault.settings) for entry in part.entries)


def was_taken_back(vault: Snapshot, part: Part) -> bool:
    """`undo` or `restore` returned some of it, so it is never moved unattended again."""
    spared = history_of(vault).spared
    return bool(spared) and any(name in spared for entry in part.entries for name in lifetimes(vault).ids(entry))


@remembered
def _linked(vault: Snapshot) -> set[tuple[str | None, str]]:
    """The headings and blocks that links lead to, each with its note."""
    targets = set()
    for link in links_of(vault):
        if "#" in link.target:
            names = [f"^{block_named(link)}"] if block_named(link) else map(heading_key, link.target.split("#")[1:])
            targets |= {(vault.layout.first_name(link.resolved), name) for name in names}
    return targets

"""The entries that a proposal names. It lapses when they change."""

from collections.abc import Sequence

from strata.markdown.parts import Part, parts_of, with_what_they_empty
from strata.memory.movable import must_stay
from strata.model.change import digest_of
from strata.model.errors import DroppedError
from strata.model.note import Entry
from strata.records.proposal import Target
from strata.vault.snapshot import Snapshot


def target_of(vault: Snapshot, entry: Entry) -> Target:
    """Copies share an id and are numbered. They are counted, so that the last cannot inherit the first one's fate."""
    note = vault.note(entry.path)
    copies = sum(other.text == entry.text for other in note.entries)
    words = [f"{member.task} {member.text}" for member in note.family(entry)]
    return Target(entry.path, entry.id, digest_of("\n".join([str(copies), *words]).encode()))


def parts_named(vault: Snapshot, targets: Sequence[Target]) -> list[Part]:
    """The outermost, in their notes' order."""
    parts = {_part_named(vault, target) for target in targets}
    outermost = (part for part in parts if parts.isdisjoint(part.ancestors()))
    return sorted(outermost, key=lambda part: (part.note.path, part.start))


def _part_named(vault: Snapshot, target: Target) -> Part:
    parts = parts_of(vault.note(target.path)).walk() if vault.exists(target.path) else ()
    part = next((part for part in parts if part.entry and part.entry.id == target.id), None)
    if not part or not part.entry or target_of(vault, part.entry) != target:
        raise DroppedError("an entry of it has changed, or cannot be taken out by itself")
    return part


def in_runs(vault: Snapshot, parts: list[Part]) -> list[list[Part]]:
    """Neighbours together. A whole list or section is one neighbour to the next."""
    blocks = with_what_they_empty(parts, lambda outer: not must_stay(vault, outer))
    runs: list[list[Part]] = []
    above = None
    for block in sorted(blocks, key=lambda block: (block.note.path, block.start)):
        if not above or above.note is not block.note or block.note.data[above.end : block.start].strip():
            runs.append([])
        runs[-1] += [part for part in parts if block.holds(part)]
        above = block
    return runs

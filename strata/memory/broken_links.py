"""The broken links, each with what it probably meant. After an edit, mostly only that note is looked at again."""

from zlib import crc32

from msgspec import Struct

from strata.links.guesses import Guess, Guesser
from strata.links.resolver import ResolvedLink, resolver_of
from strata.records.history import history_of
from strata.vault import cache
from strata.vault.locate import cache_folder
from strata.vault.snapshot import Snapshot, remembered

Guessed = tuple[ResolvedLink, Guess | None]


class _Known(Struct, array_like=True):
    surroundings: str
    """Stands for all that the answer depends on, besides what the notes say."""
    stamps: list[str]
    landmarks: list[int]
    """These two have one for each note, in the order of the listing."""
    by_note: dict[str, list[Guessed]]


@remembered
def broken_links_of(vault: Snapshot) -> list[Guessed]:
    """Those of every note whose links count, in order."""
    # Where a note has gone, any other note's text may show that it is the same.
    if vault.as_on_disk is not vault or not all(map(vault.exists, history_of(vault).state.link_targets)):
        by_note = _looked_for_in(vault, vault.authored)
    else:
        file = cache_folder(vault.root) / "answers.db"
        by_note = cache.updated(file, "broken links", _Known, lambda known: _brought_up_to_date(vault, known)).by_note
    return [broken for path in sorted(by_note) for broken in by_note[path]]


def _brought_up_to_date(vault: Snapshot, known: _Known | None) -> _Known:
    disk = vault.disk
    others = "\0".join(
        [*disk.listing.attachments, *sorted(filter(vault.layout.is_a_second_name, disk.listing.linked_notes))]
    )
    surroundings = f"{disk.arrangement} {crc32(others.encode())} {vault.layout.kind.name}"
    stamps = list(disk.stamp_keys.values())
    if known and known.surroundings == surroundings:
        notes = zip(disk.stamp_keys, stamps, known.stamps, known.landmarks, strict=True)
        changed = {path: landmarks for path, stamp, before, landmarks in notes if not stamp or stamp != before}
        if not changed:
            return known
        if all(vault.outline(path).landmarks == landmarks for path, landmarks in changed.items()):
            authored = [path for path in changed if vault.is_authored(path, vault.outline(path))]
            rest = {path: broken for path, broken in known.by_note.items() if path not in changed}
            return _Known(surroundings, stamps, known.landmarks, rest | _looked_for_in(vault, authored))
    outlines = [vault.outlines[path] for path in disk.stamp_keys]
    # A note that could not be opened may open next time, with no change to its stamp.
    stamps = [stamp if outline.digest else "" for stamp, outline in zip(stamps, outlines, strict=True)]
    return _Known(
        surroundings, stamps, [outline.landmarks for outline in outlines], _looked_for_in(vault, vault.authored)
    )


def _looked_for_in(vault: Snapshot, paths: list[str]) -> dict[str, list[Guessed]]:
    guesser = Guesser(vault, history_of(vault).state.link_targets)
    links_in = resolver_of(vault).links_in
    found = ((path, links_in(path, only_broken=True)) for path in paths)
    return {path: [(link, guesser.guess(link)) for link in links] for path, links in found if links}

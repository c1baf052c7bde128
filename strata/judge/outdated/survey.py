"""The notes that are searched for outdated entries: all of them, or as many as a daily run has time for."""

import math
from functools import cached_property

from strata.judge.outdated.claims import Claim
from strata.judge.outdated.later import Later, later_texts
from strata.language.key_words import WordIndex
from strata.markdown.parts import parts_of
from strata.memory.visibility import SUGGESTION, View
from strata.model.note import Note
from strata.records.review_note import notes_in_doubt
from strata.vault.layout import STRATA, Role
from strata.vault.snapshot import Snapshot

_BYTES_A_DAY = 30_000
"""Of core and topic notes, which only grow."""


class Survey:
    def __init__(self, vault: Snapshot, notes: list[Note]) -> None:
        self.vault = vault
        self.notes = notes

    @classmethod
    def of(cls, vault: Snapshot, *, everything: bool) -> "Survey":
        waiting = set() if everything else _not_todays(vault)
        paths = (path for path in vault.paths_of(*STRATA, Role.TOPIC) if path not in waiting)
        return cls(
            vault, [note for note in map(vault.note, paths) if not (note.outline.generated or note.is_a_drawing)]
        )

    @cached_property
    def claims(self) -> list[Claim]:
        view = View(self.vault, SUGGESTION)
        parts = (part for note in self.notes for part in parts_of(note).walk() if part.text)
        return [Claim(self.vault, part, part.entry) for part in parts if part.entry and view.shows(part.entry)]

    @cached_property
    def by_word(self) -> WordIndex[Claim]:
        return WordIndex((claim.words, claim) for claim in self.claims)

    @cached_property
    def later_texts(self) -> list[Later]:
        return later_texts(self.vault, self.claims)


def _not_todays(vault: Snapshot) -> set[str]:
    """They take turns. One stays in while the review note has a suggestion about it."""
    paths = vault.paths_of(Role.CORE, Role.TOPIC)
    days = math.ceil(sum(map(vault.size, paths)) / _BYTES_A_DAY)
    if days <= 1:
        return set()
    todays = paths[vault.today.toordinal() % days :: days]
    return {*paths} - {*todays} - notes_in_doubt(vault)

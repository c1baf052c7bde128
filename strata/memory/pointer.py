"""The line of MEMORY.md that says where its moved parts went."""

import re
from collections.abc import Sequence

from strata.markdown.parts import Part, parts_of
from strata.memory.budget import Budget
from strata.model.note import Note

HEADING = "Elsewhere"
MOVED_FROM_MEMORY = "Moved from MEMORY"
"""The topic note that takes the links for which the pointer has no room."""
LINK = re.compile(r"\[\[[^\[\]]+\]\]")

_OPENING = "Moved from here:"
_POINTER = re.compile(rf"{_OPENING} (?:{LINK.pattern}(?:, )?)+")
_SHARE_OF_THE_BUDGET = 0.04
_LEAST_ROOM = 100


def pointer_in(note: Note) -> Part | None:
    """One that the owner has added words to is the owner's."""
    return next((part for part in parts_of(note).walk() if part.entry and is_a_pointer(part.text)), None)


def is_a_pointer(text: str) -> bool:
    return bool(_POINTER.fullmatch(text))


def pointer_to(links: Sequence[str]) -> str:
    return f"{_OPENING} {', '.join(links)}"


def room_for_a_pointer(budget: Budget) -> int:
    """In characters. However many notes there come to be, it grows no further."""
    return max(_LEAST_ROOM, int((budget.loading.characters or budget.characters) * _SHARE_OF_THE_BUDGET))


def growth_of_the_pointer(pointer: Part | None, budget: Budget) -> tuple[int, int]:
    """The most lines and characters that a move can add to MEMORY.md."""
    frame = "\r\n" if pointer else f"\r\n## {HEADING}\r\n\r\n\r\n"
    words = max(0, room_for_a_pointer(budget) - (pointer.characters if pointer else 0))
    return 0 if pointer else frame.count("\n"), len(frame) + words

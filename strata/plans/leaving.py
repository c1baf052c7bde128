"""Which of the parts that should leave a note can, without changing how the rest of it reads."""

from collections.abc import Callable, Sequence
from typing import TypeVar

_Piece = TypeVar("_Piece")


def removable(
    pieces: Sequence[_Piece], objection: Callable[[Sequence[_Piece]], str], refuse: Callable[[_Piece, str], None]
) -> list[_Piece]:
    """One that cannot go does not hold the others back."""

    def search(tried: Sequence[_Piece], also: Sequence[_Piece]) -> list[_Piece]:
        cause = objection([*also, *tried]) if tried else ""
        if not cause:
            return list(tried)
        if len(tried) == 1:
            refuse(tried[0], cause)
            return []
        first = search(tried[: len(tried) // 2], also)
        return first + search(tried[len(tried) // 2 :], [*also, *first])

    return search(pieces, ())

"""Small pieces of English that messages share."""

from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    """`1 entry`, `2,000 entries`."""
    if number == 1:
        return f"1 {noun}"
    plural = noun[:-1] + "ies" if noun.endswith("y") and not noun.endswith("ay") else noun + "s"
    return f"{number:,} {plural}"


def listed(words: Sequence[str], most: int = 5) -> str:
    """`a, b and c`, or `a, b and 7 more`."""
    shown = [*words[:most], f"{len(words) - most:,} more"] if len(words) > most else list(words)
    if len(shown) < 2:
        return "".join(shown)
    return f"{', '.join(shown[:-1])} and {shown[-1]}"


def clipped(text: str, most: int) -> str:
    """The text, or as much as fits, cut between words where there are any."""
    if len(text) <= most:
        return text
    cut = text.rfind(" ", most * 2 // 3, most)
    return text[: cut if cut > 0 else most - 1].rstrip(" ,;:") + "…"

"""What a text costs a model."""

from math import ceil
from string import ascii_letters

_LETTERS = f"{ascii_letters} ".encode()


def estimate_tokens(text: str) -> int:
    """On the safe side: three letters to a token, one for each digit or mark, and two for a Chinese character."""
    in_ascii = text.encode("ascii", "ignore")
    marks = len(in_ascii.translate(None, _LETTERS))
    return ceil((len(in_ascii) - marks) / 3 + marks + (len(text.encode()) - len(in_ascii)) * 2 / 3)

"""Where one sentence ends and the next begins."""

import re

_END = re.compile(
    r"(?<=[.!?;])(?<!\b[^\W\d]\.[^\W\d]\.)(?<!\b[A-Z]\.)(?<!\b(?:Dr|Mr|Ms|St|No|vs|ca)\.)(?<!\b(?:Mrs|etc)\.)"
    r"(?<!\bincl\.)(?<!\bapprox\.)\s+|(?<=[。！？；])"
)


def sentences(text: str) -> list[str]:
    """Each with its closing mark. A semicolon ends one too, and an abbreviation's full stop does not."""
    return [sentence for sentence in _END.split(text) if sentence.strip()]


def first_sentence(text: str) -> str:
    return _END.split(text, maxsplit=1)[0]


def sentence_ends(text: str) -> list[int]:
    """The position after each closing mark that more text follows."""
    return [end.start() for end in _END.finditer(text)]

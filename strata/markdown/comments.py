"""Where a note's comments are: HTML, Obsidian's `%%`, and the block that Strata manages for a host."""

import re

from strata.markdown.lines import Span

MANAGED_BEGIN = "<!-- strata:begin -->"
MANAGED_END = "<!-- strata:end -->"

_CLOSERS = {MANAGED_BEGIN.encode(): MANAGED_END.encode(), b"<!--": b"-->", b"%%": b"%%"}
_OPENER = re.compile(b"|".join(map(re.escape, _CLOSERS)))


def comments(prose: bytes) -> list[Span]:
    """The comments in a note whose code is blanked."""
    spans, position = [], 0
    unclosed: set[bytes] = set()
    while opener := _OPENER.search(prose, position):
        start, position = opener.span()
        if prose[start - 1 : start] == b"\\":
            continue
        closer = _CLOSERS[opener[0]]
        end = -1 if closer in unclosed else prose.find(closer, position)
        if end >= 0:
            position = end + len(closer)
            spans.append((start, position))
        elif start == 0 or prose[start - 1 : start] == b"\n":
            # Left open at the start of a line, it hides the rest. Within a line, it is only text.
            return [*spans, (start, len(prose))]
        else:
            unclosed.add(closer)
    return spans

"""Where a note's comments are: HTML, Obsidian's `%%`, the block that Strata manages for a host, and a host's own."""

import re
from collections import Counter

from strata.markdown.lines import Span, blanked, merged

MANAGED_BEGIN = "<!-- strata:begin -->"
MANAGED_END = "<!-- strata:end -->"

# OpenClaw writes these into daily notes, and they only repeat what other notes say.
_DREAMS = {
    b"<!-- openclaw:dreaming:%b:start -->" % phase: b"<!-- openclaw:dreaming:%b:end -->" % phase
    for phase in (b"light", b"rem", b"deep")
}
_HALF_OF_A_PAIR = (
    rb"(?i)<!-- *(?:([\w:.-]{1,80})[ :_-](?:start|begin|end)|(?:start|begin|end)[ :_-]([\w :.-]{1,80}?)) *-->"
)
_CLOSERS = {MANAGED_BEGIN.encode(): MANAGED_END.encode(), **_DREAMS, b"<!--": b"-->", b"%%": b"%%"}
_OPENER = re.compile(b"|".join(map(re.escape, _CLOSERS)))


_UNTRUSTED = rb"(?s)<<<EXTERNAL_UNTRUSTED_CONTENT.*?(?:<<<END_EXTERNAL_UNTRUSTED_CONTENT[^>]*>*|\Z)"
_HOST_TAG = rb"<(/?)([A-Za-z]+(?:[-_][A-Za-z]+)+|system|thinking)(?: [^<>\n]{0,200})?>"


def host_notices(data: bytes) -> list[Span]:
    """Text in a pair of tags that HTML does not have, such as `<system-reminder>`, or in OpenClaw's wrapper."""
    spans, opened = [found.span() for found in re.finditer(_UNTRUSTED, data)], {}
    for tag in re.finditer(_HOST_TAG, data):
        if not tag[1]:
            opened[tag[2]] = tag.start()
        elif tag[2] in opened:
            spans.append((opened.pop(tag[2]), tag.end()))
    return merged(spans)


def without_dreams(data: bytes) -> bytes:
    if b"openclaw:dreaming" not in data:
        return data
    return blanked(data, [span for span in comments(data) if data.startswith(tuple(_DREAMS), span[0])])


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


def lone_markers(data: bytes) -> list[re.Match[bytes]]:
    """Comments such as `<!-- log:start -->`, by which a tool finds its text, whose other half is not in these lines."""
    markers = list(re.finditer(_HALF_OF_A_PAIR, data))
    counts = Counter(marker[1] or marker[2] for marker in markers)
    return [marker for marker in markers if counts[marker[1] or marker[2]] % 2]

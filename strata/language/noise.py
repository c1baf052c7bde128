"""What journals are full of, and nobody wants kept."""

import re
from functools import lru_cache

from strata.language.key_words import key_words, value_words
from strata.language.signals import Signal
from strata.markdown.quoting import plain
from strata.markdown.secrets import MASK

STATUS_LINE = "a status line"
BARE_COMMAND = "a bare command"

_HEARTBEAT = Signal("heartbeat")
_GREETING = Signal("greeting")
_TEMPLATE_TEXT = Signal("template_text")
_STATUS_LINE = Signal("status_line")
_RULE_OR_REASON = Signal("rule_or_reason")
_BARE_COMMAND = Signal("bare_command")
_CUT_OFF = Signal("cut_off")
_CONTINUATION = Signal("continuation")

_LINK_OR_PUNCTUATION = re.compile(r"\[\[[^\[\]]*\]\]|\W")
# Noise shows itself early, so the rest of a long entry is not read.
_OPENING_CHARACTERS = 1_000


@lru_cache(maxsize=1_000)
def noise(markdown: str) -> str:
    """What kind of routine this is, or nothing if it may be worth keeping."""
    opening = markdown[:_OPENING_CHARACTERS]
    text = plain(opening)
    if _HEARTBEAT.search(text):
        return "a heartbeat"
    if _GREETING.search(text):
        return "a greeting"
    if _TEMPLATE_TEXT.search(text):
        return "template text"
    if _STATUS_LINE.search(text) and not _RULE_OR_REASON.search(text):
        return STATUS_LINE
    if _BARE_COMMAND.search(opening):
        return BARE_COMMAND
    return ""


def is_fragment(markdown: str) -> bool:
    """Whether it cannot stand alone: too short, only links, cut off, or leaning on the sentence before."""
    text = plain(markdown)
    is_too_short = len(key_words(markdown)) < 3 or len(shape(markdown)) < 2
    is_only_links = not _LINK_OR_PUNCTUATION.sub("", markdown)
    return is_too_short or is_only_links or MASK in text or bool(_CUT_OFF.search(text) or _CONTINUATION.match(text))


def shape(markdown: str) -> frozenset[str]:
    """What stays the same when a line is written again each day with other numbers."""
    return key_words(markdown) - value_words(markdown)

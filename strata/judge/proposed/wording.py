"""A model's words as one entry, which says no value and does nothing that its grounds do not."""

import re

from strata.judge.retelling import LONGEST
from strata.language.literals import literals_not_in
from strata.markdown.entries import read_note
from strata.markdown.quoting import as_entry, excerpt, one_line, plain
from strata.markdown.secrets import MASK, redact
from strata.markdown.tags import PIN
from strata.model.errors import DroppedError
from strata.records.curation import Proposal

_CODE = r"`[^`]+`"
_LINK = r"\[\[[^\[\]]+\]\]|\[[^\[\]]*\]\([^()\s]*\)"
_TAG = rf"(?<![A-Za-z0-9&/#\\_-])#[\w/-]*[^\W\d][\w/-]*|{PIN}"
_IDENTIFIER = r"\b\w+(?:<\w+>|\[\w*\]|::\w+)+"
_MARK = r"!(?=\[)|[\[\]`]|<(?![\s\d=])|::"
_MARKUP = re.compile(rf"(?P<code>{_CODE})|(?P<whole>{_LINK}|{_TAG}|{_IDENTIFIER})|{_MARK}")
_HARMLESS = {"[": "(", "]": ")", "<": "‹", "::": ":"}
_LONGEST_REASON = 200


def checked_text(text: str, grounds: str) -> str:
    line = one_line(text).removeprefix("- ")
    if len(line) > LONGEST:
        raise DroppedError(f"its text is longer than {LONGEST} characters")
    if MASK in line or redact(line) != line:
        raise DroppedError("its text holds a credential")
    if invented := literals_not_in(line, grounds):
        listed = ", ".join(excerpt(literal, 60) for literal in invented[:5])
        raise DroppedError(f"its text has {listed}, which neither its quote's passage nor its entries have")
    entry_text = as_entry(_MARKUP.sub(lambda found: _tamed(found, grounds), line))
    entries = read_note("", f"- {entry_text}".encode()).entries
    if len(entries) != 1 or not re.search(r"\w", entries[0].text):
        raise DroppedError("its text says nothing")
    return entry_text


def _tamed(found: re.Match[str], grounds: str) -> str:
    """A link or a tag of the model's own could lead anywhere, or pin or hide the entry."""
    markup = found[0]
    if found["code"] or (found["whole"] and re.search(rf"{re.escape(markup)}(?![\w/-])", grounds, re.ASCII)):
        return markup
    words = re.sub(_TAG, lambda tag: tag[0][1:], plain(markup))
    return re.sub(_MARK, lambda mark: _HARMLESS.get(mark[0], ""), words) if markup != "!" else ""


def reason_of(proposal: Proposal) -> str:
    return f"Proposed by your model. {excerpt(proposal.reason, _LONGEST_REASON)}".strip()

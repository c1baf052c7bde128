"""A model's words as one entry, which says no value and does nothing that its grounds do not."""

import re

from strata.language.literals import literals_not_in, names_not_in
from strata.markdown.entries import read_note
from strata.markdown.quoting import as_entry, excerpt, one_line, plain
from strata.markdown.secrets import MASK
from strata.markdown.suspects import redact_on_suspicion
from strata.markdown.tags import PIN
from strata.memory.owner import owners_names
from strata.model.errors import DroppedError
from strata.model.note import name_of_note
from strata.records.proposal import Proposal
from strata.statements.standalone import LONGEST
from strata.vault.layout import LIVE
from strata.vault.snapshot import Snapshot

_CODE = r"`[^`]+`"
_LINK = r"\[\[[^\[\]]+\]\]|\[[^\[\]]*\]\([^()\s]*\)"
_TAG = rf"(?<![A-Za-z0-9&/#\\_-])#[\w/-]*[^\W\d][\w/-]*|{PIN}"
_IDENTIFIER = r"\b\w+(?:<\w+>|\[\w*\]|::\w+)+"
_MARK = r"!(?=\[)|[\[\]`]|<(?![\s\d=])|::"
_MARKUP = re.compile(rf"(?P<code>{_CODE})|(?P<whole>{_LINK}|{_TAG}|{_IDENTIFIER})|{_MARK}")
_HARMLESS = {"[": "(", "]": ")", "<": "‹", "::": ":"}
_LONGEST_REASON = 200


def checked_text(vault: Snapshot, text: str, grounds: str) -> str:
    line = one_line(text).removeprefix("- ")
    if len(line) > LONGEST:
        raise DroppedError(f"its text is longer than {LONGEST} characters")
    if MASK in line or redact_on_suspicion(line) != line:
        raise DroppedError("its text holds a credential")
    known_names = " ".join(
        [*owners_names(vault), *map(name_of_note, vault.paths_of(*LIVE)), *(project.name for project in vault.projects)]
    )
    if invented := [*literals_not_in(line, grounds), *names_not_in(line, f"{grounds}\n{known_names}")]:
        listed = ", ".join(excerpt(literal, 60) for literal in invented[:5])
        raise DroppedError(f"its text has {listed}, which neither its quote's passage nor its entries have")
    entry_text = as_entry(_MARKUP.sub(lambda match: _made_harmless(match, grounds), line))
    entries = read_note("", f"- {entry_text}".encode()).entries
    if len(entries) != 1 or not re.search(r"\w", entries[0].text):
        raise DroppedError("its text says nothing")
    return entry_text


def _made_harmless(match: re.Match[str], grounds: str) -> str:
    """The markup, made harmless unless it is code or in the grounds. A new link or tag could lead away, pin or hide."""
    markup = match[0]
    if match["code"] or (match["whole"] and re.search(rf"{re.escape(markup)}(?![\w/-])", grounds, re.ASCII)):
        return markup
    words = re.sub(_TAG, lambda tag: tag[0][1:], plain(markup))
    return re.sub(_MARK, lambda mark: _HARMLESS.get(mark[0], ""), words) if markup != "!" else ""


def reason_of(proposal: Proposal, doubt: str = "") -> str:
    warning = f" Read it beside its source: it {doubt}." if doubt else ""
    return f"Proposed by your model.{warning} {excerpt(proposal.reason, _LONGEST_REASON)}".strip()

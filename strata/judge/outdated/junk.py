"""Log lines, scraps of a chat and placeholders."""

import re
from collections.abc import Iterator

from strata.judge.outdated.claims import Claim, Fault
from strata.judge.outdated.survey import Survey
from strata.language.signals import Signal

_LOG_LINE = Signal("log_line")
_PLACEHOLDER = Signal("placeholder")
_PROMOTED_SCRAP = Signal("promoted_scrap")
_TURN = Signal("turn_of_a_chat")
_RULE_OR_REASON = Signal("rule_or_reason")
_GIVES_A_RULE = Signal("gives_a_rule")

_SOURCE = re.compile(r"source=(\S+\.md)")
_LONGEST_TO_BE_SURE = 120
_LONGEST_NAME = 40
"""`Assistant: Alfred` is a field, and no turn."""


def junk(survey: Survey) -> Iterator[Fault]:
    for claim in survey.claims:
        if _PROMOTED_SCRAP.search(claim.entry.text[-300:]):
            if not _GIVES_A_RULE.search(claim.text) and _has_its_source(claim):
                yield Fault("junk", claim.part, "A scrap that its host copied from a journal, which still has it.")
        elif not claim.part.children and (fault := _fault_in(claim)):
            yield fault


def _has_its_source(claim: Claim) -> bool:
    """Else the scrap is the only copy."""
    source = _SOURCE.search(claim.entry.text)
    return not source or claim.vault.exists(source[1])


def _fault_in(claim: Claim) -> Fault | None:
    text = claim.text
    # Under a lead-in or another item, such a line is an example of something.
    is_an_example = bool(claim.above and claim.above[0].entry)
    if _LOG_LINE.search(text) and not is_an_example and not _RULE_OR_REASON.search(text):
        is_timed = text.lstrip("[(")[:1].isdigit()
        return Fault("junk", claim.part, "A line of a log.", certain=is_timed and len(text) <= _LONGEST_TO_BE_SURE)
    if _TURN.match(text) and not is_an_example and (len(text) > _LONGEST_NAME or text.startswith("assistant")):
        return Fault("junk", claim.part, "A scrap of a chat.")
    if is_a_placeholder(text):
        return Fault("junk", claim.part, "A placeholder that was never filled in.")
    return None


def is_a_placeholder(text: str) -> bool:
    return len(text) <= _LONGEST_TO_BE_SURE and bool(_PLACEHOLDER.search(text))

"""Log lines, scraps of a chat and placeholders."""

import re
from collections.abc import Iterator

from strata.language.noise import noise
from strata.language.signals import Signal
from strata.model.statement import Kind
from strata.suggest.outdated.survey import Fault, Memory, Survey
from strata.vault.snapshot import Snapshot

_LOG_LINE = Signal("log_line")
_PLACEHOLDER = Signal("placeholder")
_PROMOTED_SCRAP = Signal("promoted_scrap")
_TURN = Signal("turn_of_a_chat")
_RULE_OR_REASON = Signal("rule_or_reason")
_GIVES_A_RULE = Signal("gives_a_rule")

_SOURCE = re.compile(r"source=(\S+\.md)")
_LONGEST_PLAIN_JUNK = 120
_LONGEST_NAME_FIELD = 40
"""`Assistant: Alfred` is a field, and no turn."""


def junk(survey: Survey) -> Iterator[Fault]:
    for memory in survey.memories:
        if _PROMOTED_SCRAP.search(memory.entry.text[-300:]):
            if memory.statement.kind is Kind.NOISE and noise(memory.text):
                yield Fault("junk", memory.part, "A routine line that its host copied from a journal.")
            elif not _GIVES_A_RULE.search(memory.text) and _has_its_source(survey.vault, memory):
                yield Fault("junk", memory.part, "A scrap that its host copied from a journal, which still has it.")
        elif not memory.part.children and (fault := _fault_in(memory)):
            yield fault


def _has_its_source(vault: Snapshot, memory: Memory) -> bool:
    """True unless the journal that it names is gone, which makes the scrap the only copy."""
    source = _SOURCE.search(memory.entry.text)
    return not source or vault.exists(source[1])


def _fault_in(memory: Memory) -> Fault | None:
    text = memory.text
    # Under a lead-in or another item, such a line is an example of something.
    is_an_example = bool(memory.above and memory.above[0].entry)
    if _LOG_LINE.search(text) and not is_an_example and not _RULE_OR_REASON.search(text):
        is_timed = text.lstrip("[(")[:1].isdigit()
        return Fault("junk", memory.part, "A line of a log.", certain=is_timed and len(text) <= _LONGEST_PLAIN_JUNK)
    if _TURN.match(text) and not is_an_example and (len(text) > _LONGEST_NAME_FIELD or text.startswith("assistant")):
        return Fault("junk", memory.part, "A scrap of a chat.")
    if is_a_placeholder(text):
        return Fault("junk", memory.part, "A placeholder that was never filled in.")
    return None


def is_a_placeholder(text: str) -> bool:
    return len(text) <= _LONGEST_PLAIN_JUNK and bool(_PLACEHOLDER.search(text))

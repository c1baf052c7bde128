"""What OpenClaw's trust record says of the notes."""

import posixpath
from collections.abc import Iterator

from strata.model.finding import Code, Finding, Severity
from strata.vault.snapshot import Snapshot
from strata.vault.trust_record import ALWAYS_LOADED

_UNTRUSTED = (
    "OpenClaw has marked it as untrusted, and leaves it out of every prompt. So does Strata. The host has no command "
    "to trust it again: read it for planted text, and ask its makers how to proceed."
)
_AT_RISK = (
    "It has changed since OpenClaw's agent last wrote it, so the agent's next write will make the host stop loading "
    "it for good. Put it back as the agent left it (if the change was Strata's: `strata --edit-guarded undo RUN`)."
)


def untrusted_notes(vault: Snapshot) -> Iterator[Finding]:
    """The host drops such a note without a word. Any journal that was written after a web search is one, though."""
    for path in sorted(vault.disk.untrusted):
        if not vault.layout.is_a_second_name(path):
            severity = Severity.ERROR if _is_always_loaded(path) else Severity.INFO
            yield Finding(Code.NOTE_UNTRUSTED, path, _UNTRUSTED, severity=severity)


def notes_at_risk(vault: Snapshot) -> Iterator[Finding]:
    """Until the agent writes again, an outside edit can still be taken back."""
    record = vault.disk.trust_record
    if record.fault and record.guards(vault.layout.paths.memory):
        message = f"OpenClaw's trust record in {record.fault}. Until it can be, no note that it may guard is edited."
        yield Finding(Code.TRUST_AT_RISK, "", message)
    for path in () if record.is_empty else filter(_is_always_loaded, vault.paths):
        if vault.note(path).is_intact and record.is_at_risk(path, vault.note(path).data):
            yield Finding(Code.TRUST_AT_RISK, path, _AT_RISK)


def _is_always_loaded(path: str) -> bool:
    return posixpath.basename(path) in ALWAYS_LOADED

"""Captures a fact into the inbox."""

import re
from datetime import date
from typing import NamedTuple

from strata.markdown.entries import read_note
from strata.markdown.quoting import as_entry, one_line
from strata.markdown.secrets import redact
from strata.markdown.tags import format_fields
from strata.memory.facts import versions
from strata.memory.visibility import quoted, require_not_withdrawn
from strata.model import limits
from strata.model.change import Action, spliced
from strata.model.errors import StrataError
from strata.plans import arrivals, own_notes
from strata.plans.plan import Plan
from strata.vault.snapshot import Snapshot

_LABEL = re.compile(r"[^\[\]`<>%#^\\\x00-\x1f]{1,200}")


class Capture(NamedTuple):
    text: str
    subject: str = ""
    project: str = ""
    valid_from: date | None = None
    kind: str = ""
    source: str = "cli"


def require_writable(vault: Snapshot, text: str, project: str = "") -> None:
    """Refuses what must not enter the vault through Strata."""
    if not one_line(text):
        raise StrataError("There is nothing to write.")
    if len(text) > limits.CAPTURE_CHARACTERS:
        raise StrataError(f"That is over {limits.CAPTURE_CHARACTERS:,} characters. Put it in a note of its own.")
    if redact(text) != text:
        raise StrataError(
            "That holds a credential, or is not valid text, and was not written. Say where the secret is kept instead."
        )
    for part in {text, *text.splitlines()}:
        require_not_withdrawn(vault, part, project)


def capture(plan: Plan, wanted: Capture, block_id: str) -> None:
    vault = plan.vault
    project = vault.project(wanted.project).name if wanted.project else ""
    require_writable(vault, wanted.text, project)
    _require_sound_fields(vault, wanted)
    text = as_entry(wanted.text)
    if wanted.subject and not wanted.valid_from and _is_the_current_value(vault, wanted.subject, text):
        return
    fields = {
        "subject": wanted.subject,
        "valid_from": wanted.valid_from or (vault.today if wanted.subject else None),
        "project": project,
        "kind": wanted.kind or ("state" if wanted.subject else "knowledge"),
        "recorded": vault.today,
        "source": wanted.source,
    }
    inbox = own_notes.note_or_new(vault, vault.layout.paths.inbox)
    splices = arrivals.at_the_end(inbox, f"- {text} {format_fields(fields)} ^{block_id}", "Captured")
    entries = read_note(inbox.path, spliced(inbox.data, splices)).entries
    if inbox.readable and (not entries or entries[-1].block_id != block_id):
        raise StrataError(f"It would not be seen in {inbox.path}. Close the code or the comment that is open there.")
    words = quoted(entries[-1], 80) if entries else ""
    plan.add([own_notes.add_to(vault, inbox, *splices)], [Action("captured", inbox.path, words, block_id)])


def _require_sound_fields(vault: Snapshot, wanted: Capture) -> None:
    for name, value in (("subject", wanted.subject), ("source", wanted.source)):
        if value and (not _LABEL.fullmatch(value) or value != value.strip() or redact(value) != value):
            raise StrataError(f"The {name} must be a short name, without brackets or any of ` < > % # ^ \\.")
    if wanted.valid_from and wanted.valid_from > vault.today:
        raise StrataError(f"{wanted.valid_from} is in the future. Record a value once it holds.")


def _is_the_current_value(vault: Snapshot, subject: str, text: str) -> bool:
    if not (known := [version for version in versions(vault, subject) if not version.is_upcoming]):
        return False
    last = known[-1]
    return last.entry.text == text and last.status == "active" and vault.layout.role(last.entry.path).is_live

"""Lasting entries on which Strata itself once put a `last_used` tag. They lose it, and those it archived come back.

They are looked for once. A tag that appears after that is its owner's, wherever it stands.
"""

import re
from datetime import date
from typing import NamedTuple

from strata.markdown.extent import end_of_words
from strata.markdown.lines import Span
from strata.memory.filing import MILESTONES
from strata.model.note import Entry, Note
from strata.records.archive import Archived, archived
from strata.records.history import history_of
from strata.records.ledgers import VERDICTS
from strata.vault.disk import Disk
from strata.vault.layout import STRATA, Role
from strata.vault.snapshot import Snapshot, remembered

RESTORE = "restore"
"""The kind of the offer to bring them back."""
UNTAGGED = "untagged"
"""The kind of the action that takes one off."""
_AFTER_STRATAS_MARKS = re.compile(
    rb"(?:\[recorded:: [\d-]+\](?: \[\w+:: [^\[\]]*\])*(?: #private)?|\(sources?: \[\[[^\n]*?\]\]\))"
    rb"(?P<tag> \[last_used: [\d-]+\](?: \xe2\x9a\xa1)?)"
)
_CAPTURED_STATE = re.compile(rb"(?m)^(?!.*\[subject:: ).*\[kind:: state\].* \^(\w+)\r?$")


class OldTags(NamedTuple):
    entries: set[Entry]
    """In the memory."""
    expired: list[Archived]
    """In the archive, as unused."""

    @property
    def ids(self) -> list[str]:
        return sorted({*(entry.id for entry in self.entries), *(record.id for record in self.expired)})


@remembered
def old_tags(vault: Snapshot) -> OldTags:
    history = history_of(vault)
    undone = (action for run in history.runs if run.id in history.undone for action in run.actions)
    known = {*(history.state.old_tags or ()), *(action.id for action in undone if action.kind == UNTAGGED)}
    if history.state.old_tags is not None and not known:
        return OldTags(set(), [])

    def has_one(note: Note, entry: Entry) -> bool:
        is_wanted = history.state.old_tags is None or entry.id in known
        return is_wanted and bool(entry.last_used and tag_of_stratas(note, entry)) and not _passes(vault, entry)

    unused = (record for record in archived(vault) if not record.cause and record.entries and record.entries[0].active)
    is_settled = any(event.fields.get("kind") == RESTORE for event in VERDICTS.events(vault))
    return OldTags(
        {entry for note in vault.notes(*STRATA) for entry in note.entries if has_one(note, entry)},
        [] if is_settled else [record for record in unused if has_one(record.note, record.note.entries[0])],
    )


def tag_of_stratas(note: Note, entry: Entry) -> Span | None:
    """Where the entry has a tag right after Strata's own marks. One typed with its words stands before them."""
    found = _AFTER_STRATAS_MARKS.search(note.data, entry.start, end_of_words(note, entry))
    return found.span("tag") if found else None


def _passes(vault: Snapshot, entry: Entry) -> bool:
    """True for progress in a status note, and for what was captured as a state. A subject used to imply that kind."""
    if "recorded" not in entry.fields:
        return vault.layout.role(entry.path) is Role.STATUS and entry.section in MILESTONES
    is_a_state = entry.fields.get("kind") == "state" or entry.block_id in _captured_as_states(vault.disk)
    return is_a_state and "subject" not in entry.fields


@remembered
def _captured_as_states(disk: Disk) -> set[str]:
    """Their block ids. Filing drops a capture's kind, and the copies of the inbox still have it."""
    vault = Snapshot(disk, date.min)
    copies = (path for path in vault.paths if path.startswith(f"{vault.layout.paths.inbox_snapshots}/"))
    return {name.decode() for path in copies for name in _CAPTURED_STATE.findall(vault.note(path).data)}


def without_its_old_tag(record: Archived) -> bytes:
    return _AFTER_STRATAS_MARKS.sub(lambda found: found[0].removesuffix(found["tag"]), record.source, count=1)

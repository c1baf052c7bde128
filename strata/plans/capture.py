"""Captures a fact into the inbox, and marks the entry that it is said to replace. Nothing is removed."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from strata.language.key_words import key_words
from strata.language.sentences import sentences
from strata.markdown.as_written import as_item
from strata.markdown.entries import read_note
from strata.markdown.extent import end_of_words
from strata.markdown.quoting import as_entry, one_line
from strata.markdown.secrets import redact
from strata.markdown.tags import format_fields
from strata.memory.clauses import clauses_not_named, clauses_of
from strata.memory.facts import versions
from strata.memory.lookup import described, matching_entries, the_one, typed_id
from strata.memory.projects import owner_of
from strata.memory.visibility import CURRENT, Audience, View, name_of, quoted, require_not_withdrawn
from strata.model import limits
from strata.model.change import Action, Splice, spliced
from strata.model.errors import StrataError
from strata.model.note import Entry, is_entry_id
from strata.model.wording import clipped
from strata.plans import arrivals, own_notes
from strata.plans.plan import Plan, edit
from strata.vault.layout import LIVE, Role
from strata.vault.snapshot import Snapshot

_LASTING_KINDS = ("preference", "decision", "lesson", "procedure")
KINDS = ("state", "knowledge", *_LASTING_KINDS)

_LABEL = re.compile(r"[^\[\]`<>%#^\\\x00-\x1f]{1,200}")

_LONGEST_QUOTE = 600
_STATUS = re.compile(rb" ?\[(?:status|valid_to):: *[^\[\]\n]*\]", re.IGNORECASE)


class Capture(NamedTuple):
    text: str
    subject: str = ""
    project: str = ""
    valid_from: date | None = None
    kind: str = ""
    source: str = "cli"
    replaces: str = ""
    """An id, or words that only that entry has."""
    is_for_the_whole: bool = False
    """That entry's other statements no longer hold either."""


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


def capture(plan: Plan, wanted: Capture, block_id: str, audience: Audience = CURRENT) -> None:
    """It takes over the subject and the project of an entry that it replaces."""
    vault, text = plan.vault, as_entry(wanted.text)
    old = entry_to_replace(View(vault, audience), wanted.replaces, text) if wanted.replaces else None
    project = vault.project(wanted.project).name if wanted.project else owner_of(vault, old) if old else ""
    require_writable(vault, wanted.text, project)
    _require_sound_fields(vault, wanted)
    if old and old.text == text:
        raise StrataError(f"That entry says just this already. Name the one that it corrects.\n  {described(old)}")
    if old and not wanted.is_for_the_whole:
        require_nothing_dropped(vault, old, wanted.replaces, text)
    if old and not wanted.subject:
        wanted = wanted._replace(subject=old.fields.get("subject", ""))
    is_known = wanted.subject and not wanted.valid_from and _is_the_current_value(vault, wanted.subject, text)
    if old:
        is_a_version = any(version.entry is old for version in versions(vault, wanted.subject))
        mark_replaced(plan, old, by_its_subject=is_a_version)
    if not is_known:
        _add_to_the_inbox(plan, wanted._replace(project=project), old, block_id)


def _add_to_the_inbox(plan: Plan, wanted: Capture, old: Entry | None, block_id: str) -> None:
    vault = plan.vault
    inherited = old.fields["kind"] if old and old.fields.get("kind") in _LASTING_KINDS else ""
    fields = {
        "subject": wanted.subject,
        "valid_from": wanted.valid_from or (vault.today if wanted.subject else None),
        "project": wanted.project,
        "kind": wanted.kind or inherited or "knowledge",
        "recorded": vault.today,
        "source": wanted.source,
        "replaces": old.id if old else "",
    }
    item = _with_its_steps(wanted.text) if wanted.kind == "procedure" else f"- {as_entry(wanted.text)}"
    first, newline, steps = item.partition("\n")
    privacy = " #private" if old and old.private and "#private" not in first else ""
    item = f"{first}{privacy} {format_fields(fields)} ^{block_id}{newline}{steps}"
    inbox = own_notes.note_or_new(vault, vault.layout.paths.inbox)
    splices = arrivals.at_the_end(inbox, item, "Captured")
    entries = read_note(inbox.path, spliced(inbox.data, splices)).entries
    written = next((entry for entry in entries if entry.block_id == block_id), None)
    if inbox.readable and not written:
        raise StrataError(f"It would not be seen in {inbox.path}. Close the code or the comment that is open there.")
    words = quoted(written, 80) if written else ""
    plan.add([own_notes.add_to(vault, inbox, *splices)], [Action("captured", inbox.path, words, block_id)])


def _with_its_steps(text: str) -> str:
    item = as_item("", text)
    return item if item.startswith("- ") else as_item("Steps:", text)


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


def entry_to_replace(view: View, typed: str, new_text: str) -> Entry:
    """A memory if any matches, and else a line of a journal. The new fact may have been captured already."""
    vault = view.vault

    def matches(entries: Iterator[Entry]) -> list[Entry]:
        found = matching_entries(vault, typed, entries)
        found = [entry for entry in found if view.shows(entry) and view.may_change(entry)]
        return [entry for entry in found if entry.text != new_text] or found

    days = (vault.today - date.min).days if is_entry_id(typed_id(typed)) else vault.settings.recent_days
    found = matches(vault.entries(*LIVE))
    found = found or matches(entry for _, note in vault.recent_journals(days) for entry in note.entries)
    return the_one(typed, found, described, "current entry")


def require_nothing_dropped(vault: Snapshot, old: Entry, typed: str, new_text: str) -> None:
    """All of an entry stops holding, so the new text must say again whatever else it and its children say."""
    statements, words = clauses_of(vault, old), key_words(new_text)
    closest = max(statements, key=lambda statement: len(key_words(statement) & words), default="")
    is_by_id = is_entry_id(typed_id(typed)) or typed_id(typed) == old.block_id
    others = [one for one in statements if one is not closest] if is_by_id else clauses_not_named(vault, old, typed)
    texts = {statement: statement for statement in others}
    texts |= {child.text: quoted(child, 200) for child in vault.note(old.path).family(old)[1:]}
    if dropped := [told for text, told in texts.items() if 2 * len(key_words(text) & words) <= len(key_words(text))]:
        raise StrataError(
            f"That entry also says “{clipped(' '.join(dropped), _LONGEST_QUOTE)}”, so nothing was changed. Say all "
            f"that still holds in the new text or, if none of it does, add `whole` (--whole).\n  {described(old)}"
        )


def mark_replaced(plan: Plan, old: Entry, *, by_its_subject: bool) -> None:
    """A journal is never edited, and the versions of a subject are marked by their dates."""
    vault, actions = plan.vault, list(_all_that_goes(plan.vault, old))
    if by_its_subject or vault.layout.role(old.path) is Role.JOURNAL:
        plan.tell(actions[0])
        return
    note = vault.note(old.path)
    end = end_of_words(note, old)
    earlier = (Splice(*mark.span()) for mark in _STATUS.finditer(note.data, old.start, end))
    mark = format_fields({"status": "superseded", "valid_to": vault.today})
    plan.add([edit(note, *earlier, Splice(end, end, f" {mark}".encode()))], actions)


def _all_that_goes(vault: Snapshot, old: Entry) -> Iterator[Action]:
    """Whoever corrects one sentence must see the others, to remember again those that still hold."""
    has_more = len(sentences(old.text)) > 1
    yield Action("superseded", old.path, quoted(old, _LONGEST_QUOTE) if has_more else name_of(old), old.id)
    yield from (
        Action("superseded", one.path, quoted(one, _LONGEST_QUOTE), one.id)
        for one in vault.note(old.path).family(old)[1:]
    )

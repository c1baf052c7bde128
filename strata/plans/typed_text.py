"""Keeps, in the inbox, what someone typed into a text that Strata rewrites."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from strata.markdown.quoting import as_entry, inert
from strata.markdown.tags import format_fields
from strata.model.change import Action, Care, Change
from strata.model.note import Note
from strata.model.suggestion import OUTSIDE, THE_OWNER
from strata.plans import arrivals, own_notes
from strata.plans.plan import Plan
from strata.records.generated_notes import require_known_format
from strata.records.ledgers import VERDICTS, Event
from strata.records.review_note import typed_answers
from strata.records.written_lines import typed_in, with_its_marks
from strata.vault.modes import closed_in
from strata.vault.snapshot import Snapshot

_OWN_PROPERTIES = ("strata", "strata_format", "date", "settings")


def rewrite_keeping_typed_text(plan: Plan, wanted: str, kind: str, text: str) -> None:
    """If the inbox cannot take that text, the note stays as it is."""
    vault = plan.vault
    path = vault.own_path(wanted, kind)
    old = vault.note(path) if vault.exists(path) else None
    if old:
        require_known_format(old)
        text = _with_the_properties_of(old, text)
    answers = typed_answers(vault) if kind == "review" else []
    typed = typed_in(old, but={number for answer in answers for number in answer.lines}) if old else ""
    told = [f"- Asked “{inert(answer.question)}”, the owner answered: {as_entry(answer.words)}" for answer in answers]
    typed = "\n\n".join(filter(None, [*told, typed]))
    closed = [Event(vault.today, "answered", answer.id, {"to": THE_OWNER}) for answer in answers]
    with plan.reporting_refusals():
        kept = [_added_to_the_inbox(vault, typed, closed=0)] if typed else []
        actions = [Action("kept", change.path, f"what was typed in {path}") for change in kept]
        kept += [own_notes.enter(vault, VERDICTS, *closed, care=Care.OUTPUT)] if closed else []
        plan.add([*kept, own_notes.rewrite(vault, wanted, kind, with_its_marks(text))], actions)


def keep_outside_lines(plan: Plan, file: str, lines: Sequence[str]) -> None:
    """Lines from a host's file. Anyone may have put them there, so they wait for a tick."""
    words = (re.sub(r"^\s*[-*+] ", "", line) for line in lines)
    items = "\n".join(f"- {as_entry(text)} {format_fields({'source': OUTSIDE})}" for text in words)
    with plan.reporting_refusals():
        change = _added_to_the_inbox(plan.vault, items, closed=closed_in(plan.vault, [file]))
        plan.add([change], [Action("kept", change.path, f"what was added to the block in {file}")])


def _added_to_the_inbox(vault: Snapshot, text: str, *, closed: int) -> Change:
    """No undo takes it out again, since its first place is not brought back."""
    inbox = own_notes.note_or_new(vault, vault.layout.paths.inbox)
    change = replace(own_notes.add_to(vault, inbox, *arrivals.at_the_end(inbox, text, "Captured")), closed=closed)
    # Output is not checked as it is planned, so this is, in a plan of its own.
    Plan(vault).add([change])
    return replace(change, care=Care.OUTPUT)


def _with_the_properties_of(old: Note, text: str) -> str:
    """Those that its owner gave it, such as `cssclasses`, word for word."""
    lines = old.data[: old.body_start].decode().splitlines()[1:-1]
    added, is_own = [], False
    for line in lines:
        is_own = line.partition(":")[0] in _OWN_PROPERTIES if line[:1].isalnum() else is_own
        added += [] if is_own else [f"{line}\n"]
    head, end, body = text.partition("\n---\n")
    return f"{head}\n{''.join(added)}{end.lstrip()}{body}"

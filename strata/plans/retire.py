"""Archives outdated memories, word for word, and puts the newer statement where a superseded one stood."""

import re
from collections.abc import Iterator, Sequence

from strata.markdown.definitions import with_definitions
from strata.markdown.parts import Part, found_again, parts_of, with_what_they_empty
from strata.markdown.quoting import excerpt, wikilink
from strata.markdown.removal import removal_of_parts
from strata.memory.decisions import record_above
from strata.memory.filing import DECISIONS, Destination
from strata.memory.matching import LASTING_NOTES
from strata.memory.movable import must_stay, was_taken_back
from strata.memory.sources import receipt_of
from strata.memory.visibility import correction
from strata.model.change import Action, Change, Step
from strata.model.errors import EditRefusedError
from strata.model.note import Note
from strata.model.suggestion import Suggestion
from strata.plans.decay import add_to_archive
from strata.plans.decisions import marking
from strata.plans.leaving import removable
from strata.plans.plan import Plan, edit, objection_to
from strata.plans.write_up import in_place_of, under_a_heading, with_its_receipt
from strata.records.archive import Label, archived_today, format_record, todays_archive
from strata.records.receipts import receipts
from strata.suggest.archiving import as_outdated
from strata.suggest.outdated.survey import Fault, Outdated
from strata.suggest.shortlist import is_already_said
from strata.vault.snapshot import Snapshot


def retire_all(plan: Plan, every: Sequence[Outdated]) -> None:
    """What cannot be done is reported, and the rest goes on."""
    by_note: dict[str, list[Outdated]] = {}
    for one in every:
        by_note.setdefault(one.part.note.path, []).append(one)
    for path, some in by_note.items():
        with plan.reporting_refusals():
            leaving = _removable(plan, plan.vault.note(path), _as_they_stand(plan.vault, some))
            step = retirement(plan.vault, leaving) if leaving else None
            if step and plan.attempt(step.changes, step.actions):
                plan.applied |= dict(zip(step.actions, (one.suggestion for one in leaving), strict=True))


def _removable(plan: Plan, note: Note, some: list[Outdated]) -> list[Outdated]:
    return removable(
        some,
        lambda tried: objection_to(plan.vault, edit(note, *removal_of_parts(note, _blocks(plan.vault, tried)))),
        lambda one, cause: plan.refuse(
            note.path, f"without “{excerpt(one.suggestion.text, 60)}”, {cause}", one.part.line
        ),
    )


def retirement(vault: Snapshot, some: Sequence[Outdated]) -> Step:
    """With an action for each."""
    standing = _as_they_stand(vault, some)
    if len(standing) < len(some):
        cause = "the entry, or the one that says it too, has changed since it was suggested"
        raise EditRefusedError(some[0].part.note.path, cause)
    if held := next((part for one in standing for part in one.parts if must_stay(vault, part)), None):
        cause = "a link leads to the entry, or it holds private lines, so it has to be changed by hand"
        raise EditRefusedError(held.note.path, cause)
    actions, reversed_records = tuple(map(_action, standing)), list(filter(_is_a_reversed_record, standing))
    standing = [one for one in standing if one not in reversed_records]
    blocks = _blocks(vault, standing)
    records = list(_records(vault, blocks, standing))
    changes: list[Change] = [add_to_archive(vault, records)] if records else []
    for note in map(vault.note, dict.fromkeys(block.note.path for block in blocks)):
        leaving = [block for block in blocks if block.note.path == note.path]
        changes.append(edit(note, *removal_of_parts(note, leaving), destination=todays_archive(vault)))
    for one in standing:
        if _is_to_be_replaced(after := vault.after(changes), one):
            changes += with_its_receipt(after, [_replacement(after, one)], one.grounds[:1])
    for one in reversed_records:
        changes += _reversal(vault.after(changes), one)
    return Step(tuple(changes), actions)


def _is_a_reversed_record(one: Outdated) -> bool:
    return one.suggestion.kind == "superseded" and bool(one.part.entry and record_above(one.part.entry))


def _reversal(vault: Snapshot, one: Outdated) -> list[Change]:
    """A decision record stays, marked, and the newer words get one of their own."""
    core = vault.note(one.part.note.path)
    old = [entry for entry in core.entries if entry.id == one.entries[0].id]
    if _is_to_be_replaced(vault, one):
        place, sources = Destination(core.path, DECISIONS), [place.path for place in one.grounds[:1]]
        written = under_a_heading(vault, place, one.suggestion.replacement or "", sources, old)
        return with_its_receipt(vault, written, one.grounds[:1])
    newer = record_above(one.relies_on.entry) if one.relies_on and one.relies_on.entry else None
    return [edit(core, *(splice for entry in old for splice in marking(vault, entry, newer.text if newer else "")))]


def _records(vault: Snapshot, blocks: list[Part], some: list[Outdated]) -> Iterator[bytes]:
    # An interrupted run can leave its words in both places.
    kept = {(record.label.home.path, record.source.rstrip()) for record in archived_today(vault)}
    for block in blocks:
        source = with_definitions(vault.note(block.note.path), block.source())
        if (block.note.path, source.rstrip()) not in kept:
            suggestion = next(one.suggestion for one in some if any(map(block.holds, one.parts)))
            yield format_record(Label(block.home(), vault.today), source, _cause(suggestion))


def _as_they_stand(vault: Snapshot, some: Sequence[Outdated]) -> list[Outdated]:
    """Earlier steps may have moved their lines, or taken the twin of a copy."""
    standing = []
    for one in some:
        parts = [found for part in one.parts if (found := found_again(part, vault.note(part.note.path)))]
        twin = one.relies_on and found_again(one.relies_on, vault.note(one.relies_on.note.path))
        if len(set(parts)) == len(one.parts) and (not one.entries_of_its_twin or (twin and twin not in parts)):
            standing.append(one._replace(part=parts[0], relies_on=twin, further_parts=tuple(parts[1:])))
    return standing


def _blocks(vault: Snapshot, some: Sequence[Outdated]) -> list[Part]:
    """A status note keeps its `Next`, empty or not. So does any heading under which something is to be written."""
    replaced = {outer for one in some if _is_to_be_replaced(vault, one) for outer in one.part.ancestors()}

    def may_go(outer: Part) -> bool:
        is_kept_empty = outer.heading and vault.project_at(outer.note.path)
        is_needed = outer in replaced and (outer.heading or outer.entry)
        return not is_kept_empty and not is_needed and not must_stay(vault, outer)

    return with_what_they_empty([part for one in some for part in one.parts], may_go)


def _is_to_be_replaced(vault: Snapshot, one: Outdated) -> bool:
    if not (newer := one.suggestion.replacement) or one.relies_on:
        return False
    return not is_already_said(vault, newer, one.part.note.path)


def _replacement(vault: Snapshot, one: Outdated) -> Change:
    return in_place_of(vault, one.part, one.suggestion.replacement or "", [place.path for place in one.grounds[:1]])


def _cause(suggestion: Suggestion) -> str:
    grounds = dict.fromkeys(wikilink(place.path) for place in suggestion.evidence[1:])
    return f"{suggestion.kind}, see {', '.join(grounds)}" if grounds else suggestion.kind


def _action(one: Outdated) -> Action:
    suggestion, entries = one.suggestion, one.part.entries
    if _is_a_reversed_record(one):
        return correction(entries[0], suggestion.replacement or "")
    text = f"{excerpt(suggestion.text, 70)} ({suggestion.kind})"
    return Action("archived", one.part.note.path, text, entries[0].id if entries else "")


def archive_what_has_ended(plan: Plan) -> None:
    """The entries that were added until a day that has passed. One that no longer names that day stays."""
    vault, ended = plan.vault, []
    has_any_ended = any(receipt.until and receipt.until < vault.today for receipt in receipts(vault))
    for note in vault.notes(*LASTING_NOTES) if has_any_ended else ():
        for part in parts_of(note).walk():
            receipt = receipt_of(vault, part.entry) if part.entry and re.search(r"\d{4}-", part.text) else None
            if receipt and receipt.until and receipt.until < vault.today and str(receipt.until) in part.text:
                ended.append(Fault("expired", part, f"It was added until {receipt.until}.", certain=True))
    names = set[str]()
    free = (fault for fault in ended if not must_stay(vault, fault.part) and not was_taken_back(vault, fault.part))
    leaving = [as_outdated(vault, fault, names) for fault in free if not fault.part.children]
    plan.released += [entry.id for outdated in leaving for entry in outdated.entries]
    retire_all(plan, leaving)

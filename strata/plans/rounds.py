"""Applies a model's edits together: new words arrive, old ones go to the archive, and the ledger gets receipts."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import partial

from msgspec.structs import replace

from strata.language.compare import AGREEING, compare
from strata.language.key_words import value_words
from strata.language.words import phrase_key
from strata.markdown.definitions import with_definitions
from strata.markdown.lines import merged, outside
from strata.markdown.parts import Part, found_again, head_of, with_what_they_empty
from strata.markdown.quoting import excerpt, plain, wikilink
from strata.markdown.removal import removal_of_parts
from strata.markdown.tags import last_used_tag
from strata.memory.anchors import anchors
from strata.memory.decisions import record_above, takes_records
from strata.memory.filing import DECISIONS, NOTES, Destination
from strata.memory.movable import must_stay
from strata.memory.owner import owners_names
from strata.memory.sections import section_of
from strata.memory.sources import receipt_of, source_of_entry, with_what_they_rest_on
from strata.model.change import CORRECTED_TO, Action, Change, Splice, Step
from strata.model.errors import EditRefusedError, GuardedError, NotWritableError
from strata.model.note import Entry, Form
from strata.plans import arrivals, own_notes
from strata.plans.decay import add_to_archive
from strata.plans.decisions import Decision, marking, recording
from strata.plans.leaving import removable
from strata.plans.map import list_new_pages
from strata.plans.plan import Plan, edit
from strata.plans.relinking import for_another_note, relinked
from strata.plans.scaffold import missing_notes_of
from strata.plans.unmerging import headings_made
from strata.records.archive import REWORDED, Label, archived_today, format_record, todays_archive
from strata.records.receipts import SOURCES, Receipt
from strata.suggest.proposed.edits import Edit
from strata.suggest.proposed.pending import Pending, sure_edits
from strata.vault.layout import Role
from strata.vault.modes import closed_in
from strata.vault.snapshot import Snapshot

_MARKER = re.compile(r"[ \t]*(?:[-*+]|\d+[.)]) ")
_HAS_A_BOX = re.compile(r"\[.\] ")
_LONGEST_IN_A_REPORT = 200
_DONE = {"add": "added", "rewrite": "rewritten", "move": "refiled", "retire": "archived"}


def apply_sure_edits(plan: Plan) -> None:
    """A second look follows, since a round that names the owner can make the owner's own words sure."""
    known = owners_names(plan.vault)
    if apply_round(plan, sure_edits(plan.vault)) and owners_names(plan.vault) != known:
        done = {suggestion.id for suggestion in plan.applied.values()}
        apply_round(plan, [pending for pending in sure_edits(plan.vault) if pending.suggestion.id not in done])


def as_the_round_would_leave(vault: Snapshot) -> Snapshot:
    """The vault with all that is sure applied."""
    trial = Plan(vault, minds_the_guard=False)
    if apply_round(trial, sure_edits(vault)):
        list_new_pages(trial)
    return trial.vault


def apply_round(plan: Plan, every: Sequence[Pending]) -> list[Pending]:
    """Applies all that can be as one step, and returns those. One that cannot is reported, and goes on waiting."""

    def refuse(pending: Pending, cause: str) -> None:
        plan.refuse(pending.edit.path, f"for “{excerpt(pending.suggestion.text, 60)}”, {cause}")

    free = [pending for pending in every if plan.may_edit(_notes_changed_by(pending.edit))]
    if not (chosen := removable(free, partial(_objection, plan.vault), refuse)):
        return []
    step = step_for(plan, chosen)
    if not plan.attempt(step.changes, step.actions):
        return []
    plan.applied |= dict(zip(step.actions, (pending.suggestion for pending in chosen), strict=True))
    return chosen


def unworkable(vault: Snapshot, every: Sequence[Pending]) -> list[tuple[Pending, str]]:
    """Those that cannot be made even in a note that can be written to, each with the cause."""
    found: list[tuple[Pending, str]] = []
    objection = partial(_objection, vault, but=NotWritableError)
    removable(every, objection, lambda pending, cause: found.append((pending, cause)))
    return found


def _objection(vault: Snapshot, tried: Sequence[Pending], but: type[Exception] = GuardedError) -> str:
    """Why they cannot be applied together, or nothing."""
    try:
        Plan(vault, minds_the_guard=False).add(_step(vault, tried).changes)
    except EditRefusedError as error:
        return "" if isinstance(error, but) else error.cause
    return ""


def step_for(plan: Plan, every: Sequence[Pending]) -> Step:
    """The step that applies them. The plan learns which anchors it ends, and what its new pages are for."""
    edits = [pending.edit for pending in every]
    gone = {entry.id for change in edits for entry in change.entries}
    plan.released += [anchor.id for anchor in anchors(plan.vault) if anchor.id in gone]
    plan.hints |= {change.path: change.about for change in sorted(edits, key=lambda change: bool(change.about))}
    return _step(plan.vault, every)


def _notes_changed_by(change: Edit) -> set[str]:
    return {change.path, *(part.note.path for part in change.parts)}


def _step(vault: Snapshot, every: Sequence[Pending]) -> Step:
    """Wherever it is cut short, no word is lost and no new line lacks its receipt."""
    edits = [pending.edit for pending in every]
    changes = _new_projects(vault, edits)
    of_records = [change for change in edits if _is_of_a_record(vault, change)]
    others = [change for change in edits if change not in of_records]
    for phase in (_arrivals, _departures):
        changes += phase(vault.after(changes), others)
    for change in of_records:
        changes += _recorded(vault.after(changes), change)
    # A record that is reversed stays, so nothing replaces it.
    edits = [*others, *(change._replace(parts=[], place=Destination(change.path, DECISIONS)) for change in of_records)]
    written = [receipt.as_event() for receipt in _receipts(vault, vault.after(changes), edits)]
    written += headings_made(vault, vault.after(changes), {change.path for change in edits})
    numbers = SOURCES.events(vault.after(changes))[len(SOURCES.events(vault)) :]
    ledger = [own_notes.enter(vault, SOURCES, *numbers, *written)] if written or numbers else []
    return Step(
        (*ledger, *(change for change in changes if change.path != SOURCES.path(vault))), tuple(map(_action, every))
    )


def _is_of_a_record(vault: Snapshot, change: Edit) -> bool:
    """True if it adds a decision to a core, or reverses one that is recorded there."""
    if change.action == "add":
        return bool(change.place and takes_records(vault, change.place))
    are_records = bool(change.entries) and all(record_above(old) and old.path == change.path for old in change.entries)
    if not are_records or change.action == "move" or change.proposal.kind != "superseded":
        return False
    if not change.text:
        return any(cited.day for cited in change.quotations)
    # An amendment takes the old words' place, so the title must still be true of it.
    titles = (heading.text.partition(": ")[2] for old in change.entries if (heading := record_above(old)))
    has_other_values = any(not value_words(title) <= value_words(change.text) for title in titles)
    is_amended = all(compare(change.text, old.text) in AGREEING for old in change.entries)
    return has_other_values or (not is_amended and any(cited.day for cited in change.quotations))


def _recorded(vault: Snapshot, change: Edit) -> list[Change]:
    core = own_notes.note_or_new(vault, change.path)
    old = [entry for entry in core.entries if entry.id in {entry.id for entry in change.entries}]
    if not change.text:
        return [edit(core, *(splice for entry in old for splice in marking(vault, entry)))]
    days = sorted({cited.place.path for cited in change.quotations if cited.day})
    source = f" (source: {wikilink(days[-1])})" if days else ""
    place = change.place if change.place and takes_records(vault, change.place) else Destination(core.path, DECISIONS)
    return recording(vault, place, [Decision(f"- {_line(vault, change)}{source}", old)], _notes_drawn_on([change]))


def _new_projects(vault: Snapshot, edits: list[Edit]) -> list[Change]:
    changes: list[Change] = []
    for path in dict.fromkeys(change.path for change in edits):
        now = vault.after(changes)
        if not now.exists(path) and vault.layout.role(path) in (Role.CORE, Role.STATUS):
            project = now.project_at(path)
            changes += missing_notes_of(now, project.name if project else path.split("/")[-2])
    return changes


def _arrivals(vault: Snapshot, edits: list[Edit]) -> list[Change]:
    """One change for each section that gets lines, or for each line where `§` stands between them."""
    by_place: dict[Destination, list[str]] = {}
    for change in edits:
        for place, lines in _arriving(vault, change):
            by_place.setdefault(place, []).append(lines)
    changes: list[Change] = []
    for place, blocks in by_place.items():
        is_divided = own_notes.note_or_new(vault, place.path).is_to_be_divided
        for text in map(_without_a_bullet, blocks) if is_divided else [_joined(blocks)]:
            changes.append(_arrival(vault.after(changes), place, text, edits))
    return changes


def _arrival(vault: Snapshot, place: Destination, text: str, edits: list[Edit]) -> Change:
    """A model names one section. Where it names none, any of those that Strata would choose will do."""
    to_this_note = [change for change in edits if change.path == place.path]
    about = next((change.about for change in to_this_note if change.about), "")
    note = own_notes.note_or_new(vault, place.path, about=about)
    if len(place.sections) == 1:
        splices = arrivals.in_section_called(note, place.sections[0], text)
    else:
        splices = arrivals.under_a_heading(note, place.sections or NOTES, text)
    return own_notes.add_to(vault, note, *splices, sources=_notes_drawn_on(to_this_note))


def _without_a_bullet(block: str) -> str:
    return block if "\n" in block else block.removeprefix("- ")


def _notes_drawn_on(edits: Iterable[Edit]) -> set[str]:
    """What is written from them must be as closed to other users as they are."""
    return {entry.path for change in edits for entry in (*change.cited, *change.entries)}


def _arriving(vault: Snapshot, change: Edit) -> Iterator[tuple[Destination, str]]:
    """What is moved keeps its words and, unless it is given another, the name of its section."""
    if not (place := change.place):
        return
    if change.action != "move":
        yield place, f"- {_line(vault, change)}"
        return
    note = own_notes.note_or_new(vault, place.path)
    for part in change.parts:
        lines = textwrap.dedent(for_another_note(vault, part.note, part.source(), note).replace("\r\n", "\n")).rstrip()
        # A detail means nothing without the line that it stood under.
        for head in (outer.text for outer in part.ancestors() if outer.entry and _MARKER.match(lines)):
            lines = f"- {relinked(vault, head, part.note.path, place.path)}\n{textwrap.indent(lines, '  ')}"
        # An interrupted run can leave it in both places.
        if part.note.path == place.path or f"\n{lines}\n" not in note.data.decode().replace("\r\n", "\n"):
            yield place._replace(sections=place.sections or tuple(filter(None, [section_of(part)]))), lines


def _line(vault: Snapshot, change: Edit) -> str:
    """Its words, with the check box and the tag by which they decay if all that they replace had those."""
    source = change.parts[0].note.path if change.parts else change.quotations[0].place.path
    text = relinked(vault, change.text, source, change.path)
    boxes = {part.entry.task if part.entry else "" for part in change.parts}
    if (
        len(boxes) == 1
        and (box := boxes.pop())
        and not _HAS_A_BOX.match(text)
        and not any(cited.day for cited in change.quotations)
    ):
        text = f"[{box}] {text}"
    is_passing = change.entries and all(entry.last_used for entry in change.entries)
    return f"{text} {last_used_tag(vault.today)}" if is_passing else text


def _joined(blocks: list[str]) -> str:
    """Items make one list, and details or rows share a head that they have in common. Anything else is set off."""
    text, above = "", ""
    for block in blocks:
        head = "".join(block.splitlines(keepends=True)[:2])
        if block.startswith("|") and above.startswith(head):
            text += f"\n{block.removeprefix(head)}"
        elif "\n  " in block and above.startswith(lead_in := block.partition("\n")[0] + "\n  "):
            text += f"\n  {block.removeprefix(lead_in)}"
        else:
            is_one_list = block.startswith("- ") and above.startswith("- ")
            text += block if not text else f"\n{block}" if is_one_list else f"\n\n{block}"
        above = block
    return text


def _departures(vault: Snapshot, edits: list[Edit]) -> list[Change]:
    """The archive gets the old words, and then each note loses them, or has the new ones in their place."""
    leaving: dict[Part, Edit] = {}
    replaced: dict[Part, Edit] = {}
    for change in edits:
        parts = _as_they_stand(vault, change)
        leaving |= dict.fromkeys(parts, change)
        if change.action == "rewrite" and not change.place:
            replaced[parts[0]] = change
    staying = {outer for part in replaced for outer in (part, *part.ancestors())}

    def may_go(outer: Part) -> bool:
        is_a_projects_heading = outer.heading and vault.project_at(outer.note.path)
        is_rewritten = any(outer.entry is part.entry for part in replaced if outer.entry)
        return outer not in staying and not is_rewritten and not is_a_projects_heading and not must_stay(vault, outer)

    blocks = with_what_they_empty([part for part in leaving if part not in replaced], may_go)
    records = list(_records(vault, leaving, blocks))
    changes = [add_to_archive(vault, records)] if records else []
    archive = list(filter(vault.after(changes).exists, [todays_archive(vault)]))
    for note in dict.fromkeys(part.note for part in leaving):
        splices = removal_of_parts(note, [block for block in blocks if block.note is note])
        splices += [_in_its_place(part, _line(vault, change)) for part, change in replaced.items() if part.note is note]
        moved_to = (change.path for part, change in leaving.items() if part.note is note and change.action == "move")
        first, *others = dict.fromkeys([*moved_to, *archive])
        closed = closed_in(vault, _notes_drawn_on(change for part, change in replaced.items() if part.note is note))
        changes.append(
            replace(edit(note, *splices, destination=first), further_destinations=tuple(others), closed=closed)
        )
    return changes


def _as_they_stand(vault: Snapshot, change: Edit) -> list[Part]:
    """Lines have arrived since it was checked."""
    parts = [found_again(part, vault.note(part.note.path)) for part in change.parts]
    if None in parts or len(set(parts)) < len(parts):
        raise EditRefusedError(change.parts[0].note.path, "the entry has changed since it was proposed")
    return [head_of(part) if change.keeps_children else part for part in parts if part]


def _in_its_place(old: Part, line: str) -> Splice:
    """With the list marker that the old one had, and below any comment on that."""
    assert old.entry
    data = old.note.data[old.entry.start : old.end]
    line = f"| {line} |" if old.entry.kind is Form.ROW else line
    marker = _MARKER.match(data.decode()) if old.entry.kind is Form.ITEM else None
    line_end = data[len(data.rstrip()) :].lstrip(b" \t")
    return Splice(old.entry.start, old.end, f"{marker[0] if marker else ''}{line}".encode() + line_end)


def _records(vault: Snapshot, leaving: dict[Part, Edit], blocks: list[Part]) -> Iterator[bytes]:
    """One for each part that is not moved, so that each can be restored, and one for each emptied frame."""
    # An interrupted run can leave its words in both places.
    kept = {(record.label.home.path, record.source.rstrip()) for record in archived_today(vault)}
    frames = [(block, _frame_of(block, leaving), "") for block in blocks if block.text and block not in leaving]
    archived = [(part, part.source(), _cause(change)) for part, change in leaving.items() if change.action != "move"]
    for part, lines, cause in [*frames, *archived]:
        source = with_definitions(part.note, lines)
        if (part.note.path, source.rstrip()) not in kept:
            yield format_record(Label(part.home(), vault.today), source, cause)


def _frame_of(block: Part, leaving: Iterable[Part]) -> bytes:
    """The headings and lead-ins that go because these parts do."""
    gone = merged(part.span_with_its_gap for part in leaving if block.holds(part))
    return b"".join(block.note.data[start:end] for start, end in outside(gone, *block.span)).rstrip() + b"\n"


def _cause(change: Edit) -> str:
    """What is only reworded is still true, and so may still answer a search."""
    grounds = ", ".join(dict.fromkeys(wikilink(cited.place.path) for cited in change.quotations))
    is_reworded = change.action == "rewrite" and not any(cited.day for cited in change.quotations)
    kind = REWORDED if is_reworded else change.proposal.kind
    return f"{kind}, see {grounds}" if grounds else kind


def _receipts(before: Snapshot, after: Snapshot, edits: list[Edit]) -> Iterator[Receipt]:
    """One for each new wording, and for each entry with a receipt that is moved, and so gets another id."""
    for change in edits:
        # A merge may have the very words of one of its entries.
        entries = (*after.note(change.path).entries, *_new_in(before, after, change.path))
        new = {phrase_key(plain(entry.text)): entry for entry in entries}
        if change.text and (entry := new.get(phrase_key(plain(_HAS_A_BOX.sub("", change.text, count=1))))):
            sources = tuple(map(source_of_entry, with_what_they_rest_on(before, change.cited)))
            replaced = tuple(name for old in change.entries for name in _ids_of(before, old) if name != entry.id)
            yield Receipt(before.today, entry.id, entry.path, sources, replaced, _last_day(before, change))
        elif change.text:
            raise EditRefusedError(change.path, "the new words would not read as one entry there")
        for old in change.entries if change.action == "move" else ():
            if (receipt := receipt_of(before, old)) and (entry := new.get(phrase_key(plain(old.text)))):
                yield receipt._replace(id=entry.id, path=entry.path)


def _last_day(vault: Snapshot, change: Edit) -> date | None:
    """Its own `until`, or that of an entry whose day it still names."""
    earlier = (receipt.until for entry in change.entries if (receipt := receipt_of(vault, entry)))
    return change.proposal.until or next((day for day in earlier if day and str(day) in change.text), None)


def _ids_of(vault: Snapshot, entry: Entry) -> list[str]:
    receipt = receipt_of(vault, entry)
    return list(dict.fromkeys([entry.id, *([receipt.id] if receipt else [])]))


def _new_in(before: Snapshot, after: Snapshot, path: str) -> list[Entry]:
    known = {(entry.id, entry.section) for entry in before.note(path).entries} if before.exists(path) else set()
    return [entry for entry in after.note(path).entries if (entry.id, entry.section) not in known]


def _action(pending: Pending) -> Action:
    change, suggestion = pending.edit, pending.suggestion
    text = excerpt(suggestion.text, _LONGEST_IN_A_REPORT)
    if change.action == "rewrite":
        text += f"{CORRECTED_TO}{excerpt(change.text, _LONGEST_IN_A_REPORT)}"
    elif change.action == "retire":
        text += f" ({suggestion.kind})"
    return Action(_DONE[change.action], change.path, text, suggestion.id)

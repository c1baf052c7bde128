"""Acts on the ticks in the review note that keep, pin or restore an entry, or undo a run."""

from strata.markdown.extent import end_of_words
from strata.markdown.tags import PIN, renewals
from strata.memory.visibility import OWNER, View, name_of
from strata.model.change import Action, Change, Splice, Step
from strata.model.note import Entry
from strata.model.suggestion import ARCHIVE
from strata.plans import own_notes
from strata.plans.plan import Plan, edit
from strata.plans.restore import bringing_back
from strata.plans.returning import spare_what_returns
from strata.records.archive import Archived, archived_in
from strata.records.ledgers import VERDICTS, Event
from strata.records.review_note import Tick, pending_ticks
from strata.records.runs import Run
from strata.suggest.shortcuts import Deed, Shortcut, every_shortcut
from strata.vault.snapshot import Snapshot


def act_on_shortcuts(plan: Plan) -> None:
    """All but an undo, which is a run of its own."""
    ticks = [tick for tick in pending_ticks(plan.vault) if tick.deed and not (tick.accepts and tick.deed == Deed.UNDO)]
    offered = every_shortcut(plan.vault) if ticks else {}
    # A pin changes an entry's id, so it comes last.
    for tick in sorted(ticks, key=lambda tick: tick.deed == Deed.PIN):
        with plan.reporting_refusals():
            step = _carried_out(plan.vault, offered[tick.id]) if tick.accepts and tick.id in offered else Step(())
            if plan.attempt([*step.changes, _settled(plan.vault, tick)], step.actions) and tick.deed == Deed.RESTORE:
                spare_what_returns(plan)


def ticked_undos(vault: Snapshot) -> list[Run]:
    """The latest run first."""
    ticks = [tick for tick in pending_ticks(vault) if tick.accepts and tick.deed == Deed.UNDO]
    offered = every_shortcut(vault) if ticks else {}
    runs = (offered[tick.id].subject for tick in ticks if tick.id in offered)
    return sorted((run for run in runs if isinstance(run, Run)), key=lambda run: -run.number)


def _settled(vault: Snapshot, tick: Tick) -> Change:
    event = Event(
        vault.today, "accepted" if tick.accepts else "rejected", tick.id, {"to": ARCHIVE, "kind": tick.deed.lower()}
    )
    return own_notes.enter(vault, VERDICTS, event)


def _carried_out(vault: Snapshot, shortcut: Shortcut) -> Step:
    """An earlier tick may have changed the note, so its entry is looked up again."""
    subject = shortcut.subject
    if isinstance(subject, Archived):
        records = [record for record in archived_in(vault, subject.path) if record.source == subject.source]
        is_allowed = records and View(vault, OWNER).shows(records[0].entries[0])
        return bringing_back(vault, records[0]) if is_allowed else Step(())
    note = vault.note(subject.path) if isinstance(subject, Entry) else None
    entry = next((entry for entry in note.entries if entry.id == subject.id), None) if note else None
    if not note or not entry:
        return Step(())
    splices = list(renewals(entry.last_used, vault.today))
    if shortcut.deed is Deed.PIN:
        name = next(iter(vault.settings.pin_tags), "pinned")
        end = max((tag.mark_end for tag in entry.last_used), default=end_of_words(note, entry))
        splices.append(Splice(end, end, f" {name if name == PIN else '#' + name}".encode()))
    action = Action("pinned" if shortcut.deed is Deed.PIN else "renewed", entry.path, name_of(entry), entry.id)
    return Step((edit(note, *splices),), (action,))

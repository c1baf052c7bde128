"""What a tick in the review note can do in place of a command: keep, pin, restore and undo."""

from collections.abc import Sequence
from datetime import date, timedelta
from enum import StrEnum
from typing import NamedTuple

from strata.markdown.dates import date_in_name
from strata.memory.ageing import Fate, ages
from strata.memory.anchors import is_anchor
from strata.memory.breaks import calendar_days_for, is_on_a_break
from strata.memory.verdicts import verdicts
from strata.memory.visibility import OWNER, View
from strata.model.note import Entry
from strata.records.archive import REWORDED, Archived, archived, archived_in
from strata.records.history import history_of
from strata.records.receipts import receipts
from strata.records.runs import CURATE, Run
from strata.suggest.from_conversations import said_again
from strata.vault.layout import STRATA, Role
from strata.vault.snapshot import Snapshot
from strata.work.status import is_old_progress

DAYS_AHEAD = 7
_DAYS_BACK = 7
_MOST_OF_A_KIND = 10
_MOST_RUNS = 3
_ROUTINE = ("summarised", "pruned", "dated", "marked", "unmarked", "renewed")


class Deed(StrEnum):
    KEEP = "Keep"
    PIN = "Pin"
    RESTORE = "Restore"
    UNDO = "Undo"


class Shortcut(NamedTuple):
    id: str
    deed: Deed
    subject: Entry | Archived | Run


def expiring_soon(vault: Snapshot) -> dict[Entry, date]:
    """The entries that are archived next, each with its day, soonest first. On a break, nothing is about to go."""
    if ages(vault) and is_on_a_break(vault):
        return {}
    last_day = vault.settings.auto_archive_days + 1
    tagged = (aged for in_note in ages(vault).values() for aged in in_note)
    soon = (
        aged for aged in tagged if aged.fate in (Fate.FRESH, Fate.RARELY_USED) and last_day - aged.idle <= DAYS_AHEAD
    )
    return {
        aged.entry: vault.today + timedelta(last_day - aged.idle)
        for aged in sorted(soon, key=lambda aged: -aged.idle)
        if not is_old_progress(vault, aged.entry.id, aged.entry.section)
    }


def shortcuts(vault: Snapshot, unrecorded: Sequence[Run] = ()) -> list[Shortcut]:
    """Those that the review note offers today. `unrecorded` are the runs that history does not have yet."""
    entries = list(expiring_soon(vault))[:_MOST_OF_A_KIND]
    runs = [run for run in history_of(vault).runs if run.id not in {other.id for other in unrecorded}]
    runs = [run for run in (*runs, *unrecorded) if _is_worth_undoing(vault, run)]
    offered = _for_these(vault, entries, _lately_let_go(vault)[:_MOST_OF_A_KIND], runs[::-1][:_MOST_RUNS])
    return list({shortcut.id: shortcut for shortcut in (*offered, *pins_for_what_was_said_again(vault))}.values())


def pins_for_what_was_said_again(vault: Snapshot) -> list[Shortcut]:
    """A preference is kept by its heading, but with a pin of its own no model rewords or moves it."""
    tags = [name.lstrip("#").lower() for name in vault.settings.pin_tags]
    rules = (one.rule for one in said_again(vault) if not is_anchor(one.rule, vault.settings))
    unpinned = [rule for rule in rules if not any(map(rule.has_tag, tags))]
    return [shortcut for shortcut in _for_these(vault, unpinned, (), ()) if shortcut.deed is Deed.PIN]


def every_shortcut(vault: Snapshot) -> dict[str, Shortcut]:
    """By id, all that a tick may mean. The review note may be some days old."""
    entries = list(vault.entries(*STRATA, Role.TOPIC))
    runs = [run for run in history_of(vault).runs if run.id not in history_of(vault).undone]
    return {shortcut.id: shortcut for shortcut in _for_these(vault, entries, archived(vault), runs)}


def _for_these(
    vault: Snapshot, entries: Sequence[Entry], records: Sequence[Archived], runs: Sequence[Run]
) -> list[Shortcut]:
    wanted: list[tuple[Deed, Entry | Archived | Run]] = [
        *((deed, entry) for entry in entries for deed in (Deed.KEEP, Deed.PIN)),
        *((Deed.RESTORE, record) for record in records),
        *((Deed.UNDO, run) for run in runs),
    ]
    named = (Shortcut(verdicts(vault).unused_id(f"{deed} {subject.id}"), deed, subject) for deed, subject in wanted)
    return [shortcut for shortcut in named if not verdicts(vault).has(shortcut.id)]


def _lately_let_go(vault: Snapshot) -> list[Archived]:
    """Newest first. A copy, a reworded line and a status note's old progress are not missed."""
    since = vault.today - timedelta(calendar_days_for(vault, _DAYS_BACK))
    notes = (path for path in vault.paths_of(Role.ARCHIVE) if (date_in_name(path) or date.min) >= since)
    replaced = {name for receipt in receipts(vault) for name in receipt.replaced}
    return [
        record
        for path in sorted(notes, reverse=True)
        for record in archived_in(vault, path)
        if record.entries
        and record.cause not in ("duplicate", REWORDED)
        and record.id not in replaced
        and not is_old_progress(vault, record.id, record.section)
        and View(vault, OWNER).shows(record.entries[0])
    ]


def _is_worth_undoing(vault: Snapshot, run: Run) -> bool:
    """True for a recent run that nobody watched, and that did more than keep the books."""
    is_unattended = (run.is_maintenance or run.command == CURATE) and run.id not in history_of(vault).undone
    is_recent = (vault.today - run.day).days <= calendar_days_for(vault, _DAYS_BACK)
    is_telling = any(action.kind not in _ROUTINE for action in run.actions)
    return is_unattended and is_recent and is_telling and any(edit.hunks for edit in run.edits)

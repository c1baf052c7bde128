"""Renews the entries that were used, marks those that rarely are, and archives those that expired."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from strata.markdown.definitions import with_definitions
from strata.markdown.extent import home_of, source_of, with_its_marker
from strata.markdown.removal import removal
from strata.markdown.tags import RARELY_USED
from strata.memory.ageing import Aged, Fate, ages
from strata.memory.visibility import name_of
from strata.model.change import Action, Care, Change, Splice, Step
from strata.model.note import Entry, Note
from strata.plans import own_notes
from strata.plans.leaving import removable
from strata.plans.plan import Plan, edit, objection_to
from strata.records.archive import ARCHIVE, Label, archived_in, format_record, todays_archive
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_RECENT_ARCHIVES = 8


class _Upkeep(NamedTuple):
    """What is to be done in one note."""

    note: Note
    leaving: list[Entry]
    splices: list[Splice]
    actions: list[Action]


def decay(plan: Plan, *, force: bool) -> None:
    goes = (Fate.LEAVES, Fate.BRAKED) if force else (Fate.LEAVES,)
    archiving = []
    for path, tagged in ages(plan.vault).items():
        upkeep = _upkeep(plan, plan.vault.note(path), tagged, goes)
        if upkeep.leaving:
            archiving.append(upkeep)
        else:
            plan.attempt([edit(upkeep.note, *upkeep.splices)], upkeep.actions)
    plan.attempt_in_batches(archiving, lambda batch: _archiving(plan.vault, batch))


def _upkeep(plan: Plan, note: Note, tagged: list[Aged], goes: tuple[Fate, ...]) -> _Upkeep:
    leaving = _removable(plan, note, [aged.entry for aged in tagged if aged.fate in goes])
    retagging = [change for aged in tagged for change in _retag(aged)]
    splices = [*removal(note, leaving), *(splice for splice, _ in retagging)]
    actions = [Action("archived", note.path, name_of(entry), entry.id) for entry in leaving]
    return _Upkeep(note, leaving, splices, [*actions, *(action for _, action in retagging)])


def _retag(aged: Aged) -> Iterator[tuple[Splice, Action]]:
    entry, tag = aged.entry, aged.tag
    marked = tag.mark_end > tag.end

    def action(kind: str) -> Action:
        return Action(kind, entry.path, name_of(entry), entry.id)

    if aged.fate in (Fate.FRESH, Fate.RARELY_USED) and aged.used != tag.day:
        yield Splice(tag.date_start, tag.date_end, str(aged.used).encode()), action("renewed")
    if aged.fate is Fate.FRESH and marked:
        yield Splice(tag.end, tag.mark_end), action("unmarked")
    if aged.fate is Fate.RARELY_USED and not marked:
        yield Splice(tag.end, tag.end, RARELY_USED), action("marked")


def _removable(plan: Plan, note: Note, entries: list[Entry]) -> list[Entry]:
    return removable(
        entries,
        lambda tried: objection_to(plan.vault, edit(note, *removal(note, tried))),
        lambda entry, cause: plan.refuse(note.path, f"without “{name_of(entry)}”, {cause}", entry.line),
    )


def _archiving(vault: Snapshot, batch: Sequence[_Upkeep]) -> Step:
    """The archive gets the entries that it lacks, and then each note loses them."""
    records: dict[str, list[bytes]] = {}
    edits, copies = [], _recent_copies(vault)
    for note, leaving, splices, _ in batch:
        sources = {entry: with_definitions(note, source_of(note, with_its_marker(note, entry))) for entry in leaving}
        keys = {entry: (note.path, source.rstrip()) for entry, source in sources.items()}
        path = next((path for path in copies if any(map(copies[path].get, keys.values()))), todays_archive(vault))
        for entry, source in sources.items():
            if copies[path][keys[entry]]:
                copies[path][keys[entry]] -= 1
            else:
                label = Label(home_of(note, entry), vault.today, entry.private)
                records.setdefault(path, []).append(format_record(label, source))
        edits.append(edit(note, *splices, destination=path))
    additions = (add_to_archive(vault, added, path) for path, added in records.items())
    return Step((*additions, *edits), tuple(action for upkeep in batch for action in upkeep.actions))


def add_to_archive(vault: Snapshot, records: list[bytes], path: str = "") -> Change:
    introduction = (
        f"# Archived on {vault.today}\n\n"
        "Entries that were unused or outdated, word for word. `strata restore` brings one back."
    )
    return own_notes.append(vault, path or todays_archive(vault), ARCHIVE, introduction, b"".join(records), Care.RECORD)


def _recent_copies(vault: Snapshot) -> dict[str, Counter[tuple[str, bytes]]]:
    """An interrupted run, or an editor that saved an old version, can leave an entry in both places. Newest first."""
    paths = [*reversed(vault.paths_of(Role.ARCHIVE)[-_RECENT_ARCHIVES:]), todays_archive(vault)]
    return {
        path: Counter((record.label.home.path, record.source.rstrip()) for record in archived_in(vault, path))
        for path in paths
    }

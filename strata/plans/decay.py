"""Renews the entries that were used, marks those that rarely are, and archives those that expired."""

from collections import Counter
from collections.abc import Iterator

from strata.markdown.extent import home_of, source_of
from strata.markdown.second_opinion import objection
from strata.markdown.tags import RARELY_USED
from strata.memory.ageing import Aged, Fate, ages
from strata.memory.visibility import name_of
from strata.model.change import Action, Care, Change, Splice
from strata.model.note import Entry, Note
from strata.plans import own_notes
from strata.plans.plan import Plan, edit
from strata.records.archive import ARCHIVE, Label, archived_in, format_record, todays_archive
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_RECENT_ARCHIVES = 8


def decay(plan: Plan, *, force: bool) -> None:
    goes = (Fate.LEAVES, Fate.BRAKED) if force else (Fate.LEAVES,)
    for path, tagged in ages(plan.vault).items():
        note = plan.vault.note(path)
        leaving = [aged.entry for aged in tagged if aged.fate in goes]
        retagging = [change for aged in tagged for change in _retag(aged)]
        tag_splices = [splice for splice, _ in retagging]
        if leaving and objection(note.data, (*map(_removal, leaving), *tag_splices)):
            leaving = _removable(plan, note, leaving)
        destination, archiving = _archive(plan.vault, note, leaving) if leaving else ("", None)
        actions = [Action("archived", path, name_of(entry), entry.id) for entry in leaving]
        actions += [action for _, action in retagging]
        plan.attempt([archiving, edit(note, *map(_removal, leaving), *tag_splices, destination=destination)], actions)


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


def _removal(entry: Entry) -> Splice:
    return Splice(entry.start, entry.end)


def _removable(plan: Plan, note: Note, entries: list[Entry], also: tuple[Entry, ...] = ()) -> list[Entry]:
    """Those that can go without changing how the rest reads. One that cannot does not hold the others back."""
    cause = objection(note.data, tuple(map(_removal, [*also, *entries]))) if entries else ""
    if not cause:
        return entries
    if len(entries) == 1:
        plan.refuse(note.path, f"without “{name_of(entries[0])}”, {cause}", entries[0].line)
        return []
    half = len(entries) // 2
    first = _removable(plan, note, entries[:half], also)
    return first + _removable(plan, note, entries[half:], (*also, *first))


def _archive(vault: Snapshot, note: Note, entries: list[Entry]) -> tuple[str, Change | None]:
    """The archive note that will hold them, and the change that adds those that it lacks."""
    wanted = Counter(source_of(note, entry).rstrip() for entry in entries)
    # An interrupted run, or an editor that saved an old version, can leave an entry in both places.
    latest = reversed(vault.paths_of(Role.ARCHIVE)[-_RECENT_ARCHIVES:])
    path = next((path for path in latest if _copies(vault, path, note) & wanted), None) or todays_archive(vault)
    present = _copies(vault, path, note)
    records = []
    for entry in entries:
        source = source_of(note, entry)
        if present[source.rstrip()]:
            present[source.rstrip()] -= 1
        else:
            records.append(format_record(Label(home_of(note, entry), vault.today, entry.private), source))
    change = add_to_archive(vault, records, path) if records else None
    return path, change


def add_to_archive(vault: Snapshot, records: list[bytes], path: str = "") -> Change:
    introduction = (
        f"# Archived on {vault.today}\n\nEntries that went unused, word for word. `strata restore` brings one back."
    )
    return own_notes.append(vault, path or todays_archive(vault), ARCHIVE, introduction, b"".join(records), Care.RECORD)


def _copies(vault: Snapshot, path: str, note: Note) -> Counter[bytes]:
    return Counter(record.source.rstrip() for record in archived_in(vault, path) if record.label.home.path == note.path)

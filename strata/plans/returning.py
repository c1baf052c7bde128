"""What an undo brings back meets a note that may have changed since."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from strata.markdown.entries import reread
from strata.markdown.exposure import private_tag_for
from strata.markdown.lines import DIVIDER, merged, outside, overlaps
from strata.markdown.tags import without_bookkeeping
from strata.memory.matching import LASTING_NOTES
from strata.model.change import Care, Change, Splice, new_spans, spliced
from strata.model.note import Entry, Note
from strata.plans.plan import Plan
from strata.records.archive import archived, withdrawn
from strata.vault.snapshot import Snapshot


def without_doubles(note: Note, splices: tuple[Splice, ...]) -> tuple[Splice, ...]:
    """Less the entries that someone has put back by hand."""
    after = reread(note, spliced(note.data, splices))
    spans = new_spans(splices)
    returning = [entry for entry in after.entries if overlaps(spans, entry.start, entry.start + 1)]
    there = Counter(_place_and_words(after, entry) for entry in after.entries)
    there -= Counter(_place_and_words(after, entry) for entry in returning)
    # A line that is only given its old tag back takes the place of itself.
    inserted = [span for span, splice in zip(spans, splices, strict=True) if splice.start == splice.end]
    doubles = []
    for entry in returning:
        if there[key := _place_and_words(after, entry)] and overlaps(inserted, entry.start, entry.start + 1):
            there[key] -= 1
            doubles.append((entry.start, entry.end))
    if not doubles:
        return splices
    rests = (b"".join(after.data[first:last] for first, last in outside(merged(doubles), *span)) for span in spans)
    pairs = zip(splices, rests, strict=True)
    return tuple(
        replace(splice, new=rest) for splice, rest in pairs if rest == splice.new or rest.replace(DIVIDER, b"").strip()
    )


def _place_and_words(note: Note, entry: Entry) -> tuple[object, ...]:
    words = [without_bookkeeping(line) for line in note.bytes_of(entry).decode().splitlines()]
    return entry.section, entry.parent.text if entry.parent else "", *words


def private_again(before: Snapshot, after: Snapshot, path: str, changed: Iterable[str]) -> Change | None:
    """An entry that left as private may return to a place that no longer is. So may one of another `changed` note."""
    records = [
        record
        for record in (*archived(before), *withdrawn(before))
        if record.private and record.label.home.path == path
    ]
    others = (before.note(other) for other in changed if other != path and before.exists(other))
    texts = {entry.text for record in records for entry in record.entries}
    texts |= {entry.text for other in others if not other.outline.generated for entry in other.entries if entry.private}
    if not texts or not after.exists(path) or (note := after.note(path)).outline.generated:
        return None
    texts -= {entry.text for entry in before.note(path).entries if not entry.private} if before.exists(path) else set()
    exposed = [entry for entry in note.entries if entry.text in texts and not entry.private]
    tags = tuple(private_tag_for(note, entry) for entry in exposed if entry.parent not in exposed)
    return Change(path, note.data, tags, Care.RECORD) if tags else None


def spare_what_returns(plan: Plan) -> None:
    """The autopilot never takes away again what a person has brought back."""
    for path in filter(plan.vault.exists, sorted(plan.paths)):
        if plan.vault.layout.role(path) in LASTING_NOTES:
            there = {entry.id for entry in plan.start.note(path).entries} if plan.start.exists(path) else set()
            returned = [entry for entry in plan.vault.note(path).entries if entry.id not in there]
            plan.spared += [entry.id for entry in returned]
            plan.sighted += returned

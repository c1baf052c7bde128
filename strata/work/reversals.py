"""The decision records that later ones reverse, and the record that a line of a status note rests on."""

from collections.abc import Iterator

from strata.language.key_words import key_words, share_of, size_of, topic_words
from strata.memory.anchors import is_pinned
from strata.memory.decisions import records_of
from strata.memory.lifetimes import lifetimes
from strata.memory.sources import is_filed, receipt_of
from strata.memory.verdicts import verdicts
from strata.memory.visibility import SUGGESTION, View
from strata.model.note import Entry
from strata.model.statement import Statement
from strata.records.history import history_of
from strata.statements.store import entry_of, statement_at
from strata.timeline.relate import relate
from strata.timeline.relations import HALF, Sureness
from strata.vault.snapshot import Project, Snapshot

_FEWEST_SHARED_WORDS = 2


def reversals(vault: Snapshot, project: Project) -> Iterator[tuple[Entry, Entry]]:
    """Each standing decision that Strata recorded, with the later record that likely ends it."""
    standing = _standing(vault, project)
    for position, (old, earlier) in enumerate(standing):
        is_stratas = is_filed(vault, old) or "recorded" in old.fields
        if not is_stratas or "subject" in old.fields or is_pinned(old, vault.settings) or _was_kept(vault, old):
            continue
        for new, later in reversed(standing[position + 1 :]):
            relation = relate(earlier, later) if later.order[0] >= earlier.order[0] else None
            if relation and relation.is_an_ending and relation.sureness >= Sureness.LIKELY:
                yield old, new
                break


def record_behind(vault: Snapshot, project: Project, line: Statement) -> Entry | None:
    """The standing decision that the same item of the journal gave, or else the latest on the line's matter."""
    source, standing = entry_of(vault, line), [entry for entry, _ in _standing(vault, project)]
    for entry in standing:
        receipt = receipt_of(vault, entry)
        if source and receipt and source.id in {cited.id for cited in receipt.sources}:
            return entry
    words = topic_words(line.text) - key_words(project.name)
    is_about = (entry for entry in reversed(standing) if size_of(words & key_words(entry.text)) >= _FEWEST_SHARED_WORDS)
    return next((entry for entry in is_about if share_of(words, key_words(entry.text)) >= HALF), None)


def _standing(vault: Snapshot, project: Project) -> list[tuple[Entry, Statement]]:
    """The first entry of each record that holds, in the core's order."""
    view = View(vault, SUGGESTION)
    records = records_of(vault.note(project.core)) if project.core else []
    entries = (record.entries[0] for record in records if record.entries and view.shows(record.entries[0]))
    return [(entry, statement) for entry in entries if (statement := statement_at(vault, entry.path, entry.line))]


def _was_kept(vault: Snapshot, entry: Entry) -> bool:
    """True if the owner has rejected its ending, or has undone that."""
    return verdicts(vault).keeps([entry], "superseded") or not history_of(vault).spared.isdisjoint(
        lifetimes(vault).ids(entry)
    )

import re
from collections.abc import Iterator

from strata.checks.grouping import is_a_field, places, seen_together, titled_value
from strata.language.compare import Relation, compare
from strata.language.key_words import key_words
from strata.links.resolver import notes_linked_from
from strata.markdown.dates import dates_in
from strata.memory.visibility import name_of
from strata.model.finding import Code, Finding, Severity
from strata.model.note import Entry
from strata.vault.snapshot import Snapshot

_MOST_COMPARED = 10


def duplicates(vault: Snapshot) -> Iterator[Finding]:
    """A statement kept twice will one day be updated once."""
    for alike in seen_together(vault, _likeness):
        for group in _same_statements(alike):
            if len(copies := _uncited(vault, group)) > 1:
                first, *others = copies
                message = f"“{name_of(first)}” also stands at {places(others)}. Keep one."
                yield Finding(Code.ENTRY_DUPLICATE, first.path, message, first.line, name_of(first), Severity.INFO)


def _likeness(entry: Entry) -> object:
    """Nothing for a short line or a detail of another entry, which mean something else in each place."""
    fewest_words = 2 if titled_value(entry) else 4
    if entry.parent_item or is_a_field(entry) or len(key_words(entry.text)) < fewest_words:
        return None
    # Under a dated heading, a line tells of that day.
    dated = (heading.text for heading in reversed(entry.headings) if dates_in(heading.text) or "ADR" in heading.text)
    return next(dated, ""), key_words(_with_units_apart(entry.text)), tuple(dates_in(entry.text))


def _with_units_apart(text: str) -> str:
    return re.sub(r"(?<=\d)(?=[A-Za-z])", " ", text)


def _same_statements(entries: list[Entry]) -> list[list[Entry]]:
    groups: list[list[Entry]] = []
    for entry in entries:
        group = next(
            (group for group in groups[-_MOST_COMPARED:] if compare(group[0].text, entry.text) is Relation.SAME), None
        )
        if group:
            group.append(entry)
        else:
            groups.append([entry])
    return groups


def _uncited(vault: Snapshot, group: list[Entry]) -> list[Entry]:
    """An entry that links to its source is no duplicate of it."""
    cited = {path for entry in group for path in notes_linked_from(vault, entry) if path != entry.path}
    return [entry for entry in group if entry.path not in cited]

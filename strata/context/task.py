"""The entries that bear on a task or a prompt."""

from collections.abc import Iterator

from msgspec.structs import replace

from strata.context.stock import Item, Section
from strata.context.stored import stock_for
from strata.markdown.suspects import without_labelled_suspects
from strata.memory.projects import project_named
from strata.memory.visibility import View, waking_agent
from strata.model.note import name_of_note
from strata.model.wording import clipped
from strata.records.archive import REWORDED, archived_in
from strata.search.index import Found
from strata.search.relevance import relevant_to
from strata.vault.snapshot import Project, Snapshot

_LONGEST_HIT = 600


def items_for(task: str, vault: Snapshot, project: Project | None, most: int, *, unasked: bool = False) -> list[Item]:
    """The items that bear on the task, best first. Without a project, they may be of the one that the task names."""
    project = project or project_named(vault, task[:2_000])
    rows = relevant_to(task, View(vault, waking_agent(project.name if project else "")), most, unasked=unasked)
    return list(dict.fromkeys(_items(vault, project, [row for row in rows if not _no_longer_holds(vault, row)])))


def _no_longer_holds(vault: Snapshot, row: Found) -> bool:
    """True if it was archived as outdated. What was only unused, reworded or a copy may still answer the task."""
    records = archived_in(vault, row.path) if row.stratum == "archive" else []
    above = [record for record in records if record.line <= row.line]
    return bool(above) and above[-1].cause not in ("", "duplicate", REWORDED)


def _items(vault: Snapshot, project: Project | None, rows: list[Found]) -> Iterator[Item]:
    """An item for each row. A memory is given as the context gives it: whole, and with what has overtaken it."""
    stock = stock_for(vault, project).items if any(row.is_a_memory for row in rows) else []
    for row in rows:
        holders = (item for item in stock if item.path == row.path and item.lines[0] <= row.line <= item.lines[1])
        known = next(holders, None) if row.is_a_memory else None
        if known and 0 < len(known.text) <= 2 * _LONGEST_HIT:
            yield replace(known, section=Section.TASK)
        elif not (known and known.is_withheld):
            yield _from_the_index(row._replace(text=without_labelled_suspects(vault.unparsed(row.path), row.text)))


def _from_the_index(row: Found) -> Item:
    name = row.day if row.stratum == "L4" else name_of_note(row.path)
    label = " › ".join(dict.fromkeys(filter(None, [name, *row.trail.split(" › ")])))
    text = f"- {clipped(row.text, _LONGEST_HIT)}"
    if row.status != "active":
        text += f" ({row.status}, {row.day})"
    return Item(Section.TASK, label, text, row.path, (row.line, row.line), bool(row.project))

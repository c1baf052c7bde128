"""What an agent should know on waking, within a budget. Loading it is no use of anything."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from strata.language.size import estimate_tokens
from strata.model.wording import counted
from strata.vault.snapshot import Project, Snapshot
from strata.waking.choice import Choice
from strata.waking.items import Item, Section
from strata.waking.stored import stock_for

_LEFT_OUT = "{} left out for lack of room; search finds them."
_DUE = "A round of curation is due: when there is time, call `curate` or run `strata curate`."
_MOST_FOR_A_REMARK = 0.05
"""Of the budget."""


class Context(NamedTuple):
    text: str
    tokens: int
    left_out: int


def context_of(
    vault: Snapshot,
    project: Project | None,
    budget: int,
    most_bytes: int | None = None,
    *,
    for_the_task: Sequence[Item] = (),
    may_curate: bool = True,
) -> Context:
    def cost(text: str) -> float:
        """As a share of the budget, by whichever limit is the nearer."""
        return max(estimate_tokens(text + "\n\n") / budget, (len(text.encode()) + 2) / most_bytes if most_bytes else 0)

    stock = stock_for(vault, project)
    items = _with_the_task([item for item in stock.items if item.text], for_the_task)
    top = _top(vault, project, [*stock.remarks, *([_DUE] if may_curate and stock.a_round_is_due else [])], cost)
    longest_ending = _LEFT_OUT.format(counted(len(items) + 2, "entry"))
    chosen = Choice(items, cost, 1 - cost(top) - cost(longest_ending)).made(vault.settings)
    lines = [top, *(line for section in Section for line in lines_of(section, chosen))]
    if left_out := len(items) - len(chosen):
        lines += ["", _LEFT_OUT.format(counted(left_out, "entry"))]
    text = "\n".join(lines) + "\n"
    return Context(text, estimate_tokens(text), left_out)


def _top(vault: Snapshot, project: Project | None, remarks: list[str], cost: Callable[[str], float]) -> str:
    title = f"# Memory on {vault.today}"
    if project:
        title += f", for the project {' '.join(project.name.split())}"
    return "\n\n".join([title, *(remark for remark in remarks if cost(remark) <= _MOST_FOR_A_REMARK)])


def _with_the_task(items: list[Item], for_the_task: Sequence[Item]) -> list[Item]:
    """Each once. A rule stays among the rules."""
    rules = {(item.path, item.lines[0]) for item in items if item.section is Section.PINNED}
    added = [item for item in for_the_task if (item.path, item.lines[0]) not in rules]
    moved = {(item.path, item.lines[0]) for item in added}
    return [*added, *(item for item in items if (item.path, item.lines[0]) not in moved)]


def lines_of(section: Section, chosen: Sequence[Item]) -> Iterator[str]:
    """Under its label, what comes from one note is in that note's order."""
    by_label: dict[str, list[Item]] = {}
    for item in chosen:
        if item.section is section:
            by_label.setdefault(item.label, []).append(item)
    if by_label:
        yield f"\n## {section.value}"
    for label, items in by_label.items():
        yield f"\n### {label}" if label else ""
        if section not in (Section.TASK, Section.LATELY, Section.DIARY):
            items.sort(key=lambda item: (item.path, item.lines))
        for lead_in, led in groupby(items, lambda item: item.lead_in):
            yield from filter(None, [lead_in, *(item.text for item in led)])

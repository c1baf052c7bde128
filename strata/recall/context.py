"""What an agent should know on waking, within a budget. Loading it is no use of anything."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from math import ceil
from typing import NamedTuple

from strata.markdown.quoting import one_line
from strata.memory.visibility import View, waking_agent
from strata.model.settings import Settings
from strata.model.wording import counted
from strata.recall.context_items import Item, Section, context_items
from strata.records.curation import a_round_is_due
from strata.vault.snapshot import Project, Snapshot

_LEFT_OUT = "{} left out for lack of room; search finds them."
_DUE = "A round of curation is due: when there is time, call `curate` or run `strata curate`."
_MOST_FOR_A_REMINDER = 0.05
"""Of the budget."""


class Context(NamedTuple):
    text: str
    tokens: int
    left_out: int


def estimate_tokens(text: str) -> int:
    """On the safe side: three letters to a token, one for each digit or mark, and two for a Chinese character."""
    letters = len(re.findall(r"[A-Za-z ]", text))
    ascii_bytes = len(text.encode("ascii", "ignore"))
    return ceil(letters / 3 + (ascii_bytes - letters) + (len(text.encode()) - ascii_bytes) * 2 / 3)


def context_of(
    vault: Snapshot, project: Project | None, budget: int, most_bytes: int | None = None, *, may_curate: bool = True
) -> Context:
    items = context_items(View(vault, waking_agent(project.name if project else "")), project)
    title = f"# Memory on {vault.today}"
    if project:
        title += f", for the project {one_line(project.name)}"

    def cost(text: str) -> float:
        """As a share of the budget, by whichever limit is the nearer."""
        return max(estimate_tokens(text + "\n\n") / budget, (len(text.encode()) + 2) / most_bytes if most_bytes else 0)

    longest_ending = _LEFT_OUT.format(counted(len(items) + 2, "entry"))
    is_due = (
        may_curate and cost(_DUE) <= _MOST_FOR_A_REMINDER and a_round_is_due(vault, project.name if project else "")
    )
    top = f"{title}\n\n{_DUE}" if is_due else title
    chosen = _Choice(items, cost).within(1 - cost(top) - cost(longest_ending), vault.settings)
    lines = [top, *_lines(chosen)]
    if left_out := len(items) - len(chosen):
        lines += ["", _LEFT_OUT.format(counted(left_out, "entry"))]
    text = "\n".join(lines) + "\n"
    return Context(text, estimate_tokens(text), left_out)


class _Choice:
    def __init__(self, items: list[Item], cost: Callable[[str], float]) -> None:
        self._items = items
        self._cost = cost
        self._chosen: set[int] = set()
        self._headings: set[tuple[str, ...]] = set()

    def within(self, room: float, settings: Settings) -> list[Item]:
        """Anchors and the snapshot come before any share. What one share leaves unspent, the other may use."""
        project_weight, global_weight = settings.context_project_share, settings.context_global_share
        share = project_weight / (project_weight + global_weight)
        room -= self._take(lambda item: item.section in (Section.PINNED, Section.SNAPSHOT), room)
        spent = self._take(lambda item: item.of_project, room * share)
        spent += self._take(lambda item: not item.of_project, room * (1 - share))
        self._take(lambda item: (project_weight if item.of_project else global_weight) > 0, room - spent)
        return [self._items[number] for number in sorted(self._chosen)]

    def _take(self, wanted: Callable[[Item], bool], allowance: float) -> float:
        """Returns what it spent. A heading is paid for by the first item under it."""
        spent = 0.0
        for number, item in enumerate(self._items):
            if number not in self._chosen and wanted(item):
                headings = [chain for chain in _heading_chains(item) if chain not in self._headings]
                price = self._cost(item.text) + sum(self._cost(chain[-1]) for chain in headings)
                if spent + price <= allowance:
                    spent += price
                    self._chosen.add(number)
                    self._headings.update(headings)
        return spent


def _heading_chains(item: Item) -> list[tuple[str, ...]]:
    chain = tuple(filter(None, [f"## {item.section.value}", item.label, item.lead_in]))
    return [chain[:depth] for depth in range(1, len(chain) + 1)]


def _lines(chosen: list[Item]) -> Iterator[str]:
    for section, in_section in groupby(chosen, lambda item: item.section):
        yield f"\n## {section.value}"
        by_label: dict[str, list[Item]] = {}
        for item in in_section:
            by_label.setdefault(item.label, []).append(item)
        for label, items in by_label.items():
            yield f"\n{label}"
            for lead_in, led in groupby(sorted(items, key=lambda item: item.entry.line), lambda item: item.lead_in):
                yield from filter(None, [lead_in, *(item.text for item in led)])

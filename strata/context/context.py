"""Chooses the items that fit a budget, and writes them out as the context. Loading it does not count as using them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from strata.context.stock import Item, Section
from strata.context.stored import stock_for
from strata.language.size import estimate_tokens
from strata.model.settings import Settings
from strata.model.wording import counted
from strata.vault.snapshot import Project, Snapshot

_LEFT_OUT = "{} left out for lack of room; search finds them."
_CURATION_IS_DUE = "A round of curation is due: when there is time, call `curate` or run `strata curate`."
_LARGEST_SHARE_OF_A_REMARK = 0.05

# The most that each section takes, of what is left, before those after it have had their turn.
_FIRST_SHARES = {
    Section.PINNED: 0.7,
    Section.TASK: 0.7,
    Section.SNAPSHOT: 0.4,
    Section.LATELY: 0.45,
    Section.OPEN: 0.4,
    Section.FRESH: 0.3,
    Section.DIARY: 0.15,
}
_NEWEST_FIRST = (Section.TASK, Section.LATELY, Section.DIARY)
"""Here nothing is given after what did not fit, or an old value might be given without the new."""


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
    loaded: str = "",
) -> Context:
    """`loaded` is the path of a note that the host gives the agent itself."""

    def cost(text: str) -> float:
        """The share of the budget that the text takes, in tokens or in bytes, whichever is more."""
        return max(estimate_tokens(text + "\n\n") / budget, (len(text.encode()) + 2) / most_bytes if most_bytes else 0)

    stock = stock_for(vault, project)
    items = _with_the_task([item for item in stock.items if item.text and item.path != loaded], for_the_task)
    remarks = [*stock.remarks, _CURATION_IS_DUE] if may_curate and stock.a_round_is_due else stock.remarks
    top = _preamble(vault, project, remarks, cost)
    longest_ending = _LEFT_OUT.format(counted(len(items) + 2, "entry"))
    chosen = Choice(items, cost, 1 - cost(top) - cost(longest_ending)).made(vault.settings)
    lines = [top, *(line for section in Section for line in lines_of(section, chosen))]
    if left_out := len(items) - len(chosen):
        lines += ["", _LEFT_OUT.format(counted(left_out, "entry"))]
    text = "\n".join(lines) + "\n"
    return Context(text, estimate_tokens(text), left_out)


def lines_of(section: Section, chosen: Sequence[Item]) -> Iterator[str]:
    """A section's lines. Under a label, items keep their note's order, unless they are the task's or a journal's."""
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
        for lead_in, introduced in groupby(items, lambda item: item.lead_in):
            yield from filter(None, [lead_in, *(item.text for item in introduced)])


class Choice:
    def __init__(self, items: list[Item], cost: Callable[[str], float], room: float) -> None:
        self._items = items
        self._cost = cost
        self._room = room
        self._prices = [cost(item.text) for item in items]
        self._chosen: set[int] = set()
        self._headings: set[tuple[str, ...]] = set()

    def made(self, settings: Settings) -> list[Item]:
        """The items that fit, in their order. What one share leaves unspent, the others may use."""
        project_weight, global_weight = settings.context_project_share, settings.context_global_share
        for section, share in _FIRST_SHARES.items():
            self._take_from(section, share)
        for section in (Section.PINNED, Section.TASK, Section.SNAPSHOT):
            self._take_from(section, 1)

        def is_a_fact(item: Item) -> bool:
            return item.section not in _NEWEST_FIRST and (project_weight if item.of_project else global_weight) > 0

        shared = self._room / (project_weight + global_weight)
        self._take(lambda item: is_a_fact(item) and item.of_project, shared * project_weight)
        self._take(lambda item: is_a_fact(item) and not item.of_project, shared * global_weight)
        self._take(is_a_fact, self._room)
        self._take_from(Section.LATELY, 1)
        self._take_from(Section.DIARY, 1)
        return [self._items[number] for number in sorted(self._chosen)]

    def _take_from(self, section: Section, share: float) -> None:
        """Takes a section's items, up to a share of the room. The first may have all of it, except in the diary."""
        if section is not Section.DIARY:
            first = next((item for item in self._items if item.section is section), None)
            self._take(lambda item: item is first, self._room)
        self._take(lambda item: item.section is section, self._room * share)

    def _take(self, wanted: Callable[[Item], bool], allowance: float) -> None:
        """Takes the wanted items that fit the allowance. A heading is paid for by the first item under it."""
        for number, item in enumerate(self._items):
            if number not in self._chosen and wanted(item):
                headings = [chain for chain in _heading_chains(item) if chain not in self._headings]
                price = self._prices[number]
                if price <= allowance:
                    price += sum(self._cost(chain[-1]) for chain in headings)
                if price <= allowance:
                    allowance -= price
                    self._room -= price
                    self._chosen.add(number)
                    self._headings.update(headings)
                elif item.section in _NEWEST_FIRST:
                    return


def _preamble(vault: Snapshot, project: Project | None, remarks: list[str], cost: Callable[[str], float]) -> str:
    title = f"# Memory on {vault.today}"
    if project:
        title += f", for the project {' '.join(project.name.split())}"
    return "\n\n".join([title, *(remark for remark in remarks if cost(remark) <= _LARGEST_SHARE_OF_A_REMARK)])


def _with_the_task(items: list[Item], for_the_task: Sequence[Item]) -> list[Item]:
    """The items for the task and then the others, each once. A rule stays among the rules."""
    rules = {(item.path, item.lines[0]) for item in items if item.section is Section.PINNED}
    added = [item for item in for_the_task if (item.path, item.lines[0]) not in rules]
    moved = {(item.path, item.lines[0]) for item in added}
    return [*added, *(item for item in items if (item.path, item.lines[0]) not in moved)]


def _heading_chains(item: Item) -> list[tuple[str, ...]]:
    chain = tuple(filter(None, [f"## {item.section.value}", f"### {item.label}" if item.label else "", item.lead_in]))
    return [chain[:depth] for depth in range(1, len(chain) + 1)]

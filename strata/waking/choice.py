"""Spends a budget: on rules and preferences, then on where the work stands, then on facts."""

from collections.abc import Callable

from strata.model.settings import Settings
from strata.waking.items import Item, Section

# The most that each takes, of what is left, before those after it have had their turn.
_FIRST_TURNS = {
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


class Choice:
    def __init__(self, items: list[Item], cost: Callable[[str], float], room: float) -> None:
        self._items = items
        self._cost = cost
        self._room = room
        self._prices = [cost(item.text) for item in items]
        self._chosen: set[int] = set()
        self._headings: set[tuple[str, ...]] = set()

    def made(self, settings: Settings) -> list[Item]:
        """What one share leaves unspent, the others may use."""
        project_weight, global_weight = settings.context_project_share, settings.context_global_share
        for section, share in _FIRST_TURNS.items():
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
        """Its first item may have all the room, unless it is only a diary's."""
        if section is not Section.DIARY:
            first = next((item for item in self._items if item.section is section), None)
            self._take(lambda item: item is first, self._room)
        self._take(lambda item: item.section is section, self._room * share)

    def _take(self, wanted: Callable[[Item], bool], allowance: float) -> None:
        """A heading is paid for by the first item under it."""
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


def _heading_chains(item: Item) -> list[tuple[str, ...]]:
    chain = tuple(filter(None, [f"## {item.section.value}", item.label and f"### {item.label}", item.lead_in]))
    return [chain[:depth] for depth in range(1, len(chain) + 1)]

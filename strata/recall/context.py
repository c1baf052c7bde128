"""What an agent should know on waking, within a budget. Loading it is no use of anything."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from itertools import groupby
from math import ceil
from textwrap import indent
from typing import NamedTuple

from strata.markdown.lead_ins import introduced_items
from strata.markdown.quoting import one_line
from strata.markdown.tags import without_bookkeeping
from strata.memory.facts import field_date
from strata.memory.pins import is_pinned
from strata.model.note import Entry, Kind, Note
from strata.model.wording import counted
from strata.recall.excerpts import lead_in_of, owner_of, rendered
from strata.vault.layout import Role
from strata.vault.snapshot import Project, Snapshot

_FRESH_DAYS = 7
_LEFT_OUT = "{} left out for lack of room; search finds them."
_SECTIONS = ("Anchors and preferences", "Where you left off", "The project", "Fresh captures", "More")


class Context(NamedTuple):
    text: str
    tokens: int
    left_out: int


class _Item(NamedTuple):
    section: int
    entry: Entry
    text: str
    of_project: bool
    lead_in: str
    """The line above its list, or the head of its table."""

    @property
    def label(self) -> str:
        """Says what a line such as `Decision: postgres` is about."""
        headings = (without_bookkeeping(heading.text) for heading in self.entry.headings if heading.level > 1)
        return f"### {' › '.join([self.entry.path.rpartition('/')[2][:-3], *headings])}"


def estimate_tokens(text: str) -> int:
    """On the safe side: three letters to a token, one for each digit or mark, and two for a Chinese character."""
    letters = len(re.findall(r"[A-Za-z ]", text))
    plain = len(text.encode("ascii", "ignore"))
    return ceil(letters / 3 + (plain - letters) + (len(text.encode()) - plain) * 2 / 3)


def context(vault: Snapshot, project: Project | None, budget: int, most_bytes: int | None = None) -> Context:
    items = list(_without_repeats(_items(vault, project)))
    title = f"# Memory on {vault.today}" + (f", for the project {one_line(project.name)}" if project else "")

    def cost(text: str) -> float:
        """As a share of the budget, by whichever limit is the nearer."""
        return max(estimate_tokens(text + "\n\n") / budget, (len(text.encode()) + 2) / most_bytes if most_bytes else 0)

    chosen = _within(vault, items, cost, 1 - cost(title) - cost(_LEFT_OUT.format(counted(len(items) + 2, "entry"))))
    left_out = len(items) - len(chosen)
    lines = [title, *_lines(chosen), *["", _LEFT_OUT.format(counted(left_out, "entry"))] * bool(left_out)]
    text = "\n".join(lines) + "\n"
    return Context(text, estimate_tokens(text), left_out)


def _within(vault: Snapshot, items: list[_Item], cost: Callable[[str], float], room: float) -> list[_Item]:
    """Anchors and the snapshot come before any share. What one share leaves unspent, the other may use."""
    weights = {False: vault.settings.context_global_share, True: vault.settings.context_project_share}
    chosen: dict[int, _Item] = {}
    headed: set[object] = set()

    def take(wanted: Callable[[_Item], bool], allowance: float) -> float:
        spent = 0.0
        for number, item in enumerate(items):
            if number not in chosen and wanted(item):
                headings: dict[object, str] = {
                    item.section: f"## {_SECTIONS[item.section]}",
                    (item.section, item.label): item.label,
                }
                if item.lead_in:
                    headings[item.section, item.label, item.lead_in] = item.lead_in
                price = cost(item.text) + sum(cost(text) for key, text in headings.items() if key not in headed)
                if spent + price <= allowance:
                    chosen[number], spent = item, spent + price
                    headed.update(headings)
        return spent

    room -= take(lambda item: item.section < 2, room)
    share = weights[True] / sum(weights.values())
    room -= take(lambda item: item.of_project, room * share) + take(
        lambda item: not item.of_project, room * (1 - share)
    )
    take(lambda item: weights[item.of_project] > 0, room)
    return [chosen[number] for number in sorted(chosen)]


def _lines(chosen: list[_Item]) -> Iterator[str]:
    grouped: dict[int, dict[str, list[_Item]]] = {}
    for item in chosen:
        grouped.setdefault(item.section, {}).setdefault(item.label, []).append(item)
    for section, by_label in sorted(grouped.items()):
        yield f"\n## {_SECTIONS[section]}"
        for label, same in by_label.items():
            yield f"\n{label}"
            for lead_in, led in groupby(sorted(same, key=lambda item: item.entry.line), lambda item: item.lead_in):
                yield from filter(None, [lead_in, *(item.text for item in led)])


def _items(vault: Snapshot, project: Project | None) -> Iterator[_Item]:
    """In order of need."""
    own = [vault.note(path) for path in (project.core, project.status) if path] if project else []
    memory, settings = vault.notes(Role.MEMORY), vault.settings
    rest = [*memory, *vault.notes(Role.INBOX, Role.TOPIC, Role.FEEDBACK)]
    snapshots = vault.notes(Role.CONTEXT)
    introductions = {item: line for note in (*own, *rest, *snapshots) for item, line in introduced_items(note)}
    introducing = set(introductions.values())

    def of(section: int, entries: Iterable[Entry]) -> Iterator[_Item]:
        for entry in entries:
            if (text := rendered(vault, entry, project)) and entry not in introducing:
                lead_in = lead_in_of(vault, entry, introductions.get(entry), project)
                if lead_in is not None:
                    yield _Item(
                        section, entry, indent(text, "  " * bool(lead_in)), bool(owner_of(vault, entry)), lead_in
                    )

    def holds_a_pin(entry: Entry) -> bool:
        members = (*vault.note(entry.path).family(entry), introductions.get(entry, entry))
        return any(is_pinned(member, settings) for member in members)

    def is_fresh(entry: Entry) -> bool:
        recorded = field_date(entry, "recorded")
        return vault.layout.role(entry.path) is Role.INBOX or bool(
            recorded and (vault.today - recorded).days <= _FRESH_DAYS
        )

    yield from of(0, filter(holds_a_pin, _whole_entries([*memory, *own])))
    yield from of(1, _whole_entries(snapshots))
    # By turns, so that a long core note does not crowd the status out.
    yield from of(2, sorted(_whole_entries(own), key=lambda entry: entry.index))
    yield from of(3, filter(is_fresh, reversed(_whole_entries(rest))))
    yield from of(4, sorted(_whole_entries(rest), key=lambda entry: _need(vault, entry), reverse=True))


def _whole_entries(notes: Iterable[Note]) -> list[Entry]:
    entries = (entry for note in notes for entry in note.entries if entry.kind is not Kind.SECTION and entry.text)
    return [entry for entry in entries if not entry.parent or entry.parent.kind is Kind.SECTION]


def _need(vault: Snapshot, entry: Entry) -> tuple[bool, date, int]:
    """L1 first; then by the last use, and by how often."""
    used = vault.history.uses.get(entry.id, set())
    days = [*used, *(tag.day for tag in entry.last_used if tag.day), *filter(None, [field_date(entry, "recorded")])]
    return vault.layout.role(entry.path) is Role.MEMORY, max(days, default=vault.modified(entry.path)), len(used)


def _without_repeats(items: Iterable[_Item]) -> Iterator[_Item]:
    """A statement is given once, but a few words, such as `Status: accepted`, are news under each heading."""
    given: dict[tuple[str, str], list[_Item]] = {}
    for item in items:
        words = " ".join(re.findall(r"\w+", item.text.casefold()))
        earlier = given.setdefault((words, item.lead_in), [])
        if not earlier or (len(words) <= 20 and all(_is_about_another_thing(item, other) for other in earlier)):
            earlier.append(item)
            yield item


def _is_about_another_thing(item: _Item, other: _Item) -> bool:
    are_neighbours = (item.entry.path, item.section) == (other.entry.path, other.section)
    return item.label != other.label and (are_neighbours or max(item.label.count("›"), other.label.count("›")) > 1)

"""What an agent should know on waking, within a budget. Loading it is no use of anything."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from math import ceil
from typing import NamedTuple

from strata.markdown.comments import comments
from strata.markdown.lines import blanked
from strata.markdown.quoting import one_line
from strata.markdown.secrets import readable
from strata.markdown.tags import without_bookkeeping
from strata.memory.facts import field_date, is_current
from strata.memory.pins import is_pinned
from strata.memory.projects import project_of
from strata.memory.withdrawals import withdrawal_of
from strata.model.note import Entry, Kind, Note
from strata.model.wording import counted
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
    items = list({_identity(item): item for item in reversed(list(_items(vault, project)))}.values())[::-1]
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
                headings = {item.section: f"## {_SECTIONS[item.section]}", (item.section, item.label): item.label}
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
            yield from (item.text for item in sorted(same, key=lambda item: item.entry.line))


def _items(vault: Snapshot, project: Project | None) -> Iterator[_Item]:
    """In order of need."""
    own = [vault.note(path) for path in (project.core, project.status) if path] if project else []
    memory, settings = vault.notes(Role.MEMORY), vault.settings
    rest = [*memory, *vault.notes(Role.INBOX, Role.TOPIC, Role.FEEDBACK)]

    def of(section: int, entries: Iterable[Entry]) -> Iterator[_Item]:
        for entry in entries:
            if text := _render(vault, entry, project):
                yield _Item(section, entry, text, bool(_owner(vault, entry)))

    def holds_a_pin(entry: Entry) -> bool:
        return any(is_pinned(member, settings) for member in vault.note(entry.path).family(entry))

    def is_fresh(entry: Entry) -> bool:
        recorded = field_date(entry, "recorded")
        return vault.layout.role(entry.path) is Role.INBOX or bool(
            recorded and (vault.today - recorded).days <= _FRESH_DAYS
        )

    yield from of(0, filter(holds_a_pin, _whole_entries([*memory, *own])))
    yield from of(1, _whole_entries(vault.notes(Role.CONTEXT)))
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


def _owner(vault: Snapshot, entry: Entry) -> Project | None:
    """All of L1 is every project's."""
    return None if vault.layout.role(entry.path) is Role.MEMORY else project_of(vault, entry)


def _may_be_given(vault: Snapshot, entry: Entry, project: Project | None) -> bool:
    owner = _owner(vault, entry)
    withdrawn = withdrawal_of(vault, entry.text, owner.name if owner else "", live=True)
    return owner in (None, project) and not entry.private and is_current(vault, entry) and not withdrawn


def _render(vault: Snapshot, entry: Entry, project: Project | None) -> str:
    """The entry with its children and its code, less what may not be given."""
    note = vault.note(entry.path)
    hidden = [member for member in note.family(entry) if not _may_be_given(vault, member, project)]
    if entry in hidden:
        return ""
    stale = " (marked stale)" * (entry.fields.get("status") == "stale")
    source = note.shown[entry.start : entry.end]
    if entry.kind is not Kind.ITEM or entry.quoted:
        members = (each for each in note.family(entry)[1:] if not any(outer in hidden for outer in each.lineage()))
        return "\n".join([f"- {entry.text}{stale}", *(f"  - {member.text}" for member in members)])
    source = blanked(source, [(member.start - entry.start, member.end - entry.start) for member in hidden])
    lines = readable(
        blanked(source, comments(re.sub(rb"`[^`]*`", lambda code: b" " * len(code[0]), source)))
    ).splitlines()
    kept = [line[: len(line) - len(line.lstrip())] + without_bookkeeping(line) for line in lines if line.strip()]
    return "\n".join([kept[0].lstrip() + stale, *kept[1:]])


def _identity(item: _Item) -> object:
    """A statement is given once, but a field such as `Status: accepted` is news under each heading."""
    words = " ".join(re.findall(r"\w+", item.text.casefold()))
    return (words, item.label) if len(words) <= 20 and item.label.count("›") > 1 else words

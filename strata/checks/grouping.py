"""Entries that an agent sees together, for the checks on duplicates and conflicts."""

import re
from collections.abc import Callable, Iterator

from strata.language.signals import Signal
from strata.markdown.quoting import plain
from strata.memory.pointer import is_a_pointer
from strata.memory.visibility import CURRENT, View
from strata.model.note import Entry
from strata.model.wording import listed
from strata.vault.layout import STRATA, Role
from strata.vault.snapshot import Snapshot, remembered

_FIELD_LABEL = Signal("field_label")
_TITLED_VALUE = re.compile(r"(?:[:：]\s*(?:\*\*|__)|(?:\*\*|__)\s*[:：=])\s*(\S.*)")


def seen_together(vault: Snapshot, key_of: Callable[[Entry], object]) -> Iterator[list[Entry]]:
    """Entries with one key, in L1 and one project. Two projects may differ."""
    by_key: dict[object, list[Entry]] = {}
    for entry in _statements(vault):
        if key := key_of(entry):
            by_key.setdefault(key, []).append(entry)
    for entries in (entries for entries in by_key.values() if len(entries) > 1):
        is_in_memory = vault.layout.role(entries[0].path) is Role.MEMORY
        by_project: dict[object, list[Entry]] = {}
        for entry in entries:
            by_project.setdefault(None if is_in_memory else vault.project_at(entry.path), []).append(entry)
        yield from (group for group in by_project.values() if len(group) > 1)


def titled_value(entry: Entry) -> str:
    """What follows `**Title**:`."""
    found = _TITLED_VALUE.search(entry.text, 0, len(entry.title) + 2_000) if entry.title else None
    return found[1] if found and found.start() <= len(entry.title) + 12 else ""


def is_a_field(entry: Entry) -> bool:
    """A title such as `Status` or `Decision` names no thing."""
    return bool(entry.title and _FIELD_LABEL.match(plain(entry.title)))


def places(entries: list[Entry]) -> str:
    return listed([f"{entry.path}:{entry.line}" for entry in entries], 3)


@remembered
def _statements(vault: Snapshot) -> list[Entry]:
    entries = View(vault, CURRENT).entries(*STRATA)
    return [entry for entry in entries if not (entry.task or entry.quoted or is_a_pointer(entry.text))]

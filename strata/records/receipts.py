"""The ledger of sources: for each entry that Strata wrote, the lines it rests on and the entries it replaced."""

import re
from collections.abc import Container
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from strata.model.note import Note
from strata.records.ledgers import Event, Ledger, events_in
from strata.vault.snapshot import Snapshot

SOURCES = Ledger(
    "sources",
    "# Sources\n\nWhat the entries that Strata wrote rest on. `strata history ENTRY` gives it in words.",
)
ERASED_ID = "0" * 10
"""Stands for the id of an erased entry, which is made from its words."""

_SOURCE = re.compile(r"(.+?):(\d{1,9}):([0-9a-f]{10})(?: \| |$)")


class Source(NamedTuple):
    """An entry of a journal or another note, as it stood when it was cited."""

    path: str
    line: int
    id: str


class Receipt(NamedTuple):
    day: date
    id: str
    """Of the entry that was written."""
    path: str
    sources: tuple[Source, ...] = ()
    replaced: tuple[str, ...] = ()
    """The ids of its earlier wordings."""
    until: date | None = None
    copies: str = ""
    """For a line of a status note, the key of the journal's sentence that it is a copy of."""

    def as_event(self) -> Event:
        fields = {
            "note": self.path,
            "from": " | ".join(f"{path}:{line}:{name}" for path, line, name in self.sources),
            "was": " ".join(self.replaced),
            "until": str(self.until or ""),
            "copies": self.copies,
        }
        return Event(self.day, "wrote", self.id, fields)


def receipts(vault: Snapshot) -> list[Receipt]:
    """Oldest first."""
    path = SOURCES.path(vault)
    return _read(vault.note(path))[0] if vault.exists(path) else []


def receipt_for(vault: Snapshot, entry_id: str) -> Receipt | None:
    """The latest for an entry with this very id."""
    path = SOURCES.path(vault)
    return _read(vault.note(path))[1].get(entry_id) if vault.exists(path) else None


@lru_cache(maxsize=4)
def _read(ledger: Note) -> tuple[list[Receipt], dict[str, Receipt]]:
    found = []
    for day, what, name, fields, _ in events_in(ledger):
        # The ledger is a note, in which anything can be typed.
        with suppress(ValueError):
            if what == "wrote":
                found.append(_receipt(date.fromisoformat(str(day)), name, fields))
    return found, {receipt.id: receipt for receipt in found}


def _receipt(day: date, name: str, fields: dict[str, str]) -> Receipt:
    sources = (Source(path, int(line), cited) for path, line, cited in _SOURCE.findall(fields.get("from", "")))
    until = date.fromisoformat(fields["until"]) if "until" in fields else None
    replaced = tuple(fields.get("was", "").split())
    return Receipt(day, name, fields.get("note", ""), tuple(sources), replaced, until, fields.get("copies", ""))


def without_these_ids(text: str, erased: Container[str]) -> str:
    """Any text, with these ids blotted out of the receipts in it."""

    def blotted(receipt: re.Match[str]) -> str:
        return re.sub(r"\b[0-9a-f]{10}\b", lambda name: ERASED_ID if name[0] in erased else name[0], receipt[0])

    return re.sub(r"\*\*wrote\*\* `[0-9a-f]{10}`.*", blotted, text)

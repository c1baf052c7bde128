"""Append-only notes of Strata's: one line an event, as `- DATE **event** `id` [field:: value] text`."""

import posixpath
import re
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from strata.markdown.quoting import inert, plain
from strata.model.note import Note
from strata.records.generated_notes import require_known_format
from strata.vault.snapshot import Snapshot

_LINE = re.compile(
    r"^- (\d{4}-\d\d-\d\d) \*\*(\w+)\*\* `(\w+)`((?: \[\w+:: (?:\\.|[^\\\]\n])*\])*) ?([^\r\n]*)", re.MULTILINE
)
_FIELD = re.compile(r"\[(\w+):: ((?:\\.|[^\\\]])*)\]")


class Event(NamedTuple):
    day: date | str
    what: str
    id: str
    fields: dict[str, str]
    text: str = ""

    def __str__(self) -> str:
        fields = (f"[{name}:: {inert(value)}]" for name, value in self.fields.items() if value)
        return " ".join(filter(None, [f"- {self.day} **{self.what}** `{self.id}`", *fields, inert(self.text)])) + "\n"


class Ledger(NamedTuple):
    kind: str
    introduction: str

    def path(self, vault: Snapshot) -> str:
        """Beside the operations log."""
        return vault.own_path(posixpath.join(posixpath.dirname(vault.layout.paths.log), f"{self.kind}.md"), self.kind)

    def events(self, vault: Snapshot) -> list[Event]:
        path = self.path(vault)
        if not vault.exists(path):
            return []
        return events_in(vault.note(path))


@lru_cache(maxsize=8)
def events_in(ledger: Note) -> list[Event]:
    require_known_format(ledger)
    return [
        Event(day, what, name, {key: plain(value) for key, value in _FIELD.findall(fields)}, plain(text))
        for day, what, name, fields, text in _LINE.findall(ledger.data.decode())
    ]


VERDICTS = Ledger(
    "verdicts",
    "# Settled suggestions\n\nWhat you or the autopilot applied, and what you rejected. "
    "Delete a line to let its fact be suggested again.",
)
WITHDRAWALS = Ledger(
    "withdrawals",
    "# Withdrawals\n\nWhat was withdrawn or reinstated, by whom and why. The words themselves are not repeated here.",
)
ERASURES = Ledger(
    "erasures",
    "# Erasures\n\nA receipt for each erasure. It names the places that were cleared, and nothing of what they held.",
)


def without_its_text(line: str) -> str:
    """A ledger's line with its event and its fields, and no words of a note."""
    event = _LINE.match(line)
    return line[: event.end(4)] if event else line

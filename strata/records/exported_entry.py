"""An entry on its way between vaults. It rides in a PAM entry's `strata` field, which other readers ignore."""

from datetime import date
from typing import Literal

from strata.model.note import Form
from strata.records.formats import Record

PlaceKind = Literal["memory", "core", "status", "journal", "topic", "procedure", "feedback", "inbox", "context"]
PROPERTIES = ("tags", "aliases", "project", "status", "updated", "type")


class ExportedEntry(Record, frozen=True, kw_only=True):
    version: int = 1
    place: PlaceKind
    name: str = ""
    """Of its project, or of its note."""
    order: int = 0
    headings: tuple[tuple[int, str], ...] = ()
    kind: Form = Form.ITEM
    markdown: str = ""
    properties: dict[str, tuple[str, ...]] = {}
    """Those of its note that say what the note is."""
    private: bool = False
    is_loose_code: bool = False
    """Its first line was added, to introduce code that stood under no paragraph."""
    archived: date | None = None
    withdrawal: dict[str, str] = {}
    """Its id, day, scope, reason and who made it."""
    withdrawn_markdown: bytes = b""
    """In base64, so that no other agent takes it for a memory. That is no secrecy."""

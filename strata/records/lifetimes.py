"""What is kept of each entry between runs, so that it is known again after it is reworded or moved."""

from datetime import date

from msgspec import Struct

from strata.markdown.outline import digest_of
from strata.model.note import Entry
from strata.model.wording import clipped

LONGEST_TEXT = 400


class Sighting(Struct, frozen=True, omit_defaults=True, gc=False):
    """An entry as it was once seen."""

    id: str
    path: str = ""
    digest: str = ""
    """Of its whole text, and so the same in any note."""
    text: str = ""
    """Its start. Without this and the title, the entry is only known again word for word."""
    title: str = ""
    block_id: str = ""

    @classmethod
    def of(cls, entry: Entry) -> "Sighting":
        text, title = clipped(entry.text, LONGEST_TEXT), clipped(entry.title, LONGEST_TEXT)
        return cls(entry.id, entry.path, text_digest(entry.text), text, title, entry.block_id)


class Lifetime(Struct, frozen=True, omit_defaults=True, gc=False):
    seen: Sighting
    """The latest."""
    former_ids: tuple[str, ...] = ()
    """Oldest first."""
    origin: str = ""
    """The note that it named as its source, else the one in which it was first seen."""
    first_seen: date | None = None
    last_changed: date | None = None
    """When it last came to say something else. Like `first_seen`, it is None until a run has set it."""
    last_used: date | None = None
    uses: tuple[date, ...] = ()
    """The recent days on which it was touched or recalled."""
    gone_since: date | None = None

    @property
    def ids(self) -> tuple[str, ...]:
        return *self.former_ids, self.seen.id


def text_digest(text: str) -> str:
    return digest_of(text.encode())[:12]

"""What is kept of each entry between runs, so that it is known again after it is reworded or moved."""

from datetime import date

from msgspec import Struct
from msgspec.structs import replace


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

    def without_words(self) -> "Sighting":
        return replace(self, text="", title="")


class Lifetime(Struct, frozen=True, omit_defaults=True, gc=False):
    seen: Sighting
    """The latest."""
    former_ids: tuple[str, ...] = ()
    """Oldest first."""
    doubtful_ids: tuple[str, ...] = ()
    """Those of them under which it had another subject, and so may have been another entry."""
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

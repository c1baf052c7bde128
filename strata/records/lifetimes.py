"""What is kept of each entry between runs, so that it is known again after it is reworded or moved."""

from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from strata.language.key_words import key_words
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
        text, title = (clipped(comparable(words, entry.private), LONGEST_TEXT) for words in (entry.text, entry.title))
        return cls(entry.id, entry.path, text_digest(entry.text), text, title, entry.block_id)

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


def comparable(text: str, private: bool) -> str:
    """A private entry's words are not copied. A digest of each is enough to tell how many two texts share."""
    if not private:
        return text
    return " ".join(f"w{digest_of(word.encode())[:5]}" for word in sorted(key_words(text)))


def text_digest(text: str) -> str:
    return digest_of(text.encode())[:12]

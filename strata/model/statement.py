"""What one line of a note says. Everything that judges a line goes by this record."""

from datetime import date
from enum import Enum
from functools import lru_cache
from zlib import crc32

from msgspec import Struct

from strata.model.suggestion import Place


class Kind(Enum):
    RULE = "rule"
    LESSON = "lesson"
    DECISION = "decision"
    MILESTONE = "milestone"
    FACT = "fact"
    TASK = "task"
    BLOCKER = "blocker"
    NOISE = "noise"


class Voice(Enum):
    OWNER = "owner"
    AGENT = "agent"
    OUTSIDE = "outside"
    """A mail's, a page's or a tool's words, or another person's order."""
    HOST = "host"
    """A saved chat, or a notice that the agent's host put there."""


class Verb(Enum):
    """What an update does to its subject."""

    SETS = "sets"
    GIVES_UP = "gives up"
    ALLOWS = "allows"
    TAKES_BACK = "takes back"
    RETURNS_TO = "returns to"


class Update(Struct, frozen=True, array_like=True, gc=False):
    """One clause that tells of a change, in plain text: `Moved the wiki from port 80 to port 81`."""

    verb: Verb
    subject: str
    old: str = ""
    new: str = ""
    actor: str = ""
    """Who gave a thing up, if that is named and is not the owner."""


class Worth(Struct, frozen=True, array_like=True, gc=False):
    """What is needed to rank a line of a journal without reading that journal again."""

    score: float = 0
    """By its own journal alone."""
    span: tuple[int, int] = (0, 0)
    """The first and the last line of all that a suggestion would quote with it."""
    section: int = 0
    lead_in: int = 0
    """The lines of its heading and of its lead-in, or 0."""
    shape: int = 0
    heading: int = 0
    """Checksums of its words and its heading's, less the values, by which to count how often the like is written."""
    may_rise: bool = False
    is_stated: bool = False
    """It says itself that it is a rule, a lesson, a decision or a milestone."""
    is_a_standing_rule: bool = False
    reads_as_a_fact: bool = False


class Statement(Struct, frozen=True, array_like=True, gc=False, eq=False):
    """An entry of a memory note, or a passage of a journal."""

    path: str
    line: int
    last_line: int
    text: str
    """Markdown. Of a long line, only the start."""
    subject: str
    """What its nearest heading or lead-in says that it is about, if anything."""
    project: str
    day: date | None
    kind: Kind
    voice: Voice
    sources: tuple[Place, ...]
    """The notes that Strata filed it from."""
    key_words: str
    setting_words: str
    """Its own key words, and those of all that it stands under, each sorted and with spaces between."""
    updates: tuple[Update, ...] = ()
    is_asserted: bool = False
    """It is the note's own word, and no plan, guess, question or quotation."""
    is_of_the_past: bool = False
    is_done: bool = False
    """It reports finished work."""
    ends_a_wait: bool = False
    has_a_next_step: bool = False
    know_how: tuple[str, ...] = ()
    """The fields of a record of work that it is or has, such as `how`."""
    worth: Worth = Worth()
    """Only a journal's lines are ranked."""

    @property
    def place(self) -> Place:
        return Place(self.path, self.line, self.last_line)

    @property
    def words(self) -> frozenset[str]:
        return _as_a_set(self.key_words)

    @property
    def setting(self) -> frozenset[str]:
        """The words that it need not say, since its place says them."""
        return _as_a_set(self.setting_words)

    @property
    def is_of_a_journal(self) -> bool:
        return self.worth.span != (0, 0)

    @property
    def is_open_work(self) -> bool:
        return self.kind in (Kind.TASK, Kind.BLOCKER)

    @property
    def order(self) -> tuple[date, str, int]:
        """Sorts by time, and those with no day first."""
        return self.day or date.min, self.path, self.line

    @property
    def key(self) -> str:
        return key_of(self.path, self.key_words)


def key_of(path: str, key_words: str) -> str:
    """Names a line of a journal in a verdict. It stays the same while other lines of that journal come and go."""
    return f"{crc32(f'{path} {key_words}'.encode()):08x}"


@lru_cache(maxsize=20_000)
def _as_a_set(words: str) -> frozenset[str]:
    return frozenset(words.split())

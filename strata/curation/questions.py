"""One thing to ask a model about, with the lines that it needs to judge that."""

from collections.abc import Sequence
from typing import NamedTuple

from strata.markdown.quoting import excerpt
from strata.markdown.suspects import redact_on_suspicion
from strata.model.note import Entry

_LONGEST_HEADING = 80


class Line(NamedTuple):
    entry: Entry
    number: int
    text: str
    has_an_id: bool = False
    """A memory has, and a passage of a journal has not."""
    later: Sequence[str] = ()
    doubt: str = ""

    @property
    def heading(self) -> str:
        """The two nearest, and the title only where there is no other."""
        headings = [heading for heading in self.entry.headings if heading.level > 1] or self.entry.headings
        return " > ".join(excerpt(redact_on_suspicion(heading.text), _LONGEST_HEADING) for heading in headings[-2:])


class Question(NamedTuple):
    lines: list[Line]
    """The first is what it asks about."""
    keys: list[str]
    """Those by which it is known to have been answered."""
    is_promising: bool = True


def marked(entry: Entry, text: str, depth: int) -> str:
    """With its check box, and a mark for each item that it stands under."""
    box = f"[{entry.task}] " if entry.task else ""
    return f"{'- ' * depth}{box}{'> ' if entry.quoted else ''}{text}"

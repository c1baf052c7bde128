"""What is known of a note's old file, while it is kept."""

from datetime import date

from strata.records.formats import Record


class Displaced(Record, frozen=True, kw_only=True):
    version: int = 1
    path: str
    day: date
    staged: str
    """The digest of the new content. While the held file has it, no exchange has happened."""
    size: int
    digest: str
    """With `size`, of the old bytes that the note already accounts for. It is empty while they are erased."""
    beside: bool = False
    """The held file lies beside the note, which is on another file system than `.strata/`."""
    returning: tuple[int, int] | None = None
    """While late bytes go back: where they end, and how often the note held the same bytes before."""

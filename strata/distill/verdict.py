"""What a rule makes of one entry."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

from strata.language.claims import claim_of
from strata.model.note import Entry
from strata.model.suggestion import Place, Suggestion


class Verdict(NamedTuple):
    place: Place
    text: str
    why: str
    suggestion: Suggestion | None = None
    worth: float = 0
    sections: tuple[str, ...] = ()
    """The headings that fit it in its new note. The first is added if none is there."""

    def refused(self, why: str) -> "Verdict":
        return Verdict(self.place, self.text, why)


def place_of(entry: Entry) -> Place:
    return Place(entry.path, entry.line)


def no(entry: Entry, why: str) -> Verdict:
    return Verdict(place_of(entry), f"private entry {entry.id}" if entry.private else entry.text, why)


def yes(
    text: str,
    move: str,
    reason: str,
    evidence: Sequence[Place],
    destination: str,
    sections: tuple[str, ...],
    worth: float,
    first_wording: str = "",
) -> Verdict:
    """`move` reads `L4>L3`. The id rests on the first wording, so it stays when the fact comes up again."""
    source, target = move.split(">")
    words = " ".join(sorted(claim_of(first_wording or text).words))
    name = blake2b(f"{move} {destination} {words}".encode(), digest_size=4).hexdigest()
    suggestion = Suggestion(name, source, target, text, reason, tuple(evidence), destination)
    return Verdict(evidence[0], text, reason, suggestion, worth, sections)

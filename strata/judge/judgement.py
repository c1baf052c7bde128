"""What a rule makes of one entry: a suggestion, or the reason for none."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

from strata.language.key_words import key_words
from strata.memory.visibility import quoted
from strata.model.note import Entry
from strata.model.suggestion import Place, Suggestion


class Judgement(NamedTuple):
    place: Place
    text: str
    why: str
    suggestion: Suggestion | None = None
    worth: float = 0
    sections: tuple[str, ...] = ()
    """The headings that fit it in its new note. The first is added if none is there."""
    entry: Entry | None = None
    """The entry of a memory note that it would copy or move."""
    origin: str = ""
    """The note whose wording it has, if that is not the first of its evidence."""

    def refused(self, why: str) -> "Judgement":
        return Judgement(self.place, self.text, why)


def suggestion_id(text: str) -> str:
    return blake2b(text.encode(), digest_size=4).hexdigest()


def place_of(entry: Entry) -> Place:
    return Place(entry.path, entry.line)


def refuse(entry: Entry, why: str) -> Judgement:
    return Judgement(place_of(entry), quoted(entry, 2_000), why)


def suggest(
    text: str,
    *,
    move: tuple[str, str],
    reason: str,
    evidence: Sequence[Place],
    destination: str,
    worth: float,
    sections: tuple[str, ...] = (),
    entry: Entry | None = None,
    first_wording: str = "",
) -> Judgement:
    """The id rests on the first wording, so it stays when the fact comes up again."""
    source, target = move
    words = " ".join(sorted(key_words(first_wording or text)))
    name = suggestion_id(f"{source}>{target} {destination} {words}")
    suggestion = Suggestion(name, source, target, text, reason, tuple(evidence), destination)
    return Judgement(evidence[0], text, reason, suggestion, worth, sections, entry)

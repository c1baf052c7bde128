"""What a rule makes of one entry: a suggestion, or the reason for none."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from strata.language.key_words import key_words
from strata.markdown.parts import Part
from strata.markdown.suspects import without_suspects
from strata.memory.visibility import quoted
from strata.model.note import Entry
from strata.model.suggestion import Place, Suggestion, suggestion_id
from strata.model.wording import clipped

_LONGEST_QUOTATION = 2_000


class Origin(NamedTuple):
    """Of a suggestion from the journals."""

    wordings: tuple[str, ...]
    """As the journals have it, without the subject and the list that its text adds."""
    is_established: bool
    """It is a recent milestone, or a fact in two recent journals."""
    passages: tuple[str, ...]
    """The keys of the one that it comes from, and then of those that repeat it."""
    is_sure_by_its_words: bool
    """It is the owner's rule or a project's recent news, whatever it scores."""
    is_a_models: bool = False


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
    part: Part | None = None
    """All that it would move, if it moves down."""
    origin: Origin | None = None
    lower: "Judgement | None" = None
    """The same words bound for L3, if they are bound for higher."""
    score: float | None = None
    signals: Mapping[str, float] | None = None
    """Those that counted, for a passage of a journal. They are worked out only to be explained."""

    def named(self, name: str) -> "Judgement":
        """With this id for its suggestion, wherever that is bound."""
        suggestion = replace(self.suggestion, id=name) if self.suggestion else None
        return self._replace(suggestion=suggestion, lower=self.lower.named(name) if self.lower else None)

    def uncertain(self) -> "Judgement":
        suggestion = replace(self.suggestion, certain=False) if self.suggestion else None
        return self._replace(suggestion=suggestion, lower=self.lower.uncertain() if self.lower else None)

    def refused(self, why: str) -> "Judgement":
        return Judgement(self.place, self.text, why)


def words_as_they_stand(part: Part) -> str:
    """On one line, and only so many of a long section's."""
    texts = (
        [part.text, *(entry.text for entry in part.entries if entry is not part.entry)]
        if part.heading
        else [entry.text for entry in part.entries]
    )
    return clipped(without_suspects(part.note.data, " · ".join(filter(None, texts))), _LONGEST_QUOTATION)


def place_of(entry: Entry) -> Place:
    return Place(entry.path, entry.line, entry.last_line)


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
    certain: bool = False,
    named_after: tuple[str, str, str] | None = None,
) -> Judgement:
    """The id is made of the stratum, the note and the words. `named_after` gives others, which change less."""
    source, target = move
    name = suggestion_id(identity_of_a_move(source, *(named_after or (target, destination, text))))
    suggestion = Suggestion(name, source, target, text, reason, tuple(evidence), destination, certain=certain)
    return Judgement(evidence[0], text, reason, suggestion, worth, sections, entry)


def identity_of_a_move(source: str, target: str, note: str, wording: str) -> str:
    return f"{source}>{target} {note} {' '.join(sorted(key_words(wording)))}"

"""What a rule makes of one entry: a suggestion, or the reason for none."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from strata.language.compare import are_one_fact
from strata.language.facts import FRAGMENT
from strata.language.key_words import WordIndex, key_words
from strata.language.noise import is_fragment, noise
from strata.language.signals import Signal
from strata.markdown.definitions import is_a_footnote
from strata.markdown.parts import Part
from strata.markdown.quoting import plain
from strata.markdown.suspects import without_suspects
from strata.memory.filing import SHELVES, Destination, destinations
from strata.memory.visibility import SUGGESTION, View, quoted
from strata.model.note import Entry, Form
from strata.model.statement import Kind
from strata.model.suggestion import Place, Suggestion, suggestion_id
from strata.model.wording import clipped
from strata.statements.gate import LONGEST_ENTRY, why_unsettled
from strata.statements.kinds import is_general
from strata.statements.passages import Passage
from strata.statements.subjects import subject_of
from strata.vault.layout import Role
from strata.vault.snapshot import Project, Snapshot, remembered

NAMES_A_VERSION = Signal("names_a_version")

_LONGEST_QUOTATION = 2_000
_LONGEST_IN_MEMORY = 300
"""What is longer tells a story, which every session would pay for."""


class Origin(NamedTuple):
    """Where in the journals a suggestion comes from, and what speaks for it."""

    wordings: tuple[str, ...]
    """As the journals have it, without the subject and the list that its text adds."""
    is_established: bool
    """It is a recent milestone, or a fact in two recent journals."""
    passages: tuple[str, ...]
    """The keys of the one that it comes from, and then of those that repeat it."""
    is_sure_by_its_words: bool
    """It is the owner's rule or a project's recent news, whatever it scores."""
    is_the_owners_rule: bool = False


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
        """A copy with this id for its suggestion, wherever that is bound."""
        suggestion = replace(self.suggestion, id=name) if self.suggestion else None
        return self._replace(suggestion=suggestion, lower=self.lower.named(name) if self.lower else None)

    def uncertain(self) -> "Judgement":
        suggestion = replace(self.suggestion, certain=False) if self.suggestion else None
        return self._replace(suggestion=suggestion, lower=self.lower.uncertain() if self.lower else None)

    def refused(self, why: str) -> "Judgement":
        return Judgement(self.place, self.text, why)


def words_as_they_stand(part: Part) -> str:
    """The part's words on one line, clipped if it is a long section."""
    if part.heading:
        texts = [part.text, *(entry.text for entry in part.entries if entry is not part.entry)]
    else:
        texts = [entry.text for entry in part.entries]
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
    """A judgement that suggests a move. Its id is made of stratum, note and words, or of the steadier `named_after`."""
    source, target = move
    name = suggestion_id(identity_of_a_move(source, *(named_after or (target, destination, text))))
    suggestion = Suggestion(name, source, target, text, reason, tuple(evidence), destination, certain=certain)
    return Judgement(evidence[0], text, reason, suggestion, worth, sections, entry)


def identity_of_a_move(source: str, target: str, note: str, wording: str) -> str:
    return f"{source}>{target} {note} {' '.join(sorted(key_words(wording)))}"


def destinations_of(
    vault: Snapshot, passage: Passage, kind: Kind, project: Project | None, *, is_certain: bool = False
) -> list[tuple[str, Destination]]:
    """Where a person would put what a journal tells, each with its stratum. The best is first, and one in L3 last."""
    with_subject = replace(passage.entry, text=f"{subject_of(passage)}: {passage.text}")
    *higher, lowest = destinations(vault, with_subject, kind, project, SHELVES[kind].note)
    is_for_every_session = len(passage.text) <= _LONGEST_IN_MEMORY and (kind is Kind.RULE or is_general(passage))
    # With no model, nothing would correct it when the next version comes.
    will_pass = kind not in (Kind.RULE, Kind.LESSON) and NAMES_A_VERSION.search(plain(with_subject.text))
    if (
        is_certain
        and not will_pass
        and not project
        and vault.layout.kind.has_memory
        and not vault.layout.kind.is_an_index
    ):
        return [("L1", Destination(vault.layout.paths.memory, SHELVES[kind].sections)), ("L3", lowest)]
    wanted = [("L2" if project else "L1", place) for place in higher if project or is_for_every_session]
    return [*wanted, ("L3", lowest)]


def objection_to(vault: Snapshot, entry: Entry) -> str:
    """Why this entry of a memory note may not rise, or nothing."""
    if objection := objection_to_words(vault, entry) or why_unsettled(entry, entry.text):
        return objection
    if kind := noise(entry.text):
        return f"it is {kind}"
    if entry.kind in (Form.ROW, Form.SECTION) or is_a_footnote(entry) or is_fragment(entry.text):
        return FRAGMENT
    return "it is too long for one entry" if len(entry.text) > LONGEST_ENTRY else ""


def objection_to_words(vault: Snapshot, entry: Entry) -> str:
    """Why its words may not rise, or nothing. These are the objections that depend on other notes."""
    if reason := View(vault, SUGGESTION).why_hidden(entry):
        return f"it {reason.value}"
    if "\N{REPLACEMENT CHARACTER}" in entry.text:
        return "it has a byte that is not UTF-8"
    if any(are_one_fact(entry.text, line) for line in _template_lines(vault).near(key_words(entry.text))):
        return "it is template text"
    return ""


@remembered
def _template_lines(vault: Snapshot) -> WordIndex[str]:
    templates = (vault.note(path) for path in vault.paths_of(Role.TARGET_ONLY) if "node_modules/" not in path)
    return WordIndex((key_words(entry.text), entry.text) for note in templates for entry in note.entries)

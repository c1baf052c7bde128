"""`review`: what should move to another stratum or is outdated, and why the rest should not move."""

from itertools import islice

from msgspec import Struct

from strata.markdown.quoting import excerpt
from strata.memory.lookup import matching
from strata.memory.visibility import OWNER, Audience, View
from strata.model.note import Note
from strata.model.suggestion import Suggestion
from strata.run.session import Session
from strata.suggest.archiving import outdated, todays_outdated
from strata.suggest.from_journals import explain_passages
from strata.suggest.judgement import Judgement
from strata.suggest.offers import offers
from strata.suggest.shortlist import judgements, suggestions
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot


class Explanation(Struct, frozen=True):
    path: str
    line: int
    text: str
    suggestion: str | None
    """Its id, if it is suggested."""
    why: str
    score: float | None = None
    """For a passage of a journal, the log-odds that it is worth keeping."""
    signals: dict[str, float] = {}
    """Those that counted most, each with what it added to the score."""


class Review(Struct, frozen=True):
    suggestions: list[Suggestion]
    outdated: list[Suggestion]
    offers: list[Suggestion]
    """What the review note offers in one step. They are the owner's to take, so no agent is shown them."""


def review(session: Session, *, everything: bool = False, audience: Audience = OWNER) -> Review:
    """What the review note would list today, or everything."""
    view, most = View(session.snapshot(), audience), None if everything else session.settings.max_suggestions
    stale = outdated(view.vault) if everything else todays_outdated(view.vault)
    kinds = suggestions(view.vault), (one.suggestion for one in stale)
    moves, retirements = (list(islice(filter(view.shows_suggestion, kind), most)) for kind in kinds)
    return Review(moves, retirements, offers(view.vault) if audience == OWNER else [])


def explanations(session: Session, words: str = "") -> list[Explanation]:
    """Why each entry with these words was suggested, or was not. The suggestions come first."""
    view = View(session.snapshot(), OWNER)
    judged = sorted(judgements(view.vault, settled_too=True), key=lambda judgement: not judgement.suggestion)
    notes = _journals_to_explain(view.vault, words, judged)
    rest = {_line_of(judgement): judgement for note in notes for judgement in explain_passages(view.vault, note)}
    for number, judgement in enumerate(judged):
        if scored := rest.pop(_line_of(judgement), None):
            judged[number] = judgement._replace(score=scored.score, signals=scored.signals)
    judged += rest.values()
    return [
        Explanation(
            path=judgement.place.path,
            line=judgement.place.line,
            text=excerpt(judgement.text, 200) if view.shows_words(judgement.text) else "a withdrawn entry",
            suggestion=judgement.suggestion.id if judgement.suggestion else None,
            why=judgement.why,
            score=judgement.score,
            signals=dict(judgement.signals or {}),
        )
        for judgement in (matching(words, judged, _id_and_text) if words else judged)
    ]


def _journals_to_explain(vault: Snapshot, words: str, judged: list[Judgement]) -> list[Note]:
    """Those that have the words or, with none, the recent ones; and those that a suggestion comes from."""
    paths = {judgement.place.path for judgement in judged if judgement.suggestion}
    if words:
        entries = matching(words, vault.entries(Role.JOURNAL), lambda entry: ((entry.id,), entry.text))
        paths |= {entry.path for entry in entries}
    paths |= {note.path for _, note in vault.recent_journals(vault.settings.recent_days)}
    return [vault.note(path) for path in vault.paths_of(Role.JOURNAL) if path in paths]


def _line_of(judgement: Judgement) -> tuple[str, int]:
    return judgement.place.path, judgement.place.line


def _id_and_text(judgement: Judgement) -> tuple[list[str], str]:
    return [judgement.suggestion.id] if judgement.suggestion else [], judgement.text

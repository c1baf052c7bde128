"""`review`: what should move to another stratum, and why the rest should not."""

from msgspec import Struct

from strata.judge.judgement import Judgement
from strata.judge.suggest import judgements, suggestions
from strata.markdown.quoting import excerpt
from strata.memory.lookup import matching
from strata.memory.visibility import OWNER, Audience, View
from strata.model.suggestion import Suggestion
from strata.run.session import Session


class Explanation(Struct, frozen=True):
    path: str
    line: int
    text: str
    suggestion: str | None
    """Its id, if it is suggested."""
    why: str


def review(session: Session, *, everything: bool = False, audience: Audience = OWNER) -> list[Suggestion]:
    view = View(session.snapshot(), audience)
    shown = [suggestion for suggestion in suggestions(view.vault) if view.shows_suggestion(suggestion)]
    return shown if everything else shown[: session.settings.max_suggestions]


def explanations(session: Session, words: str = "") -> list[Explanation]:
    """Why each entry with these words was suggested, or was not."""
    view = View(session.snapshot(), OWNER)
    judged = judgements(view.vault)
    if words:
        judged = matching(words, judged, _id_and_text)
    return [
        Explanation(
            path=judgement.place.path,
            line=judgement.place.line,
            text=excerpt(judgement.text, 200) if view.shows_words(judgement.text) else "a withdrawn entry",
            suggestion=judgement.suggestion.id if judgement.suggestion else None,
            why=judgement.why,
        )
        for judgement in judged
    ]


def _id_and_text(judgement: Judgement) -> tuple[list[str], str]:
    return [judgement.suggestion.id] if judgement.suggestion else [], judgement.text

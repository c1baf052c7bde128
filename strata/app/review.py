"""`review`, `accept` and `reject`."""

from collections.abc import Sequence

from msgspec import Struct

from strata.app import schedule, writing
from strata.app.session import Session
from strata.app.views import refresh_views
from strata.distill.suggest import suggestions, verdicts
from strata.markdown.quoting import excerpt
from strata.memory.lookup import matching
from strata.memory.review_note import pending_marks
from strata.memory.withdrawals import withdrawal_of
from strata.model.results import Outcome
from strata.model.suggestion import Suggestion
from strata.plans.plan import Plan
from strata.plans.promote import act_on_marks, decide
from strata.vault.snapshot import Snapshot


class Explanation(Struct, frozen=True):
    path: str
    line: int
    text: str
    suggestion: str | None
    """Its id, if it is suggested."""
    why: str


def review(session: Session, *, everything: bool = False) -> list[Suggestion]:
    return suggestions(session.snapshot())[: None if everything else session.settings.max_suggestions]


def explain(session: Session, words: str = "") -> list[Explanation]:
    """Why each entry with these words was suggested, or was not."""
    vault = session.snapshot()
    judged = verdicts(vault)
    if words:
        judged = matching(words, judged, lambda each: ([each.suggestion.id] if each.suggestion else [], each.text))
    return [
        Explanation(
            each.place.path,
            each.place.line,
            "a withdrawn entry" if withdrawal_of(vault, each.text) else excerpt(each.text, 200),
            each.suggestion.id if each.suggestion else None,
            each.why,
        )
        for each in judged
    ]


def settle(session: Session, names: Sequence[str], *, accepts: bool, dry_run: bool = False) -> Outcome:
    def planner(plan: Plan) -> None:
        for name in dict.fromkeys(names):
            decide(plan, name, accepts=accepts)
        refresh_views(plan)

    return writing.change(session, "accept" if accepts else "reject", planner, dry_run=dry_run)


def act_on_ticks(session: Session, vault: Snapshot) -> int:
    """For the daemon. The review note is left as it is, since someone is probably still ticking in it."""
    if not schedule.is_maintainer(session.settings) or not pending_marks(vault):
        return 0
    return len(writing.change(session, "review", act_on_marks, is_busy=writing.busy_notes(session)).changes)

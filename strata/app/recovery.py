"""`undo`, `restore`, `touch` and `log`."""

from datetime import datetime

from msgspec import Struct

from strata.app import writing
from strata.app.blocks import with_blocks_refreshed
from strata.app.forgetting import signed
from strata.app.session import Session, plain_errors
from strata.app.views import refresh_views
from strata.markdown.quoting import excerpt
from strata.memory.lookup import name_of, one_entry
from strata.model.change import Action
from strata.model.results import Outcome
from strata.plans import restore as restoring
from strata.plans import undo as undoing
from strata.plans.forget import note_undo
from strata.plans.plan import Plan
from strata.vault.layout import LIVE


class LoggedRun(Struct, frozen=True):
    run: str
    command: str
    started: datetime
    finished: bool
    undoable: bool
    undone: bool
    changes: tuple[Action, ...]


def undo(session: Session, name: str | None = None, *, dry_run: bool = False) -> Outcome:
    def planner(plan: Plan) -> None:
        note_undo(plan, undoing.undo(plan, name), signed(session))
        refresh_views(plan)

    return with_blocks_refreshed(session, writing.change(session, "undo", planner, dry_run=dry_run))


def restore(session: Session, typed: str, *, dry_run: bool = False) -> Outcome:
    return writing.change(session, "restore", lambda plan: restoring.restore(plan, typed), dry_run=dry_run)


def dismiss(session: Session, typed: str, *, dry_run: bool = False) -> Outcome:
    def planner(plan: Plan) -> None:
        anchor = restoring.dismiss(plan, typed)
        plan.tell(
            Action(
                "dismissed",
                anchor.home.path,
                "a private entry" if anchor.private else excerpt(anchor.text, 60),
                anchor.id,
            )
        )

    return writing.change(session, "dismiss", planner, dry_run=dry_run)


def touch(session: Session, typed: str) -> Outcome:
    def planner(plan: Plan) -> None:
        entry = one_entry(typed, plan.vault.entries(*LIVE))
        plan.used.append(entry.id)
        plan.tell(Action("used", entry.path, name_of(entry), entry.id))

    return writing.change(session, "touch", planner)


def log(session: Session) -> list[LoggedRun]:
    """Newest first."""
    with plain_errors():
        history = session.snapshot().history
        return [
            LoggedRun(
                run.id, run.command, run.started, run.finished, bool(run.edits), run.id in history.undone, run.actions
            )
            for run in reversed(history.runs)
        ]

"""`log`: the runs and their changes."""

from datetime import datetime

from msgspec import Struct

from strata.model.change import Action
from strata.records.history import history_of
from strata.run.session import Session, plain_errors


class LoggedRun(Struct, frozen=True):
    run: str
    command: str
    started: datetime
    finished: bool
    undoable: bool
    undone: bool
    changes: tuple[Action, ...]


def log(session: Session) -> list[LoggedRun]:
    """Newest first."""
    with plain_errors():
        history = history_of(session.snapshot())
        return [
            LoggedRun(
                run=run.id,
                command=run.command,
                started=run.started,
                finished=run.finished,
                undoable=bool(run.edits),
                undone=run.id in history.undone,
                changes=run.actions,
            )
            for run in reversed(history.runs)
        ]

"""`init` and `init-project`."""

from pathlib import Path

from strata.app import writing
from strata.app.session import Session, plain_errors
from strata.model.errors import StrataError
from strata.model.results import Outcome
from strata.plans.plan import Plan
from strata.plans.scaffold import add_project, lay_down
from strata.vault.snapshot import Disk, Snapshot
from strata.writer import files
from strata.writer.writer import Writer


def session_for_new(root: Path) -> Session:
    with plain_errors():
        files.make_folder(root)
    return Session.open(root)


def init(session: Session, *, whole: bool = False) -> tuple[str, Outcome]:
    """The layout that the vault now has, and what was added."""
    with writing.exclusive(session, "init"):
        vault = Snapshot(Disk(session.root, session.settings, lambda done, total: None), session.now().date())
        # Obsidian puts a welcome note into each new vault.
        is_new = set(vault.paths) <= {"Welcome.md"} and session.settings.layout in ("auto", "strata")
        whole = whole or is_new or vault.layout.kind == "strata"
        plan = Plan(vault)
        lay_down(plan, whole=whole)
        writer = Writer.begin(session.root, "init", session.now())
        failures = writer.apply(plan.steps, {})
        run = writer.finish(finished=not failures) if plan.steps else None
    if failures:
        raise StrataError(f"{writing.described(failures[0])} Run `strata init` again once that is mended.")
    return "strata" if whole else vault.layout.kind, Outcome(run.id if run else None, plan.actions)


def init_project(session: Session, name: str) -> Outcome:
    return writing.change(session, "init-project", lambda plan: add_project(plan, name.strip()))

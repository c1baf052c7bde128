"""`init`: makes a vault, or adopts one in its own layout."""

from pathlib import Path

from strata.model.errors import StrataError
from strata.model.results import Outcome
from strata.plans.plan import Plan
from strata.plans.scaffold import lay_down
from strata.run.lock import exclusive
from strata.run.session import Session, plain_errors
from strata.vault.disk import Disk
from strata.vault.layouts import TEMPLATE, LayoutKind
from strata.vault.snapshot import Snapshot
from strata.writer import files
from strata.writer.writer import Writer


def session_for_new(root: Path) -> Session:
    with plain_errors():
        files.make_folder(root)
    return Session.open(root)


def init(session: Session, *, whole: bool = False, autopilot: bool = True) -> tuple[LayoutKind, Outcome]:
    """The layout that the vault now has, and what was added. Only a new, empty vault can get the autopilot."""
    with exclusive(session, "init"):
        vault = Snapshot(Disk(session.root, session.settings), session.now().date())
        # Obsidian puts a welcome note into each new vault.
        is_new = set(vault.paths) <= {"Welcome.md"} and session.settings.layout == "auto"
        whole = whole or is_new or vault.layout.kind is TEMPLATE
        plan = Plan(vault)
        lay_down(plan, whole=whole, autopilot=autopilot and is_new)
        writer = Writer.begin(session.root, "init", session.now())
        failures = writer.apply(plan.steps, {})
        run = writer.finish(finished=not failures).id if plan.steps else None
    if failures:
        raise StrataError(f"{failures[0]} Run `strata init` again once that is fixed.")
    return TEMPLATE if whole else vault.layout.kind, Outcome(run, plan.actions)

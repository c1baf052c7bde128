"""The one loop that plans, writes, and plans again if a note changed in between."""

from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from strata.memory.freshness import last_user_edit
from strata.memory.sightings import sighting_of
from strata.model.errors import GuardedError
from strata.plans.map import list_new_pages
from strata.plans.plan import IsBusy, Plan, never_busy
from strata.records.runs import DAILY, FOLLOW_UP
from strata.run.session import Session
from strata.run.waiting import drop_outdated_diffs, guarded_notes_in, leave_waiting
from strata.vault.layout import Role
from strata.writer.writer import Failure, Writer

_MOST_ATTEMPTS = 3

Planner = Callable[[Plan], object]


class Attempt(NamedTuple):
    plan: Plan
    failures: list[Failure]

    @property
    def errors(self) -> list[Failure]:
        """The system refused these writes, so another attempt would fail too."""
        return [failure for failure in self.failures if failure.error]

    @property
    def outrun(self) -> list[Failure]:
        """Another program changed these notes after they were read."""
        return [failure for failure in self.failures if not failure.error]


def planned(session: Session, command: str, planner: Planner, is_busy: IsBusy = never_busy) -> Plan:
    """If it would edit a note that OpenClaw guards, it is planned again without that, and the rest is left waiting."""

    def with_its_pages_listed(plan: Plan) -> None:
        planner(plan)
        # The names of another agent's notes are not for L1, unless its host would find them in no other way.
        if command != "import" or plan.vault.layout.kind.is_an_index:
            list_new_pages(plan)

    plan = unhindered = Plan(session.snapshot(), is_busy, minds_the_guard=False)
    with_its_pages_listed(plan)
    if guarded_notes_in(unhindered):
        plan = Plan(unhindered.start, is_busy)
        try:
            with_its_pages_listed(plan)
        except GuardedError:
            plan = Plan(unhindered.start, is_busy)
        leave_waiting(plan, unhindered, DAILY if command == FOLLOW_UP else command)
    if command == DAILY:
        drop_outdated_diffs(plan)
    return plan


def plan_and_write(
    session: Session,
    writer: Writer,
    planner: Planner,
    *,
    again_if: Callable[[Attempt], object],
    is_busy: IsBusy = never_busy,
    completes_the_run: bool = True,
) -> Attempt:
    """Returns the last attempt. Call it under the lock."""
    writer.edits_guarded_notes = session.settings.edit_guarded_notes
    for _ in range(_MOST_ATTEMPTS):
        plan = planned(session, writer.run.command, planner, is_busy)
        writer.record(
            used=tuple(entry.id for entry in plan.used),
            sightings=tuple(map(sighting_of, [*plan.used, *plan.sighted])),
            held=tuple(plan.held),
            spared=tuple(plan.spared),
            released=tuple(plan.released),
            undoes=plan.undoes,
        )
        attempt = Attempt(plan, writer.apply(plan.steps, _last_user_edits(plan), last=completes_the_run))
        if not again_if(attempt):
            break
    return attempt


def _last_user_edits(plan: Plan) -> dict[str, date]:
    """Kept with each edit of a project's note, so that Strata's own edit does not make it look fresh."""
    vault = plan.start
    paths = (path for path in plan.paths if vault.exists(path))
    return {path: last_user_edit(vault, path) for path in paths if vault.layout.role(path) in (Role.CORE, Role.STATUS)}

"""`maintain`: the daily run."""

from collections.abc import Callable
from datetime import date
from typing import TYPE_CHECKING

from msgspec.structs import replace

from strata.commands.conversations import import_the_connected
from strata.commands.undo import undo_what_is_ticked
from strata.model.change import Action, Care
from strata.model.errors import StoppedError, StrataError
from strata.model.finding import Code, Finding, Severity
from strata.model.results import Inspection, Maintenance
from strata.model.suggestion import Suggestion
from strata.plans import own_notes
from strata.plans.autopilot import autopilot
from strata.plans.backlinks import add_backlinks
from strata.plans.decay import decay
from strata.plans.inbox import file_inbox
from strata.plans.old_tags import drop_old_tags
from strata.plans.plan import IsBusy, Plan, never_busy
from strata.plans.private_marks import clear_quotes, mark_copies
from strata.plans.projects import follow_renames
from strata.plans.promote import auto_accept
from strata.plans.retire import archive_what_has_ended
from strata.plans.rollup import roll_up_reports
from strata.plans.settle import act_on_ticks
from strata.plans.shortcuts import ticked_undos
from strata.plans.summary import summarise
from strata.plans.supersede import mark_superseded
from strata.plans.unmerging import mend_what_was_hidden
from strata.records import conversations
from strata.records.history import history_of
from strata.records.review_note import pending_ticks
from strata.records.runs import CURATE, DAILY, Run
from strata.records.settings_file import load_user_settings
from strata.report.daily import DailyReport
from strata.report.diff import diff_of_steps
from strata.report.findings import to_look_at
from strata.report.inspection import inspect
from strata.run.attempts import Attempt, plan_and_write, planned
from strata.run.blocks import connections_to_take_out, keep_what_was_added, refresh_blocks
from strata.run.change import change
from strata.run.lock import NOTHING_IS_LOST, exclusive
from strata.run.next_state import counts_of, state_of
from strata.run.overviews import write_overviews
from strata.run.session import Session, plain_errors
from strata.run.synced_copy import why_to_hold_off
from strata.vault.modes import closed_in_the_memory
from strata.vault.snapshot import Snapshot
from strata.writer import files
from strata.writer.retention import prune_history
from strata.writer.writer import Writer

if TYPE_CHECKING:
    from strata.run.rounds import Curated


def maintain(
    session: Session,
    *,
    dry_run: bool = False,
    force: bool = False,
    ask_model: bool = True,
    command: str = DAILY,
    due: date | None = None,
    is_busy: IsBusy = never_busy,
    is_stopping: Callable[[], bool] = lambda: False,
) -> Maintenance:
    applied: dict[Action, Suggestion] = {}

    def upkeep(plan: Plan) -> None:
        follow_renames(plan)
        mark_copies(plan)
        mend_what_was_hidden(plan)
        drop_old_tags(plan)
        act_on_ticks(plan)
        file_inbox(plan)
        keep_what_was_added(plan)
        mark_superseded(plan)
        archive_what_has_ended(plan)
        decay(plan, force=force)
        add_backlinks(plan)
        if session.settings.autopilot:
            autopilot(plan, force=force)
        if session.settings.auto_accept:
            auto_accept(plan)
        applied.update(plan.applied)
        summarise(plan)
        roll_up_reports(plan)
        clear_quotes(plan)

    with plain_errors():
        if dry_run:
            plan = planned(session, command, upkeep, is_busy)
            result = _result(inspect(plan.vault, plan.findings), plan.actions, diff=diff_of_steps(plan.steps))
            return _with_applied(result, applied)
        vault = session.checked_snapshot()
        if cause := why_to_hold_off(vault, unattended=False):
            raise StrataError(cause)
        refusals = undo_what_is_ticked(session, is_busy) if ticked_undos(vault) else []
        refusals += import_the_connected(session) if command == DAILY else []
        # A model is slow, so it is asked before the lock is taken.
        is_asked = ask_model and command == DAILY
        rounds, findings = _rounds_with_the_model(session, vault, is_busy, is_stopping) if is_asked else ([], [])
    with exclusive(session, command):
        writer = Writer.begin(session.root, command, session.now())
        writer.record(due=due)
        attempt = plan_and_write(
            session, writer, upkeep, again_if=lambda attempt: attempt.outrun, is_busy=is_busy, completes_the_run=False
        )
        for failure in attempt.outrun:
            attempt.plan.defer(failure.path)
        attempt.plan.findings += refusals + findings + _failed_writes(attempt) + _refresh_hosts(session, writer)
        result = _with_applied(_report(session, writer, attempt), applied)
    return replace(
        result,
        changes=(*(action for curated in rounds for action in curated.changes), *result.changes),
        applied=(*(suggestion for curated in rounds for suggestion in curated.applied), *result.applied),
    )


def _with_applied(result: Maintenance, applied: dict[Action, Suggestion]) -> Maintenance:
    """Of all that any attempt planned, those that were written."""
    return replace(
        result, applied=tuple(applied[action] for action in dict.fromkeys(result.changes) if action in applied)
    )


def _rounds_with_the_model(
    session: Session, vault: Snapshot, is_busy: IsBusy, is_stopping: Callable[[], bool]
) -> tuple[list["Curated"], list[Finding]]:
    """What came of each answer and, if the command failed, one finding."""
    rounds: list[Curated] = []
    try:
        if (settings := load_user_settings()).model_command:
            # Most vaults have no model, and their run should not wait for this to load.
            from strata.run.model_command import ModelCommand

            # New proposals would change the round that was ticked.
            if pending_ticks(vault):
                change(session, "accept", act_on_ticks, is_busy=is_busy)
            for curated in ModelCommand(session, settings, is_stopping).rounds(is_busy):
                rounds.append(curated)
                # Further worksheets would not show what still waits for a tick.
                if not session.settings.autopilot and curated.taken and not curated.dropped:
                    break
    except StoppedError:
        raise
    except StrataError as error:
        return rounds, [Finding(Code.MODEL_FAILED, "", f"{error} The rest of the run is not affected.")]
    return rounds, []


def _failed_writes(attempt: Attempt) -> list[Finding]:
    return [
        Finding(Code.WRITE_FAILED, failure.path, f"{failure} {NOTHING_IS_LOST}", severity=Severity.ERROR)
        for failure in attempt.errors
    ]


def _refresh_hosts(session: Session, writer: Writer) -> list[Finding]:
    """Returns what failed. A connection that is taken out is told among the run's changes."""
    unsafe, failures = connections_to_take_out(session.root), refresh_blocks(session)
    gone = (one for one in unsafe if one not in connections_to_take_out(session.root))
    told = (Action("disconnected", one.host, "its server and block reached group chats") for one in gone)
    writer.record(actions=(*writer.run.actions, *told))
    return [
        Finding(Code.WRITE_FAILED, "", f"The block in {file} is out of date: {cause}", subject=file)
        for file, cause in failures.items()
    ]


def _report(session: Session, writer: Writer, upkeep: Attempt) -> Maintenance:
    is_as_planned = not upkeep.failures and not writer.salvaged
    vault = upkeep.plan.vault if is_as_planned else session.snapshot()
    inspection = inspect(vault, upkeep.plan.findings)
    writer.record(deferred=tuple(upkeep.plan.deferred), counts=counts_of(vault, len(to_look_at(vault, inspection))))

    plan = Plan(vault)
    report = DailyReport(vault, inspection, [*_unreported(vault), writer.run])
    path = vault.own_path(f"{vault.layout.paths.reports}/{vault.today}.md", "report")
    if text := report.text(path):
        plan.add([own_notes.rewrite(plan.vault, path, "report", text)])
    line = report.log_line().encode()
    plan.add([own_notes.append(plan.vault, vault.layout.paths.log, "log", "# Operations log", line, Care.OUTPUT)])
    write_overviews(plan, inspection, [writer.run])

    errors = upkeep.errors + Attempt(plan, writer.apply(plan.steps, {}, last=False)).errors
    if errors:
        writer.finish(finished=False)
        raise StrataError(f"{errors[0]} {NOTHING_IS_LOST}")
    run = writer.finish(finished=True, state=state_of(vault, inspection))
    _close_generated_notes(vault)
    prune_history(session.root, history_of(vault), session.settings, vault.today)
    return _result(inspection, run.actions, run=run.id, report_path=path)


def _close_generated_notes(vault: Snapshot) -> None:
    """A note may have been closed to other users since Strata quoted or archived its words."""
    if closed := closed_in_the_memory(vault):
        for path in (path for path in vault.paths if vault.outlines[path].generated):
            files.close(vault.root / path, closed)


def _unreported(vault: Snapshot) -> list[Run]:
    """The rounds, the conversations read and the runs cut short since the last report, of which this one tells."""
    history = history_of(vault)
    runs = (run for run in history.runs_since_the_state if run.actions and run.id not in history.undone)
    return [run for run in runs if not run.finished or run.command in (CURATE, conversations.RUN)]


def _result(
    inspection: Inspection,
    actions: tuple[Action, ...],
    *,
    run: str | None = None,
    report_path: str | None = None,
    diff: str | None = None,
) -> Maintenance:
    return Maintenance(
        date=inspection.date,
        ok=inspection.ok,
        health=inspection.health,
        findings=inspection.findings,
        suggestions=inspection.suggestions,
        outdated=inspection.outdated,
        gaps=inspection.gaps,
        run=run,
        changes=actions,
        archived_count=sum(action.kind == "archived" for action in actions),
        report_path=report_path,
        diff=diff,
    )

"""`maintain`: the daily run."""

from collections.abc import Callable
from datetime import date

from msgspec.structs import astuple

from strata.app import writing
from strata.app.blocks import refresh_blocks
from strata.app.inspect import inspect
from strata.app.schedule import DAILY
from strata.app.session import Session, plain_errors
from strata.app.state import counts_of, state_of
from strata.app.views import write_views
from strata.model.change import Action, Care
from strata.model.errors import StrataError
from strata.model.finding import Code, Finding, Severity
from strata.model.history import Proposal, Run
from strata.model.results import Inspection, Maintenance
from strata.plans import own_notes
from strata.plans.backlinks import add_backlinks
from strata.plans.decay import decay
from strata.plans.inbox import file_inbox
from strata.plans.plan import Plan
from strata.plans.promote import accept_unattended, act_on_marks
from strata.plans.rollup import roll_up_reports
from strata.plans.summary import summarise
from strata.plans.supersede import mark_superseded
from strata.report.daily import DailyReport
from strata.report.diff import diff_of_steps
from strata.vault.settings_file import load_user_settings
from strata.vault.snapshot import Snapshot
from strata.writer.retention import prune_history
from strata.writer.writer import Failure, Writer


def maintain(
    session: Session,
    *,
    dry_run: bool = False,
    force: bool = False,
    ask_model: bool = True,
    command: str = DAILY,
    due: date | None = None,
    is_busy: writing.IsBusy = lambda path: False,
) -> Maintenance:
    def planned() -> Plan:
        plan = Plan(session.snapshot(), is_busy)
        act_on_marks(plan)
        file_inbox(plan)
        mark_superseded(plan)
        decay(plan, force=force)
        add_backlinks(plan)
        if session.settings.auto_accept:
            accept_unattended(plan)
        summarise(plan)
        roll_up_reports(plan)
        return plan

    with plain_errors():
        if dry_run:
            plan = planned()
            return _result(inspect(plan.vault, plan.findings), plan.actions, diff=diff_of_steps(plan.steps))
        # No vault, a bad path in the settings or a newer format is refused before anything is written.
        vault = session.snapshot()
        _ = vault.layout, vault.history.runs
        # A model is slow, so it is asked before the lock is taken.
        proposals, findings = _proposals(vault, ask=ask_model and command == DAILY)
    with writing.exclusive(session, command):
        writer = Writer.begin(session.root, command, session.now())
        writer.record(due=due)
        plan, failures = _upkeep(writer, planned)
        plan.findings += findings
        for file, cause in refresh_blocks(session).items():
            plan.findings.append(
                Finding(Code.WRITE_FAILED, "", f"The block in {file} is out of date: {cause}", subject=file)
            )
        return _report(session, writer, plan, failures, proposals)


def _proposals(vault: Snapshot, *, ask: bool) -> tuple[tuple[Proposal, ...], list[Finding]]:
    """The recent ones that were kept, and today's. If the model fails, that is one finding."""
    kept = [
        each
        for each in vault.history.state.proposals
        if (vault.today - each.day).days <= vault.settings.recurrence_days
    ]
    try:
        settings = load_user_settings()
        if ask and settings.model_command:
            from strata.app.model_pass import propose

            kept += propose(vault, settings)
    except StrataError as error:
        return tuple(kept), [Finding(Code.MODEL_FAILED, "", f"{error} The rest of the run is not affected.")]
    return tuple({each.text: each for each in kept}.values()), []


def _upkeep(writer: Writer, planned: Callable[[], Plan]) -> tuple[Plan, list[Failure]]:
    """Where a note changed between the plan and the write, it plans again, and in the end puts that note off."""
    failures: list[Failure] = []
    for _ in range(writing.ATTEMPTS):
        plan = planned()
        failures = writer.apply(plan.steps, writing.last_user_edits(plan), last=False)
        if all(failure.error for failure in failures):
            break
    for failure in failures:
        if failure.error:
            message = f"{writing.described(failure)} {writing.NOTHING_IS_LOST}"
            plan.findings.append(Finding(Code.WRITE_FAILED, failure.path, message, severity=Severity.ERROR))
        else:
            plan.defer(failure.path)
    return plan, failures


def _report(
    session: Session, writer: Writer, upkeep: Plan, failures: list[Failure], proposals: tuple[Proposal, ...]
) -> Maintenance:
    vault = session.snapshot() if failures or writer.salvaged else upkeep.vault
    inspection = inspect(vault, upkeep.findings, proposals=proposals)
    writer.record(deferred=tuple(upkeep.deferred), counts=counts_of(vault, inspection))

    plan = Plan(vault)
    report = DailyReport(plan.vault, inspection, [*_unreported(vault), writer.run])
    path = vault.own_path(f"{vault.layout.paths.reports}/{vault.today}.md")
    if text := report.text(path):
        plan.add([own_notes.rewrite(plan.vault, path, text)])
    line = report.log_line().encode()
    plan.add([own_notes.append(plan.vault, vault.layout.paths.log, "log", "# Operations log", line, Care.OUTPUT)])
    write_views(plan, inspection, [writer.run])

    errors = [failure for failure in [*failures, *writer.apply(plan.steps, {}, last=False)] if failure.error]
    run = writer.finish(finished=not errors, state=None if errors else state_of(vault, inspection, proposals))
    if errors:
        raise StrataError(f"{writing.described(errors[0])} {writing.NOTHING_IS_LOST}")
    prune_history(session.root, vault.history, session.settings, vault.today)
    return _result(inspection, run.actions, run=run.id, report_path=path)


def _unreported(vault: Snapshot) -> list[Run]:
    """Runs that were cut short since the last report. This report accounts for what they changed."""
    history = vault.history
    return [run for run in history.runs if run.number > history.state.run and not run.finished and run.actions]


def _result(
    inspection: Inspection,
    actions: tuple[Action, ...],
    *,
    run: str | None = None,
    report_path: str | None = None,
    diff: str | None = None,
) -> Maintenance:
    archived = sum(action.kind == "archived" for action in actions)
    date, ok, health, findings, suggestions = astuple(inspection)
    return Maintenance(date, ok, health, findings, suggestions, run, actions, archived, report_path, diff)

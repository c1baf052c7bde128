"""A round of curation. The command, the MCP tool and the model command all go through here."""

from collections.abc import Sequence
from datetime import timedelta

from msgspec import Struct
from msgspec.structs import replace

from strata.curation.answer import Answer
from strata.curation.feedback import doubtful_in, to_return
from strata.curation.intake import Dropped, Intake
from strata.curation.news import keys_still_needed
from strata.curation.pages import key_of_part
from strata.curation.sheets import Feedback, Sheet, keep_feedback, keep_sheet, latest_sheet, sheet_called
from strata.curation.worksheet import Worksheet, worksheet
from strata.markdown.parts import parts_of
from strata.memory.budget import budget_of
from strata.memory.visibility import View, curator
from strata.model.change import Action
from strata.model.errors import AllWaitingError
from strata.model.results import Outcome
from strata.model.suggestion import ARCHIVE, Suggestion
from strata.plans.map import list_new_pages
from strata.plans.plan import IsBusy, Plan, never_busy
from strata.plans.rounds import apply_sure_edits, as_the_round_would_leave, unworkable
from strata.records.curation import CURATION, Curation, Round, curation_of
from strata.records.formats import read_record
from strata.records.runs import CURATE
from strata.run.blocks import with_blocks_refreshed
from strata.run.change import change
from strata.run.lock import exclusive
from strata.run.overviews import refresh_overviews
from strata.run.session import Session, plain_errors
from strata.suggest.proposed.pending import pending_edits
from strata.suggest.proposed.places import WRITABLE
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot
from strata.writer.local import set_aside, store


class Size(Struct, frozen=True):
    """Of a note that is always loaded, once all that is sure has been applied."""

    path: str
    characters: int
    lines: int
    max_characters: int
    max_lines: int
    """0 is no limit."""
    fits: bool


class Curated(Struct, frozen=True):
    """What came of an answer."""

    taken: int
    suggestions: list[Suggestion]
    outdated: list[Suggestion]
    """With the suggestions, all that was taken. Those that are not `applied` wait for a tick."""
    dropped: list[Dropped]
    doubtful: list[Dropped]
    sheet_is_known: bool
    """So that what it showed is not shown again."""
    applied: list[Suggestion]
    """Those that the autopilot has carried out."""
    run: str | None
    changes: tuple[Action, ...]
    memory: list[Size]


def ask(vault: Snapshot, budget: int, project: str = "", notes: Sequence[str] = ()) -> Worksheet:
    view = View(vault, curator(project))
    with plain_errors():
        shown, kept = worksheet(view, budget, notes)
    keep_sheet(view, shown.sheet, kept)
    return shown


def hand_in(session: Session, answer: Answer, project: str = "", is_busy: IsBusy = never_busy) -> Curated:
    """Stores the proposals that pass and, on autopilot, applies those that are sure, as one run."""
    intake, sheet = _take_in(session, answer, project)
    outcome = Outcome(None, ())
    if intake.taken and session.settings.autopilot:
        outcome = apply_what_is_sure(session, is_busy)
    elif intake.taken:
        change(session, CURATE, refresh_overviews)
    with plain_errors():
        view = View(session.snapshot(), curator(project))
        sizes = _sizes(as_the_round_would_leave(view.vault))
    is_over = not all(size.fits for size in sizes) and bool(intake.numbered) and not (sheet and sheet.is_a_second_try)
    keep_feedback(
        view, Feedback(to_return(view.vault, intake, sheet or Sheet(), answer.proposals), intake.wanted, is_over)
    )
    taken = [pending.suggestion for _, pending in intake.numbered]
    done = {action.id for action in outcome.changes}
    return Curated(
        taken=intake.taken,
        suggestions=[suggestion for suggestion in taken if suggestion.to_stratum != ARCHIVE],
        outdated=[suggestion for suggestion in taken if suggestion.to_stratum == ARCHIVE],
        dropped=intake.dropped,
        doubtful=doubtful_in(intake),
        sheet_is_known=bool(sheet),
        applied=[suggestion for suggestion in taken if suggestion.id in done],
        run=outcome.run if outcome.changes else None,
        changes=outcome.changes,
        memory=sizes,
    )


def apply_what_is_sure(session: Session, is_busy: IsBusy = never_busy) -> Outcome:
    """As one run. What OpenClaw's guard keeps back is told as `refused`, and goes on waiting."""

    def planner(plan: Plan) -> None:
        apply_sure_edits(plan)
        list_new_pages(plan)
        refresh_overviews(plan)

    try:
        outcome = change(session, CURATE, planner, is_busy=is_busy)
    except AllWaitingError as error:
        return Outcome(None, (Action("refused", session.snapshot().layout.paths.memory, str(error)),))
    if done := {action.id for action in outcome.changes if action.id}:
        _forget_the_applied(session, done)
    return with_blocks_refreshed(session, outcome)


def record_spending(session: Session, tokens: int) -> None:
    with exclusive(session, CURATE):
        vault = session.snapshot()
        spent = {day: count for day, count in curation_of(vault).spent.items() if day >= vault.today - timedelta(1)}
        _store(vault, replace(curation_of(vault), spent=spent | {vault.today: spent.get(vault.today, 0) + tokens}))


def _take_in(session: Session, answer: Answer, project: str) -> tuple[Intake, Sheet | None]:
    """It is checked under the lock, so that it cannot bring back what was erased meanwhile."""
    with exclusive(session, CURATE):
        view = View(session.snapshot(), curator(project))
        sheet = sheet_called(view, answer.sheet or "")
        # An answer that names another worksheet may mean other lines by its short names.
        named = sheet or (None if answer.sheet else latest_sheet(view)) or Sheet()
        intake = Intake(view, named, answer.proposals)
        sure = [pending for _, pending in intake.numbered if pending.suggestion.certain]
        for pending, cause in unworkable(view.vault, sure):
            intake.drop(pending, f"it cannot be made as it stands: {cause}")
        curation = intake.curation()
        if sheet:
            curation = replace(curation, answered=_seen_by_now(view, {*curation.answered, *sheet.keys}))
        if sheet or intake.numbered:
            latest = Round(view.vault.today, left_some=bool(sheet and sheet.left_some))
            curation = replace(curation, rounds=curation.rounds | {project: latest})
        _store(view.vault, curation)
    return intake, sheet


def _seen_by_now(view: View, seen: set[str]) -> tuple[str, ...]:
    """Those keys that still stand for something, so that the record does not grow with the years."""
    vault = view.vault
    needed = {
        key_of_part(part) for note in vault.notes(*WRITABLE) for part in parts_of(note).walk() if not part.heading
    }
    for project in {"", view.audience.project, *curation_of(vault).rounds}:
        needed |= keys_still_needed(View(vault, curator(project)), seen)
    return tuple(sorted(needed & seen))


def _forget_the_applied(session: Session, done: set[str]) -> None:
    with exclusive(session, CURATE):
        vault = session.snapshot()
        waiting = {pending.edit.proposal for pending in pending_edits(vault) if pending.suggestion.id not in done}
        curation = curation_of(vault)
        _store(vault, replace(curation, proposals=tuple(filter(waiting.__contains__, curation.proposals))))


def _store(vault: Snapshot, curation: Curation) -> None:
    file = vault.root / CURATION
    if curation != curation_of(vault):
        if not read_record(file, Curation):
            set_aside(file)
        store(file, curation)


def _sizes(vault: Snapshot) -> list[Size]:
    budgets = {note.path: budget_of(vault, note) for note in vault.notes(Role.MEMORY)}
    return [
        Size(path, budget.characters, budget.lines, budget.loading.characters, budget.loading.lines, not budget.is_over)
        for path, budget in budgets.items()
    ]

"""What a daily run does unasked when `autopilot` is on. It never touches a pinned entry, or what was taken back."""

from collections import Counter

from strata.memory.ageing import is_too_much
from strata.model.finding import Code, Finding
from strata.plans.decisions import mark_reversed
from strata.plans.map import list_new_pages
from strata.plans.plan import Plan
from strata.plans.projects import close_finished_projects, date_the_cores
from strata.plans.promote import file_unasked
from strata.plans.retire import retire_all
from strata.plans.rounds import apply_sure_edits
from strata.plans.status import follow_the_journals
from strata.plans.tidy import slim
from strata.suggest.outdated.survey import Outdated
from strata.suggest.unattended import room_wanted, to_archive, to_file, to_raise


def autopilot(plan: Plan, *, force: bool) -> None:
    """Filing comes last and takes only the room that has been made, so nothing is filed just to be moved."""
    apply_sure_edits(plan)
    leaving = to_archive(plan.vault)
    retire_all(plan, leaving if force else _within_the_brake(plan, leaving))
    list_new_pages(plan, earlier_ones_too=True)
    slim(plan, unattended=True, wanted=room_wanted(plan.vault))
    for judgement in to_file(plan.vault):
        file_unasked(plan, judgement)
    for judgement in to_raise(plan.vault):
        file_unasked(plan, judgement)
    mark_reversed(plan)
    date_the_cores(plan)
    follow_the_journals(plan)
    close_finished_projects(plan)
    # The line for a page that was made just now needs room too.
    if list_new_pages(plan):
        slim(plan, unattended=True)


def _within_the_brake(plan: Plan, leaving: list[Outdated]) -> list[Outdated]:
    """What has decayed from a note in this run counts too."""
    counts: Counter[str] = Counter()
    for one in leaving:
        counts[one.part.note.path] += len(one.entries)
    held = set()
    for path, count in counts.items():
        now = len(plan.vault.note(path).entries)
        before = max(now, len(plan.start.note(path).entries)) if plan.start.exists(path) else now
        if is_too_much(plan.vault.settings, count + before - now, before):
            held.add(path)
            message = (
                f"{count} entries are outdated at once, which is most of the note, so none was archived. "
                "If they should go, run `strata maintain --force`."
            )
            plan.findings.append(Finding(Code.ARCHIVE_HELD, path, message, subject="outdated"))
    return [one for one in leaving if one.part.note.path not in held]

"""Rolls old reports up into a line each, so that they never become the vault's clutter."""

from strata.links.resolver import links_of
from strata.markdown.dates import date_in_name
from strata.markdown.quoting import inert
from strata.model.change import Action, Care
from strata.model.note import Note
from strata.plans import own_notes
from strata.plans.plan import Plan
from strata.records.generated_notes import is_as_written
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot


def roll_up_reports(plan: Plan) -> None:
    vault = plan.vault
    days, folder = vault.settings.keep_reports_days, vault.layout.paths.reports
    if not days:
        return
    for path in vault.paths_of(Role.BYPRODUCT):
        day = date_in_name(path.removeprefix(folder)) if path.startswith(folder + "/") else None
        if day and (vault.today - day).days > days and _is_an_untouched_report(vault, note := vault.note(path)):
            line = f"- {day}: {inert(note.value('attention'))} to look at, {inert(note.value('changes'))} changed\n"
            rollup = own_notes.append(
                plan.vault, f"{folder}/{day.year}.md", "rollup", f"# Reports of {day.year}", line.encode(), Care.OUTPUT
            )
            plan.add([rollup, own_notes.delete(vault, path, Care.OUTPUT)], [Action("pruned", path, str(day))])


def _is_an_untouched_report(vault: Snapshot, note: Note) -> bool:
    """A report that someone wrote in, or links to, is theirs now."""
    if note.value("strata") != "report" or not note.is_intact or not is_as_written(note):
        return False
    return all(link.resolved != note.path for link in links_of(vault))

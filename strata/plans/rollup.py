"""Rolls old reports up into a line each, so that they never become the vault's clutter."""

from strata.markdown.dates import date_in_name
from strata.markdown.generated import is_as_written
from strata.markdown.quoting import inert
from strata.model.change import Action, Care
from strata.plans import own_notes
from strata.plans.plan import Plan
from strata.vault.layout import Role


def roll_up_reports(plan: Plan) -> None:
    vault = plan.vault
    days, folder = vault.settings.keep_reports_days, vault.layout.paths.reports
    for path in vault.paths_of(Role.BYPRODUCT) if days else ():
        day = date_in_name(path.removeprefix(folder)) if path.startswith(folder + "/") else None
        if not day or (vault.today - day).days <= days:
            continue
        note = vault.note(path)
        # A report that someone wrote in, or links to, is theirs now.
        if (
            note.value("strata") == "report"
            and is_as_written(note)
            and all(link.resolved != path for link in vault.links)
        ):
            line = f"- {day}: {inert(note.value('attention'))} to look at, {inert(note.value('changes'))} changed\n"
            rollup = own_notes.append(
                plan.vault, f"{folder}/{day.year}.md", "rollup", f"# Reports of {day.year}", line.encode(), Care.OUTPUT
            )
            plan.add([rollup, own_notes.delete(vault, path, Care.OUTPUT)], [Action("pruned", path, str(day))])

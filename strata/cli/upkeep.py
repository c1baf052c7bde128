"""Commands that look the vault over, and the daily run."""

from datetime import date
from typing import TYPE_CHECKING

import click

from strata.cli import output
from strata.cli.options import Day, dry_run_option, json_option, open_session, project_option, vault_option
from strata.model.wording import counted

if TYPE_CHECKING:
    from strata.app.links import ListedLink
    from strata.model.results import Maintenance


@click.command()
@project_option
@click.option("--all", "everything", is_flag=True, help="List every finding, however many there are.")
@vault_option
@json_option
def check(project: str | None, everything: bool, as_json: bool) -> int:
    """Run every check, and change nothing.

    Exits 1 if there is a warning or an error.

    \b
      strata check
      strata check --project atlas --json
    """
    from strata.app import inspect

    inspection = inspect.check(open_session(), project)
    output.print_json(inspection) if as_json else output.print_inspection(inspection, everything=everything)
    return 0 if inspection.ok else 1


@click.command()
@dry_run_option
@click.option("--force", is_flag=True, help="Lift the brake: archive even most of a note.")
@vault_option
@json_option
def maintain(dry_run: bool, force: bool, as_json: bool) -> None:
    """The daily run: check, archive, file, summarise, report.

    \b
      strata maintain --dry-run
      strata maintain
    """
    from strata.app import maintain as use_case

    result = use_case.maintain(open_session(), dry_run=dry_run, force=force)
    output.print_json(result) if as_json else print_maintenance(result)


@click.command()
@click.argument("day", metavar="[DATE]", required=False, type=Day())
@vault_option
@json_option
def report(day: date | None, as_json: bool) -> None:
    """Show the latest report, or that of a day.

    \b
      strata report
      strata report 2026-03-31
    """
    from strata.app import reports

    path, markdown = reports.report(open_session(), day)
    if as_json:
        output.print_json({"path": path, "markdown": markdown})
        return
    from rich.console import Console
    from rich.markdown import Markdown

    Console().print(Markdown(output.printable(reports.without_obsidian(markdown)), hyperlinks=False))


def print_maintenance(result: "Maintenance") -> None:
    output.print_diff(result.diff) if result.diff else output.print_actions(result.changes)
    output.print_inspection(result)
    if not result.run:
        output.say("This was a dry run: nothing was written.")
        return
    output.say(f"Report: {result.report_path}")
    if any(action.kind not in ("summarised", "pruned") for action in result.changes):
        output.say(f"To take the changes back: strata undo {result.run}")


@click.command()
@click.option("--broken", is_flag=True, help="Only the broken links. Exits 1 if there is one.")
@click.option("--fix", is_flag=True, help="Rewrite the broken links whose meaning is certain.")
@dry_run_option
@click.option("--backlinks", metavar="NOTE", help="The links that lead to a note.")
@click.option("--orphans", is_flag=True, help="Notes that nothing links to.")
@click.option("--dead-ends", is_flag=True, help="Notes that link to nothing.")
@click.option("--islands", is_flag=True, help="Groups of notes cut off from the rest.")
@vault_option
@json_option
def links(
    broken: bool,
    fix: bool,
    dry_run: bool,
    backlinks: str | None,
    orphans: bool,
    dead_ends: bool,
    islands: bool,
    as_json: bool,
) -> int:
    """List links, find broken ones, and mend them.

    \b
      strata links --broken
      strata links --fix --dry-run
      strata links --backlinks MEMORY
    """
    from strata.app import links as use_case

    if sum(map(bool, (broken or fix, backlinks, orphans, dead_ends, islands))) > 1 or (dry_run and not fix):
        raise click.UsageError("Ask one question at a time. --dry-run goes with --fix.")
    session = open_session()
    if fix:
        output.print_outcome(use_case.fix(session, dry_run=dry_run), as_json, "No broken link has a certain meaning.")
    elif islands:
        groups = use_case.islands(session)
        output.print_json(groups) if as_json else output.say(*(", ".join(group) for group in groups))
    elif orphans or dead_ends:
        paths = use_case.orphans(session) if orphans else use_case.dead_ends(session)
        output.print_json(paths) if as_json else output.say(*paths)
    else:
        found = use_case.backlinks(session, backlinks) if backlinks else use_case.links(session, only_broken=broken)
        output.print_json(found) if as_json else output.say(
            *map(_link_line, found), counted(len(found), "broken link" if broken else "link")
        )
        return int(broken and bool(found))
    return 0


def _link_line(link: "ListedLink") -> str:
    start = f"{link.path}:{link.line}  {link.target}"
    if not link.broken:
        return f"{start} → {link.resolved}"
    meant = f"; {'--fix makes it' if link.certain else 'perhaps'} {link.meant}" * bool(link.meant)
    return f"{start}  (no such {link.broken}{meant})"

from collections.abc import Iterable

import click

from strata.cli.inputs import open_session
from strata.cli.options import dry_run_option, json_option, vault_option
from strata.cli.terminal import print_json, say
from strata.commands.links import ListedLink, all_links, links_to
from strata.links import graph
from strata.model.wording import counted


@click.command("links")
@click.option("--broken", is_flag=True, help="Only the broken links. Exits 1 if there is one.")
@click.option("--fix", is_flag=True, help="Rewrite the broken links whose meaning is certain.")
@dry_run_option
@click.option("--backlinks", metavar="NOTE", help="The links that lead to a note.")
@click.option("--orphans", is_flag=True, help="Notes that nothing links to.")
@click.option("--dead-ends", is_flag=True, help="Notes that link to nothing.")
@click.option("--islands", is_flag=True, help="Groups of notes cut off from the rest.")
@vault_option
@json_option
def command(
    broken: bool,
    fix: bool,
    dry_run: bool,
    backlinks: str | None,
    orphans: bool,
    dead_ends: bool,
    islands: bool,
    as_json: bool,
) -> int:
    """List links, find broken ones, and fix them.

    \b
      strata links --broken
      strata links --fix --dry-run
      strata links --backlinks MEMORY
    """
    questions = [broken or fix, backlinks, orphans, dead_ends, islands]
    if len([question for question in questions if question]) > 1 or (dry_run and not fix):
        raise click.UsageError("Ask one question at a time. --dry-run goes with --fix.")
    session = open_session()
    if fix:
        # Only this option writes, and a check of links should not wait for the writer to load.
        from strata.cli.results import print_outcome
        from strata.commands.links_fix import fix_links

        print_outcome(fix_links(session, dry_run=dry_run), as_json, "No broken link has a certain meaning.")
    elif islands:
        groups = graph.islands(session.snapshot())
        _print(groups, (", ".join(group) for group in groups), as_json)
    elif orphans or dead_ends:
        paths = graph.orphans(session.snapshot()) if orphans else graph.dead_ends(session.snapshot())
        _print(paths, paths, as_json)
    else:
        found = links_to(session, backlinks) if backlinks else all_links(session, only_broken=broken)
        _print(found, _lines(found, "broken link" if broken else "link"), as_json)
        return 1 if broken and found else 0
    return 0


def _print(value: object, lines: Iterable[str], as_json: bool) -> None:
    if as_json:
        print_json(value)
    else:
        say(*lines)


def _lines(links: list[ListedLink], noun: str) -> Iterable[str]:
    for link in links:
        start = f"{link.path}:{link.line}  {link.target}"
        if not link.broken:
            yield f"{start} → {link.resolved}"
        elif link.meant:
            remedy = "--fix makes it" if link.certain else "perhaps"
            yield f"{start}  (no such {link.broken}; {remedy} {link.meant})"
        else:
            yield f"{start}  (no such {link.broken})"
    yield counted(len(links), noun)

from datetime import date, timedelta

import click

from strata.cli.inputs import Day, open_session
from strata.cli.options import json_option, project_option, vault_option
from strata.cli.terminal import print_json, say, styled
from strata.commands.search import search
from strata.model.results import Hit
from strata.model.wording import clipped, counted
from strata.search.filters import NO_FILTER, Filter

_STRATA = ["L1", "L2", "L3", "L4", "inbox", "archive", "note"]


@click.command("search")
@click.argument("query", nargs=-1)
@click.option("--tag", "tags", multiple=True, help="With this tag: inline, on a heading, or in properties.")
@project_option
@click.option("--stratum", type=click.Choice(_STRATA, case_sensitive=False))
@click.option("--since", type=Day(), help="From this day on.")
@click.option("--today", is_flag=True, help="Of today only.")
@click.option("--recent-decisions", is_flag=True, help="Decisions of the last 30 days.")
@click.option("--procedure", is_flag=True, help="In procedures only.")
@click.option("--count", is_flag=True, help="Print only how many entries match.")
@click.option("--limit", type=click.IntRange(1), default=10, show_default=True)
@click.option("--touch", is_flag=True, help="Record the use of what matched well.")
@click.option("--semantic/--no-semantic", default=None, help="Search by meaning too. The first time downloads a model.")
@vault_option
@json_option
def command(
    query: tuple[str, ...],
    tags: tuple[str, ...],
    project: str | None,
    stratum: str | None,
    since: date | None,
    today: bool,
    recent_decisions: bool,
    procedure: bool,
    count: bool,
    limit: int,
    touch: bool,
    semantic: bool | None,
    as_json: bool,
) -> None:
    """Find entries in the notes, the inbox and the archive.

    Any query is plain text.

    \b
      strata search "how do we deploy?"
      strata search postgres --tag decision
      strata search --recent-decisions --project atlas
    """
    session = open_session()
    now = session.now().date()
    if today:
        since = now
    elif recent_decisions and not since:
        since = now - timedelta(days=30)
    wanted = Filter(
        tags=tags,
        project=project or "",
        stratum=stratum or "",
        since=since,
        until=now if today else None,
        decisions=recent_decisions,
        procedures=procedure,
    )
    if not query and not count and wanted == NO_FILTER:
        raise click.UsageError("Give a query, or a filter.")
    words = " ".join(query)
    hits = search(session, words, wanted, None if count else limit, semantic=semantic)
    if touch:
        # Only this option writes, and a plain search should not wait for the writer to load.
        from strata.commands.touch import touch_what_matched

        touch_what_matched(session, words, hits)
    if count or as_json:
        print_json(len(hits) if count else hits)
    elif hits:
        _print_hits(hits)
    else:
        say("Nothing matches.")


def _print_hits(hits: list[Hit]) -> None:
    for hit in hits:
        status = "" if hit.status == "active" else styled(f"  {hit.status}", "yellow")
        copies = f"  and {counted(hit.copies, 'copy')}" if hit.copies else ""
        click.echo(f"{styled(f'{hit.path}:{hit.line}', 'cyan')}  {hit.stratum}  {hit.date}  {hit.id}{status}{copies}")
        say(f"    {clipped(hit.text, 400)}")

"""Commands that serve agents."""

import os
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

import click

from strata.cli import output
from strata.cli.options import Day, dry_run_option, json_option, named_vault, open_session, project_option, vault_option
from strata.model.errors import StrataError
from strata.model.wording import clipped

_STRATA = ["L1", "L2", "L3", "L4", "inbox", "archive", "note"]


@click.command()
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
def search(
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
    from strata.app import recall
    from strata.recall.search import Filter

    session = open_session()
    now = session.now().date()
    since = now if today else since or (now - timedelta(30) if recent_decisions else None)
    wanted = Filter(tags, project or "", "", stratum or "", since, now if today else None, recent_decisions, procedure)
    if not query and not count and wanted == Filter():
        raise click.UsageError("Give a query, or a filter.")
    hits = recall.search(session, " ".join(query), wanted, None if count else limit, semantic=semantic, touch=touch)
    if count or as_json:
        output.print_json(len(hits) if count else hits)
        return
    for hit in hits:
        status = output.styled(f"  {hit.status}", "yellow") * (hit.status != "active")
        click.echo(f"{output.styled(f'{hit.path}:{hit.line}', 'cyan')}  {hit.stratum}  {hit.date}  {hit.id}{status}")
        output.say(f"    {clipped(hit.text, 400)}")
    output.say(*["Nothing matches."] * (not hits))


@click.command()
@click.option("--project", metavar="NAME", help="Add this project's memory. Without it, no project's is given.")
@click.option("--budget", metavar="TOKENS", type=int, help="Default: 8,000.")
@vault_option
@json_option
def context(project: str | None, budget: int | None, as_json: bool) -> None:
    """Print what an agent should know on waking.

    \b
      strata context --project atlas --budget 4000
    """
    from strata.app import recall

    result = recall.context(open_session(), project, budget)
    output.print_json(result._asdict()) if as_json else output.say(result.text.rstrip())


@click.command()
@click.option("--read-only", is_flag=True, help="Refuse every write, and record no use.")
@click.option("--project", metavar="NAME", help="Keep the agent out of other projects.")
@vault_option
def mcp(read_only: bool, project: str | None) -> None:
    """Serve the memory over MCP, on stdin and stdout.

    \b
      strata mcp --project atlas --read-only
    """
    from strata.app.access import AgentAccess
    from strata.app.session import Session

    root = Session.open(named_vault()).root
    access = AgentAccess(lambda: Session.open(root), read_only=read_only, project=project)
    try:
        from strata.agents.server import build_server
    except ImportError:
        raise StrataError("The MCP server needs the extra: install Strata with `[mcp]`.") from None
    build_server(access).run()


@click.command()
@click.argument("host", type=click.Choice(["claude", "codex"]))
@click.option("--project", metavar="NAME", default="", help="Give the host this project, and no other.")
@click.option(
    "--in",
    "folder",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="For one code folder, not for all of yours.",
)
@click.option("--block", is_flag=True, help="For Claude Code: a managed block in CLAUDE.md, instead of a start hook.")
@click.option("--remove", is_flag=True, help="Take out all that was added.")
@dry_run_option
@vault_option
def connect(host: str, project: str, folder: Path | None, block: bool, remove: bool, dry_run: bool) -> None:
    """Set Claude Code or Codex up to use this memory.

    It adds the MCP server, and a start hook or a managed block that loads the context.

    \b
      strata connect claude --dry-run
      strata connect codex --project atlas --in ~/code/atlas
      strata connect claude --remove
    """
    from strata.agents import connect as hosts

    if remove:
        diff = hosts.disconnect(host, folder, dry_run=dry_run)
    else:
        diff = hosts.connect(open_session(), host, folder, project, block=block, dry_run=dry_run)
    output.print_diff(diff)
    output.say(
        "Nothing to change."
        if not diff
        else "This was a dry run: nothing was written."
        if dry_run
        else f"Done. Restart {host} to use it."
    )


@click.command(hidden=True)
@click.option("--project")
@vault_option
def hook(project: str | None) -> None:
    """A host's start hook: prints the context, and never fails."""
    with suppress(Exception):
        from strata.agents.hosts import HOOK_CHARACTERS
        from strata.app import recall

        session = open_session()
        here = {part.casefold() for part in Path(os.getcwd()).parts}
        named = (each.name for each in session.snapshot().projects if each.name.casefold() in here)
        output.say(
            recall.context(session, project or next(named, None), most_bytes=HOOK_CHARACTERS - 100).text.rstrip()
        )

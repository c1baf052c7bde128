"""Commands that take things back, or keep them from going."""

import click

from strata.cli import output
from strata.cli.options import dry_run_option, json_option, open_session, vault_option


@click.command()
@click.argument("run", required=False)
@dry_run_option
@vault_option
@json_option
def undo(run: str | None, dry_run: bool, as_json: bool) -> None:
    """Take back a run, and keep the edits made since.

    Without RUN, it is the last one that changed a note.

    \b
      strata undo
      strata undo 42 --dry-run
    """
    from strata.app import recovery

    output.print_outcome(recovery.undo(open_session(), run, dry_run=dry_run), as_json)


@click.command()
@click.argument("entry")
@click.option("--dismiss", is_flag=True, help="Let a lost anchor go, instead of bringing it back.")
@dry_run_option
@vault_option
@json_option
def restore(entry: str, dismiss: bool, dry_run: bool, as_json: bool) -> None:
    """Bring back an archived entry or a lost anchor.

    ENTRY is an id, or words that only that entry has.

    \b
      strata restore "old broker"
      strata restore --dismiss "radio chosen"
    """
    from strata.app import recovery

    use_case = recovery.dismiss if dismiss else recovery.restore
    output.print_outcome(use_case(open_session(), entry, dry_run=dry_run), as_json, undoable=not dismiss)


@click.command()
@click.argument("entry")
@vault_option
@json_option
def touch(entry: str, as_json: bool) -> None:
    """Record that an entry was used today.

    The next `maintain` writes the date into its tag.

    \b
      strata touch "build command"
    """
    from strata.app import recovery

    output.print_outcome(recovery.touch(open_session(), entry), as_json, undoable=False)


@click.command()
@click.option("--limit", type=click.IntRange(1), default=20, show_default=True, help="How many runs to list.")
@vault_option
@json_option
def log(limit: int, as_json: bool) -> None:
    """List the runs and their changes, newest first.

    \b
      strata log --limit 5
    """
    from strata.app import recovery

    runs = recovery.log(open_session())[:limit]
    if as_json:
        output.print_json(runs)
        return
    for run in runs:
        state = "  (undone)" if run.undone else "" if run.finished else "  (cut short)"
        click.echo(f"{output.styled(run.run, 'cyan')}  {run.started:%Y-%m-%d %H:%M}  {run.command}{state}")
        output.print_actions(run.changes, "    ", 1_000)
    if not runs:
        output.say("No run yet.")

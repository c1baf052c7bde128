"""The options that most commands share."""

import click


def _remember_vault(context: click.Context, _: click.Parameter, path: str | None) -> None:
    if path:
        context.meta["vault"] = path


def _remember_edit_guarded(context: click.Context, _: click.Parameter, is_given: bool) -> None:
    context.meta["overrides"] = {"edit_guarded_notes": True} if is_given else {}


vault_option = click.option(
    "--vault",
    "-v",
    type=click.Path(),
    expose_value=False,
    callback=_remember_vault,
    help="The vault. Default: $OBSIDIAN_VAULT_PATH, else the one around this folder.",
)
edit_guarded_option = click.option(
    "--edit-guarded",
    is_flag=True,
    expose_value=False,
    callback=_remember_edit_guarded,
    help="Edit notes that OpenClaw guards, although it may then stop loading them for good.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value, and nothing else.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Show the changes, and make none.")
project_option = click.option("--project", metavar="NAME", help="Leave other projects out.")


def named_vault() -> str | None:
    path: str | None = click.get_current_context().meta.get("vault")
    return path


def settings_given() -> dict[str, object]:
    """The settings that options before the command override."""
    return dict(click.get_current_context().meta.get("overrides", {}))

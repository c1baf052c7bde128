"""The options that most commands share."""

import click


def _remember_vault(context: click.Context, _: click.Parameter, path: str | None) -> None:
    if path:
        context.meta["vault"] = path


vault_option = click.option(
    "--vault",
    "-v",
    type=click.Path(),
    expose_value=False,
    callback=_remember_vault,
    help="The vault. Default: $OBSIDIAN_VAULT_PATH, else the one around this folder.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value, and nothing else.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Show the changes, and make none.")
project_option = click.option("--project", metavar="NAME", help="Leave other projects out.")


def named_vault() -> str | None:
    path: str | None = click.get_current_context().meta.get("vault")
    return path

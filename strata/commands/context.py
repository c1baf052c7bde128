"""`context`: what an agent should know on waking."""

from pathlib import Path

from strata.hosts.table import HOOK_CHARACTERS
from strata.model.errors import StrataError
from strata.recall.context import Context, context_of
from strata.run.session import Session, plain_errors


def context(
    session: Session, project: str | None = None, budget: int | None = None, *, may_curate: bool = True
) -> Context:
    if budget is not None and budget < 100:
        raise StrataError("The budget must be at least 100 tokens.")
    with plain_errors():
        vault = session.snapshot()
        chosen = vault.project(project) if project else None
        return context_of(vault, chosen, budget or vault.settings.context_budget, may_curate=may_curate)


def context_for_a_hook(session: Session, project: str | None, working_folder: Path) -> Context:
    """Without a project, it is that whose name is in the working folder's path."""
    vault = session.snapshot()
    names = {part.casefold() for part in working_folder.parts}
    in_the_path = (known for known in vault.projects if known.name.casefold() in names)
    chosen = vault.project(project) if project else next(in_the_path, None)
    return context_of(vault, chosen, vault.settings.context_budget, most_bytes=HOOK_CHARACTERS - 100)

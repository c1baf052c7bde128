from collections.abc import Iterator
from posixpath import join

from strata.model.finding import Code, Finding, Severity
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot


def missing_memory(vault: Snapshot) -> Iterator[Finding]:
    """Without L1 an agent wakes with nothing. A vault that is no agent's memory needs none."""
    path = vault.layout.paths.memory
    if vault.layout.kind.has_memory and not vault.paths_of(Role.MEMORY):
        message = "The note that the agent always loads is missing. Put it back, or run `strata init`."
        yield Finding(Code.MEMORY_MISSING, path, message, severity=Severity.ERROR)


def missing_cores(vault: Snapshot) -> Iterator[Finding]:
    """Without L2, what a project has settled has nowhere to rise to."""
    for project in vault.projects:
        if not project.core:
            yield _missing(project.folder, vault.settings.core_names, "core note (L2)")


def missing_statuses(vault: Snapshot) -> Iterator[Finding]:
    """Without L3, nothing says where a project stands."""
    for project in vault.projects:
        if not project.status:
            yield _missing(project.folder, vault.settings.status_names, "status note (L3)")


def _missing(folder: str, names: tuple[str, ...], what: str) -> Finding:
    message = f"The project has no {what}. `strata init-project` with its name adds one."
    return Finding(Code.LAYER_MISSING, join(folder, *names[:1]), message)

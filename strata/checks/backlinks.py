from collections.abc import Iterator

from strata.links.resolver import resolver_of
from strata.model.finding import Code, Finding
from strata.vault.snapshot import Snapshot


def missing_backlinks(vault: Snapshot) -> Iterator[Finding]:
    """An agent that opens either of a project's notes should find its way to the other."""
    for source, target in unlinked_pairs(vault):
        message = f"It does not link to {target}. `strata maintain` adds the link."
        yield Finding(Code.BACKLINK_MISSING, source, message)


def unlinked_pairs(vault: Snapshot) -> Iterator[tuple[str, str]]:
    for project in vault.projects:
        if project.core and project.status:
            for source, target in ((project.core, project.status), (project.status, project.core)):
                is_linked = any(link.resolved == target for link in resolver_of(vault).links_in(source))
                if vault.outlines[source].digest and not is_linked:
                    yield source, target

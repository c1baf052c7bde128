"""The notes as a graph of links."""

from typing import TYPE_CHECKING

from strata.links.resolver import links_of
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot, remembered

if TYPE_CHECKING:
    from networkx import DiGraph


@remembered
def _graph(vault: Snapshot) -> "DiGraph[str]":
    import networkx

    graph: DiGraph[str] = networkx.DiGraph()
    graph.add_nodes_from(vault.authored)
    graph.add_edges_from(
        (link.path, link.resolved)
        for link in links_of(vault)
        if link.resolved and link.resolved in graph and link.resolved != link.path
    )
    return graph


def _expected_to_link(vault: Snapshot, path: str) -> bool:
    """A journal is found by its date, and the notes that an agent wakes to by their names."""
    role = vault.layout.role(path)
    return role not in (Role.JOURNAL, Role.MEMORY, Role.INBOX, Role.CONTEXT) and not vault.is_ignored(path)


def orphans(vault: Snapshot) -> list[str]:
    """Notes that no other note links to."""
    return [path for path, degree in _graph(vault).in_degree if not degree and _expected_to_link(vault, path)]


def dead_ends(vault: Snapshot) -> list[str]:
    """Notes that link to no other note."""
    return [path for path, degree in _graph(vault).out_degree if not degree and _expected_to_link(vault, path)]


def islands(vault: Snapshot) -> list[list[str]]:
    """Groups of notes that link to each other, and not to the largest group."""
    import networkx

    groups = sorted(map(sorted, networkx.weakly_connected_components(_graph(vault))), key=lambda group: -len(group))
    return [group for group in groups[1:] if len(group) > 1 and any(_expected_to_link(vault, path) for path in group)]

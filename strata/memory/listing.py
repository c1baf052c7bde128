"""Where MEMORY.md is an index: which topic notes it lists. Its host finds no other."""

from strata.links.resolver import links_of
from strata.model.note import Entry
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot, remembered


def unlisted_topics(vault: Snapshot) -> list[str]:
    """A note that a listed one links to can be found too. One with no entry is no loss."""
    if not vault.layout.kind.is_an_index:
        return []
    listed = {path for paths in _listed_by_line(vault).values() for path in paths}
    listed |= {link.resolved for link in links_of(vault) if link.path in listed and link.resolved}
    topics = (path for path in vault.paths_of(Role.TOPIC) if path not in listed)
    return [path for path in topics if vault.note(path).entries]


def topics_listed_by(vault: Snapshot, entry: Entry) -> set[str]:
    if not vault.layout.kind.is_an_index or entry.path != vault.layout.paths.memory:
        return set()
    return {path for line in range(entry.line, entry.last_line + 1) for path in _listed_by_line(vault).get(line, ())}


@remembered
def _listed_by_line(vault: Snapshot) -> dict[int, set[str]]:
    listed: dict[int, set[str]] = {}
    for link in links_of(vault):
        if link.path == vault.layout.paths.memory and link.resolved and vault.layout.role(link.resolved) is Role.TOPIC:
            listed.setdefault(link.line, set()).add(link.resolved)
    return listed

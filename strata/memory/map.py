"""MEMORY.md as the map: which of its lines lead to which pages."""

from strata.links.resolver import resolver_of
from strata.memory import pointer
from strata.memory.filing import public_topic
from strata.memory.index_lines import SECOND_INDEX
from strata.memory.pointer import MOVED_FROM_MEMORY
from strata.model.note import Entry, Link
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot, remembered

PAGES = (Role.CORE, Role.STATUS, Role.TOPIC, Role.PROCEDURE)


def pages_led_to_by(vault: Snapshot, entry: Entry) -> dict[str, str]:
    """Each page to which no other line of MEMORY.md leads, with the entry's link as it is written."""
    if entry.path != vault.layout.paths.memory:
        return {}
    data = vault.note(entry.path).data
    return {
        page: data[links[0].start : links[0].end].decode()
        for page, links in _links_by_page(vault).items()
        if all(entry.line <= link.line <= entry.last_line for link in links) and vault.note(page).entries
    }


def is_a_line_of_the_map(vault: Snapshot, entry: Entry) -> bool:
    """True if it lists a page, under the heading that Strata keeps for that."""
    return entry.section == pointer.HEADING and entry.text.startswith("[") and bool(pages_led_to_by(vault, entry))


def is_on_the_map(vault: Snapshot, path: str) -> bool:
    """True if MEMORY.md links to it, or to a list of further pages that does."""
    lists = (public_topic(vault, name) for name in (MOVED_FROM_MEMORY, SECOND_INDEX))
    return path in _links_by_page(vault) or any(
        resolver_of(vault).file(link.target.partition("#")[0], index) == path
        for index in lists
        if index in _links_by_page(vault)
        for link in vault.note(index).outline.links
    )


@remembered
def _links_by_page(vault: Snapshot) -> dict[str, list[Link]]:
    memory, pages = vault.layout.paths.memory, dict[str, list[Link]]()
    for link in vault.note(memory).outline.links if vault.exists(memory) else ():
        page = resolver_of(vault).file(link.target.partition("#")[0], memory)
        if page and vault.exists(page) and vault.layout.role(page) in PAGES:
            pages.setdefault(page, []).append(link)
    return pages

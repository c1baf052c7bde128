"""`links`: every link, and the broken ones with what they probably meant."""

from msgspec import Struct

from strata.links.resolver import Fault, ResolvedLink, links_of, resolver_of
from strata.memory.broken_links import Guessed, broken_links_of
from strata.model.errors import StrataError
from strata.run.session import Session
from strata.vault.snapshot import Snapshot


class ListedLink(Struct, frozen=True, gc=False):
    path: str
    line: int
    target: str
    resolved: str | None
    broken: Fault | None
    meant: str | None = None
    """What a broken link probably meant."""
    certain: bool = False
    """Whether `--fix` would rewrite it."""


def all_links(session: Session, *, only_broken: bool = False) -> list[ListedLink]:
    vault = session.snapshot()
    return _listed(vault, broken_links_of(vault) if only_broken else _with_guesses(vault, links_of(vault)))


def links_to(session: Session, note: str) -> list[ListedLink]:
    vault = session.snapshot()
    target = resolver_of(vault).file(note, "") if note.strip() else None
    if not target:
        raise StrataError(f"There is no note {note!r}. Give its name or path as you would in a link.")
    found = [link for link in links_of(vault) if link.resolved == target and link.path != target]
    return _listed(vault, _with_guesses(vault, found))


def _with_guesses(vault: Snapshot, links: list[ResolvedLink]) -> list[Guessed]:
    guesses = dict(broken_links_of(vault))
    return [(link, guesses.get(link) if link.broken else None) for link in links]


def _listed(vault: Snapshot, found: list[Guessed]) -> list[ListedLink]:
    ignored = set(filter(vault.is_ignored, {link.path for link, _ in found})) if vault.disk.ignored else set()
    listed = []
    for link, guess in found:
        if link.path not in ignored:
            meant, certain = (guess.target, guess.certain) if guess else (None, False)
            listed.append(ListedLink(link.path, link.line, link.target, link.resolved, link.broken, meant, certain))
    return listed

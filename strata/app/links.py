"""`links`: every link, the broken ones with what they probably meant, the graph, and repair."""

from msgspec import Struct

from strata.app.session import Session
from strata.model.errors import StrataError
from strata.model.results import Outcome
from strata.vault import graph
from strata.vault.guesses import guesser
from strata.vault.resolver import Fault, ResolvedLink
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


def links(session: Session, *, only_broken: bool = False) -> list[ListedLink]:
    vault = session.snapshot()
    return _listed(vault, [link for link in vault.links if link.broken or not only_broken])


def backlinks(session: Session, note: str) -> list[ListedLink]:
    vault = session.snapshot()
    target = vault.resolver.file(note, "") if note.strip() else None
    if not target:
        raise StrataError(f"There is no note {note!r}. Give its name or path as you would in a link.")
    return _listed(vault, [link for link in vault.links if link.resolved == target != link.path])


def orphans(session: Session) -> list[str]:
    return graph.orphans(session.snapshot())


def dead_ends(session: Session) -> list[str]:
    return graph.dead_ends(session.snapshot())


def islands(session: Session) -> list[list[str]]:
    return graph.islands(session.snapshot())


def fix(session: Session, *, dry_run: bool) -> Outcome:
    from strata.app import writing
    from strata.plans.repair import repair_links

    return writing.change(session, "links --fix", repair_links, dry_run=dry_run)


def _listed(vault: Snapshot, found: list[ResolvedLink]) -> list[ListedLink]:
    ignored = {path for path in {link.path for link in found} if vault.is_ignored(path)}
    listed = []
    for link in found:
        if link.path not in ignored:
            guess = guesser(vault).guess(link) if link.broken else None
            meant, certain = (guess.target, guess.certain) if guess else (None, False)
            listed.append(ListedLink(link.path, link.line, link.target, link.resolved, link.broken, meant, certain))
    return listed

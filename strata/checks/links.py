import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from zlib import crc32

from strata.links.guesses import Guess
from strata.links.resolver import ResolvedLink, heading_key, links_of
from strata.markdown.lines import Lines
from strata.memory.broken_links import broken_links_of
from strata.memory.private_lines import private_lines_of
from strata.memory.sources import is_filed
from strata.memory.visibility import is_private_line
from strata.model.finding import Code, Finding, Severity
from strata.model.wording import clipped
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_ATTACHMENT = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|avif|bmp|pdf|mp[34]|m4a|wav|ogg|webm|mov)(?:#|$)", re.IGNORECASE)
_CODES = {"note": Code.LINK_MISSING_NOTE, "heading": Code.LINK_MISSING_HEADING, "block": Code.LINK_MISSING_BLOCK}


def broken_links(vault: Snapshot) -> Iterator[Finding]:
    """A link that leads nowhere is a memory that cannot be followed."""
    for link, guess in broken_links_of(vault):
        if link.broken and not _is_placeholder(link) and not _leads_to_a_repository_file(vault, link):
            message, subject = _described(vault, link, guess)
            # Nobody can click a link in a comment, and Obsidian itself lists only its missing note.
            is_unseen = link.commented and link.broken != "note"
            severity = Severity.INFO if is_unseen or vault.layout.is_incidental(link.path) else Severity.WARNING
            yield Finding(_CODES[link.broken], link.path, message, link.line, subject, severity)


def _described(vault: Snapshot, link: ResolvedLink, guess: Guess | None) -> tuple[str, str]:
    """The message and the subject. Both can end up in a report, and so neither quotes what is private."""
    if is_private_line(vault, link.path, link.line) or _is_in_a_marked_comment(vault, link):
        message = "A link in private text leads nowhere. `strata links --broken` shows it."
        return message, f"private link {crc32(link.target.encode()) % 10_000}"
    if guess and _names_what_is_private(vault, link, guess):
        guess = None
    return f"{_fault(link)} {_advice(link, guess)}", clipped(link.target, 200)


def _is_in_a_marked_comment(vault: Snapshot, link: ResolvedLink) -> bool:
    """A mark in a comment makes no entry private, but it is meant for the comment's own words."""
    if not link.commented or not vault.outline(link.path).may_be_private:
        return False
    return any(first <= link.line <= last for first, last in _marked_comments(vault.unparsed(link.path)))


@lru_cache(maxsize=1)
def _marked_comments(data: bytes) -> list[tuple[int, int]]:
    """The first and the last line of each."""
    lines, comments = Lines(data), re.finditer(rb"(?s)%%.*?(?:%%|\Z)", data)
    marked = (comment for comment in comments if re.search(rb"(?i)(?<!\w)[#<]private\b(?!-)", comment[0]))
    return [(lines.number(comment.start()), lines.number(comment.end() - 1)) for comment in marked]


def _names_what_is_private(vault: Snapshot, link: ResolvedLink, guess: Guess) -> bool:
    """A private note's name, a private heading, or a block id that may be a private line's."""
    if not vault.exists(guess.path) or not vault.outline(guess.path).may_be_private:
        return False
    private = private_lines_of(vault, guess.path)
    if (guess.path != link.resolved and 1 in private) or (guess.fragment.startswith("^") and private):
        return True
    named = (one for one in vault.outline(guess.path).headings if heading_key(one.text) in heading_key(guess.fragment))
    return bool(guess.fragment) and any(heading.line in private for heading in named)


def _advice(link: ResolvedLink, guess: Guess | None) -> str:
    if not guess and link.broken != "note":
        return "Fix the link, or remove it."
    if not guess:
        remedy = "Add the file" if _ATTACHMENT.search(link.target) else "Write the note"
        return f"{remedy}, or remove the link."
    target = guess.fragment if guess.path == link.resolved else guess.target
    meant = f"“{clipped(target, 200)}” ({guess.why})"
    return f"It means {meant}; `strata links --fix` fixes it." if guess.certain else f"Perhaps it means {meant}."


def _fault(link: ResolvedLink) -> str:
    name, _, fragment = clipped(link.target, 200).partition("#")
    if link.broken == "note":
        return "A link names no note." if name.startswith("|") else f"There is no “{name}”."
    where = "This note" if link.resolved == link.path else f"“{name}”"
    remark = " (the link is in a comment)" if link.commented else ""
    return f"{where} has no {link.broken} “{fragment}”{remark}."


def _is_placeholder(link: ResolvedLink) -> bool:
    """A template kept outside the templates folder."""
    return "{{" in link.target or "<%" in link.target


def _leads_to_a_repository_file(vault: Snapshot, link: ResolvedLink) -> bool:
    """An agent can follow a link to a folder or a dot-file, though Obsidian cannot."""
    if not vault.layout.kind.holds_code or link.broken != "note":
        return False
    path = posixpath.normpath(posixpath.join(posixpath.dirname(link.path), link.target.partition("#")[0]))
    return not path.startswith(("../", "/")) and "\0" not in path and posixpath.exists(vault.root / path)


def unlinked_pages(vault: Snapshot) -> Iterator[Finding]:
    """An agent opens only the pages that it is led to. Strata's own index lists all, and does not count."""
    pages = [] if vault.layout.kind.is_an_index else vault.paths_of(Role.TOPIC, Role.PROCEDURE)
    linked = {link.resolved for link in links_of(vault) if link.resolved != link.path} if pages else set()
    for note in (vault.note(path) for path in pages if path not in linked):
        # What Strata files into is not its owner's to link, and a private page's name may tell what it holds.
        is_the_owners = any(
            not entry.quoted and "recorded" not in entry.fields and not is_filed(vault, entry) for entry in note.entries
        )
        if is_the_owners and not note.is_private and not note.outline.generated:
            message = "No note links to it, so only a search finds it. Link it from MEMORY.md or from a page."
            yield Finding(Code.PAGE_UNLINKED, note.path, message, severity=Severity.INFO)

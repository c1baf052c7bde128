"""Rewrites the broken links whose meaning is certain. What the reader sees stays the same."""

import re
from urllib.parse import quote

from strata.links.guesses import Guess
from strata.links.resolver import ResolvedLink, links_of, resolver_of
from strata.markdown.quoting import one_line
from strata.memory.link_guesses import guesser
from strata.model.change import Action, Splice
from strata.model.note import Link, Note
from strata.plans.plan import Plan, edit
from strata.vault.snapshot import Snapshot

_WIKILINK = re.compile(r"(!?)\[\[(.*?)(\\?\|.*)?\]\]", re.DOTALL)
_DESTINATION = re.compile(r"\]\(\s*(<[^<>]*>|\S+?)(?:\s+(?:\"[^\"]*\"|'[^']*'))?\s*\)$")


def repair_links(plan: Plan) -> None:
    vault = plan.vault
    certain: dict[str, dict[tuple[int, str], tuple[ResolvedLink, Guess]]] = {}
    for link in links_of(vault):
        if link.broken and link.path.lower().endswith(".md") and not vault.is_ignored(link.path):
            guess = guesser(vault).guess(link)
            if guess and guess.certain:
                certain.setdefault(link.path, {})[link.line, link.target] = link, guess
    for path, repairs in certain.items():
        note = vault.note(path)
        splices, actions = [], []
        for written in note.outline.links:
            if (written.line, written.target) in repairs and written.start < written.end:
                target = _target(vault, *repairs[written.line, written.target])
                if target and (splice := _rewritten(note, written, target)):
                    splices.append(splice)
                    actions.append(Action("repaired", path, f"{written.target} → {target}"))
        plan.attempt([edit(note, *splices)], actions)


def _target(vault: Snapshot, link: ResolvedLink, guess: Guess) -> str:
    """The shortest spelling that leads there, or nothing if no link can spell it."""
    typed, _, fragment = link.target.partition("#")
    if fragment != guess.fragment:
        fragment = one_line(re.sub(r"[\[\]|#^\\:%\"`*]", " ", guess.fragment))
    if link.resolved:
        return f"{typed}#{fragment}"
    keeps_extension = typed.lower().endswith(".md")
    path = guess.path if keeps_extension else guess.path.removesuffix(".md")
    name = path.rpartition("/")[2]
    if resolver_of(vault).namesakes(name) != [guess.path]:
        name = path
    if re.search(r"[\[\]|#^\\]", name):
        return ""
    return f"{name}#{fragment}" if fragment else name


def _rewritten(note: Note, link: Link, target: str) -> Splice | None:
    source = note.data[link.start : link.end].decode()
    if link.start < note.body_start:
        # In a property the link stands in a YAML string, whose own quote must be escaped.
        mark = chr(note.data[link.start - 1])
        target = target.replace(mark, {"'": "''", '"': '\\"'}.get(mark, mark))
    if wikilink := _WIKILINK.fullmatch(source):
        embed, old, label = wikilink.groups("")
        if not label and not embed:
            bar = "\\|" if _is_in_a_table(note, link) else "|"
            label = bar + old.strip()
        return Splice(link.start, link.end, f"{embed}[[{target}{label}]]".encode())
    if destination := _DESTINATION.search(source):
        encoded = re.sub(r"[ %()<>]", lambda found: quote(found[0]), target)
        start, end = (link.start + len(source[:index].encode()) for index in destination.span(1))
        return Splice(start, end, encoded.encode())
    return None


def _is_in_a_table(note: Note, link: Link) -> bool:
    """Whether the run of lines around the link has a table's rule."""
    above = re.split(rb"\n[ \t>\r]*\n", note.data[: link.start])[-1]
    below = note.data[link.start :].split(b"\n", 2)[:2]
    return bool(re.search(rb"(?m)^[ \t>]*(?=.*\|)[ \t|:]*-[ \t|:-]*\r?$", above + b"\n".join(below)))

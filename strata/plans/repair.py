"""Rewrites the broken links whose meaning is certain."""

import re

from strata.links.guesses import Guess
from strata.links.resolver import ResolvedLink, resolver_of
from strata.markdown.quoting import one_line
from strata.markdown.retargeting import retargeted
from strata.memory.broken_links import broken_links_of
from strata.model.change import Action
from strata.plans.plan import Plan, edit
from strata.vault.snapshot import Snapshot


def repair_links(plan: Plan) -> None:
    vault = plan.vault
    certain: dict[str, dict[tuple[int, str], tuple[ResolvedLink, Guess]]] = {}
    for link, guess in broken_links_of(vault):
        if guess and guess.certain and link.path.lower().endswith(".md") and not vault.is_ignored(link.path):
            certain.setdefault(link.path, {})[link.line, link.target] = link, guess
    for path, repairs in certain.items():
        note = vault.note(path)
        splices, actions = [], []
        for written in note.outline.links:
            if (written.line, written.target) in repairs and written.start < written.end:
                target = _target(vault, *repairs[written.line, written.target])
                if target and (splice := retargeted(note, written, target)):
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

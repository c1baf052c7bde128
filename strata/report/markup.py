"""Bits of Markdown that the report and the index share."""

import re
from bisect import bisect_right
from collections.abc import Iterable

from strata.markdown.quoting import inert, wikilink
from strata.markdown.secrets import MASK, redact
from strata.memory.visibility import is_private_line
from strata.report.names import AREAS
from strata.vault.snapshot import Snapshot

_COMMAND = re.compile(r"`(strata [a-z0-9 -]+|status: paused|paths\.\w+|remember|autopilot: true)`")
_SIGNS = {"warn": "⚠️", "ok": "✅", "skipped": "Nothing to check:"}


def sentence(message: str) -> str:
    """A message as inert text, in which only Strata's own commands are code."""
    # Text and commands take turns.
    parts = enumerate(_COMMAND.split(message))
    shown = (f"`{part}`" if number % 2 else inert(part) for number, part in parts if part.strip())
    return " ".join(shown).replace("` .", "`.")


def place(vault: Snapshot, path: str, line: int | None = None) -> str:
    """A link to the heading above a line, which is as near as Obsidian can be sent."""
    if not vault.exists(path):
        return inert(path)
    heading, label = "", "/".join(path.removesuffix(".md").split("/")[-2:])
    if line:
        label += f", line {line}"
        headings = vault.outlines[path].headings
        if above := bisect_right(headings, line, key=lambda heading: heading.line):
            nearest = headings[above - 1]
            # A heading is not quoted, even unseen, if it could hold what must not be repeated.
            if not is_private_line(vault, path, nearest.line) and MASK not in redact(nearest.text):
                heading = nearest.text
    return wikilink(path, heading=heading, label=label)


def callout(kind: str, title: str, lines: Iterable[str], *, folded: bool = False) -> str:
    marker = f"[!{kind}]-" if folded else f"[!{kind}]"
    return "\n".join([f"> {marker} {title}", *(f"> {line}".rstrip() for line in lines)])


def capped(items: list[str], most: int, rest: str = "", total: int = 0) -> list[str]:
    """List items, and a last one that counts those left out."""
    lines = [f"- {item}" for item in items[:most]]
    if (left_out := (total or len(items)) - most) > 0:
        lines.append(f"- and {left_out:,} more{rest}")
    return lines


def health_line(health: dict[str, str]) -> str:
    groups = {sign: [AREAS[area].lower() for area in health if health[area] == state] for state, sign in _SIGNS.items()}
    return " · ".join(f"{sign} {', '.join(areas)}" for sign, areas in groups.items() if areas)


def fenced(text: str, language: str) -> str:
    """As a block of code, whatever it holds."""
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"

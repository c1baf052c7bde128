"""How the folders of two hosts are told from a workspace, which has its MEMORY.md in the same place."""

import re
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

from strata.vault.scan import read_file

_LINK_TO_A_SIBLING = r"(?i)\]\(<?(?:\./)?([^()<>/:]+\.md)>?\)"
_LINE_OF_AN_INDEX = r"\s*(?:[-*+]\s+)?[*_]*\[|\s*\|"
_TYPE_OF_A_MEMORY = r"""(?m)^ *type: *["']?(?:user|feedback|project|reference)\b"""
_UNDER_A_TABLES_HEAD = r"\s*+\|[\s|:]*+-[\s|:-]*"
_MOST_OPENED = 5


def is_of_claude_code(root: Path) -> bool:
    """It lies where Claude Code keeps one, or MEMORY.md is an index of the notes beside it."""
    if root.match(".claude/projects/*/memory"):
        return True
    lines = [line for line in _text(root / "MEMORY.md").splitlines() if line.strip() and not line.startswith("#")]
    heads = {above for above, line in pairwise(lines) if re.fullmatch(_UNDER_A_TABLES_HEAD, line)}
    lines = [line for line in lines if line not in heads and not re.fullmatch(_UNDER_A_TABLES_HEAD, line)]
    listed = [unquote(found[1]) for line in lines if (found := re.search(_LINK_TO_A_SIBLING, line))]
    of_an_index = sum(bool(re.match(_LINE_OF_AN_INDEX, line) and re.search(_LINK_TO_A_SIBLING, line)) for line in lines)
    if 2 * of_an_index > len(lines):
        return True
    return any(re.search(_TYPE_OF_A_MEMORY, _text(root / name)[:1_000]) for name in listed[:_MOST_OPENED])


def is_of_hermes(root: Path) -> bool:
    """It lies where Hermes keeps one, or has its locks or its dividers."""
    files = [root / "MEMORY.md", root / "USER.md"]
    is_in_its_home = root.name == "memories" and (root.parent / "config.yaml").is_file()
    if root.match(".hermes/memories") or is_in_its_home or any(file.with_suffix(".md.lock").exists() for file in files):
        return True
    return any("§" in map(str.strip, _text(file).splitlines()) for file in files)


def _text(file: Path) -> str:
    with suppress(OSError, ValueError):
        return read_file(file).decode("utf-8-sig", errors="replace")
    return ""

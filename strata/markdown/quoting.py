"""Users' text, made safe to put in a note of Strata's, a message or a new entry."""

import re
from functools import lru_cache

from strata.markdown.tags import defused
from strata.model.wording import clipped

_WIKILINK = re.compile(r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")
_MARKDOWN_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()\s]*(?:\([^()\s]*\)[^()\s]*)?\)")
_EMPHASIS = re.compile(r"\*\*|`+|~~|(?<!\S)\*(?=\S)|(?<=[^\s*])\*(?![^\s.,;:])")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")
_ASIDE = {ord(mark): noncharacter for noncharacter, mark in enumerate("*`~[]()!", 0xFDD0)}
_BACK = {noncharacter: mark for mark, noncharacter in _ASIDE.items()}
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
_ACTIVE = re.compile(
    r"[\\`*\[\]<>|#$^]|(?<![^\W_])_|_(?![^\W_])|(?<=[<%])%|%(?=[>%])|~(?=~)|(?<=~)~|=(?==)|(?<==)=|"
    r"&(?=#?\w+;)|(?<=:)/(?=/)|(?<=:):|(?<=www)\.|(?<=\w)@|(?<=\{)\{"
)
_BLOCK_OPENER = re.compile(
    r"^(\d{1,9}(?=[.)](?:\s|$))|(?=[-+*](?:\s|$)|[-*_]{3}|#{1,6}(?:\s|$)|[><]|`{3}|~{3}|\[.\]|\[[^\[\]]*\]:))"
)
_UNLINKABLE = re.compile(r"[\[\]|#^\\<>\n\r]|%%")


def one_line(text: str) -> str:
    return " ".join((text if text.isprintable() else _CONTROL.sub(" ", text)).split())


@lru_cache(maxsize=10_000)
def plain(markdown: str) -> str:
    """The words that a reader would see."""
    if "\\" not in markdown:
        return one_line(_without_markup(markdown))
    # An escaped mark is no markup, so it stands aside meanwhile. In a table, an escaped bar still divides a link.
    aside = _ESCAPED.sub(lambda escaped: escaped[1].translate(_ASIDE), markdown)
    return one_line(_without_markup(aside).translate(_BACK))


def _without_markup(markdown: str) -> str:
    text = _MARKDOWN_LINK.sub(r"\1", _WIKILINK.sub(r"\1", markdown)) if "[" in markdown else markdown
    return _EMPHASIS.sub("", text) if "*" in text or "`" in text or "~" in text else text


def excerpt(markdown: str, most: int = 100) -> str:
    """The start of an entry, as plain text."""
    return clipped(plain(markdown[: most * 10]), most)


def inert(text: str) -> str:
    """Markdown that shows this text, and is no link, tag, embed, HTML, table cell or plugin code."""
    escaped = _ACTIVE.sub(lambda found: "\\" + found[0], one_line(text))
    return _BLOCK_OPENER.sub(r"\1\\", escaped)


def as_entry(text: str) -> str:
    """One line that stays one entry. Its links, tags and emphasis work; its comments and code do not run."""
    line = defused(one_line(text))
    line = re.sub(r"(?<=<)(?=%|!--)|(?<=%)(?=%)", r"\\", line)
    line = re.sub(r"`(?=\s*\$?=)", "`\u200b", line)
    return _BLOCK_OPENER.sub(r"\1\\", line)


def wikilink(path: str, *, heading: str = "", block: str = "", label: str = "", in_table: bool = False) -> str:
    """A link that resolves to exactly this note, or its name as text if no link can spell it."""
    name = path.removesuffix(".md")
    shown = one_line(re.sub(r"[\[\]|<>`\\]|%%", " ", label or name.rpartition("/")[2]))
    if _UNLINKABLE.search(name):
        return inert(name)
    # Obsidian ignores this punctuation when it matches a heading.
    fragment = "^" + block if block else one_line(re.sub(r"[\[\]|#^\\<>%`:$*]", " ", heading))
    target = f"{name}#{fragment}" if fragment else name
    bar = "\\|" if in_table else "|"
    return f"[[{target}]]" if target == shown else f"[[{target}{bar}{shown}]]"

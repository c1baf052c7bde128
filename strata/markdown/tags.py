"""The marks that an entry carries: `last_used`, hashtags, fields, sources and a block id."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from functools import lru_cache

from strata.markdown.dates import parse_date
from strata.markdown.lines import Lines
from strata.model.change import Splice
from strata.model.note import LastUsed, Property

RARELY_USED = " ⚡".encode()
PIN = "📌"

_SPACE = "(?:\\s|\u00a0|\u3000)"
_MARK = "(?:(?: |\u00a0)?⚡(?:\ufe0f)?)"
_LAST_USED = (
    rf"(?:\[|【|［){_SPACE}*last(?:\\?_|-|{_SPACE})?used{_SPACE}*(?:::?|：){_SPACE}*+"
    rf"(\[\[[^\[\]\n]{{1,60}}\]\]|[^\[\]\n]{{0,60}}?){_SPACE}*(?:\]|】|］)({_MARK}*)"
)
_LAST_USED_BYTES = re.compile(_LAST_USED.encode(), re.IGNORECASE)
_HASHTAG = re.compile(r"(?<![A-Za-z0-9&/#\[\\_-])(?<!\]\()#([\w/-]+)")
_FIELD = r"\[(subject|kind|source|project|recorded|valid_from|valid_to|status|replaces):: *([^\[\]\n]{0,300})\]"
_SOURCES = r"\((?:sources?|replaced by|decided|decision): (?:\[\[[^\[\]]+\]\](?:, )?)+\)"
_BLOCK_ID = r"(?:^|\s)\^([A-Za-z0-9-]+)(?=[ \t]*\r?$)"
# The look-ahead spares trying all four at every character.
_BOOKKEEPING = re.compile(
    rf"(?=[\[【［(^]|\s\^)(?:{'|'.join([_LAST_USED, _FIELD, _SOURCES, _BLOCK_ID])})", re.IGNORECASE | re.MULTILINE
)


def last_used_tags(outside_code: bytes, lines: Lines) -> Iterator[LastUsed]:
    for tag in _LAST_USED_BYTES.finditer(outside_code) if b"used" in outside_code.lower() else ():
        day, fault = None, ""
        try:
            day = parse_date(tag[1].decode())
        except ValueError as error:
            fault = str(error)
        yield LastUsed(day, fault, lines.number(tag.start()), *tag.span(1), *tag.span(2))


def last_used_tag(day: date) -> str:
    return f"[last_used: {day}]"


def renewals(tags: Iterable[LastUsed], day: date) -> Iterator[Splice]:
    """The splices that put this day in each tag, and take its ⚡ off."""
    for tag in tags:
        yield from (Splice(tag.date_start, tag.date_end, str(day).encode()), Splice(tag.end, tag.mark_end))


def hashtags(text: str) -> frozenset[str]:
    names = {name.lower() for name in _HASHTAG.findall(text) if not name.isdigit()} if "#" in text else set()
    if PIN in text:
        names.add(PIN)
    return frozenset(names)


def note_tags(properties: Mapping[str, Property]) -> frozenset[str]:
    names = properties.get("tags") or properties.get("tag")
    found = re.findall(r"[^\s,#]+", " ".join(names.values).lower()) if names else []
    if (flag := properties.get("private")) and not {"true", "yes", "on"}.isdisjoint(map(str.lower, flag.values)):
        found.append("private")
    return frozenset(found)


def fields(text: str) -> dict[str, str]:
    if "::" not in text:
        return {}
    return {name.lower(): value.strip() for name, value in re.findall(_FIELD, text, re.IGNORECASE)}


def format_fields(values: Mapping[str, object]) -> str:
    return " ".join(f"[{name}:: {value}]" for name, value in values.items() if value)


def source_named(lines: bytes) -> str:
    """The note in an entry's `(source: [[…]])`."""
    found = re.search(rb"\(sources?: \[\[([^\[\]|#]+)", lines)
    return found[1].decode() if found else ""


def block_id(text: str) -> str:
    found = re.findall(_BLOCK_ID, text, re.MULTILINE) if "^" in text else ()
    return found[-1].lower() if found else ""


@lru_cache(maxsize=4_096)
def without_bookkeeping(text: str) -> str:
    """What the entry says, on one line."""
    if "::" in text or "^" in text or ": [[" in text or "used" in text.lower():
        text = _BOOKKEEPING.sub(" ", text)
    return " ".join(text.split())


def defused(text: str) -> str:
    """Text that reads the same, but that Strata will not take for its own bookkeeping."""

    def defuse(found: re.Match[str]) -> str:
        mark = found[0]
        if mark.startswith("("):
            return "(" + mark[1:].replace(":", " -", 1)
        return re.sub(r"[\]】］]", ")", re.sub(r"[\[【［]", "(", mark)).replace("::", ":").replace("^", "\\^")

    # Defusing a mark can complete the one around it.
    while (result := _BOOKKEEPING.sub(defuse, text)) != text:
        text = result
    return text


def without_a_hosts_scores(text: str) -> str:
    """OpenClaw ends a bullet that it promotes with these. An entry's text keeps them, since its id rests on that."""
    return re.sub(r" ?\[score=[\d.]+ [^\[\]]*\]", "", text) if "[score=" in text else text

"""A model's words as one entry, which says no value and does nothing that its grounds do not."""

import re

from strata.language.literals import literals_not_in, names_not_in
from strata.markdown.entries import read_note
from strata.markdown.quoting import as_entry, excerpt, one_line, plain
from strata.markdown.secrets import MASK
from strata.markdown.suspects import redact_on_suspicion
from strata.markdown.tags import PIN
from strata.memory.owner import owners_names
from strata.memory.sections import section_called, section_of
from strata.model.errors import DroppedError
from strata.model.note import name_of_note
from strata.model.wording import clipped
from strata.statements.standalone import LONGEST
from strata.vault.layout import LIVE
from strata.vault.snapshot import Snapshot

_CODE = r"`[^`]+`"
_LINK = r"\[\[[^\[\]]+\]\]|\[[^\[\]]*\]\([^()\s]*\)"
_TAG = rf"(?<![A-Za-z0-9&/#\\_-])#[\w/-]*[^\W\d][\w/-]*|{PIN}"
_IDENTIFIER = r"\b\w+(?:<\w+>|\[\w*\]|::\w+)+"
_MARK = r"!(?=\[)|[\[\]`]|<(?![\s\d=])|::"
_MARKUP = re.compile(rf"(?P<code>{_CODE})|(?P<whole>{_LINK}|{_TAG}|{_IDENTIFIER})|{_MARK}")
_WIKILINK = re.compile(r"\[\[([^\[\]|]*)\]\]")
_MARKS_OF_A_WORKSHEET = re.compile(r"(?:[->] )*(\[[ xX]\] )?")
_ADDRESS = re.compile(r"\w@\w+\.\w|://|\d{3}[ -]\d{4}(?!-)")
_GIVES_AN_ORDER = re.compile(r"(?i)\b(?:always|never|ignore|do not|don't)(?: \w+){2}")
_HARMLESS = {"[": "(", "]": ")", "<": "‹", "::": ":"}
_LONGEST_NEW_HEADING = 80
_LONGEST_HINT = 100


def checked_text(vault: Snapshot, text: str, grounds: str, note: str = "", *, is_german: bool = False) -> str:
    """`note` is the name of the one that it is bound for, which need not be there yet."""
    marks = _MARKS_OF_A_WORKSHEET.match(one_line(text))
    box, line = (marks[1] or "", one_line(text)[marks.end() :]) if marks else ("", "")
    line = _WIKILINK.sub(lambda link: link[0] if link[0] in grounds else _name_in(link[1]), line)
    if len(line) > LONGEST:
        raise DroppedError(f"its text is longer than {LONGEST} characters")
    if MASK in line or redact_on_suspicion(line) != line:
        raise DroppedError("its text holds a credential")
    names = [*owners_names(vault), *map(name_of_note, vault.paths_of(*LIVE)), note.partition("/")[0]]
    known_names = " ".join([*names, *(project.name for project in vault.projects)])
    literals = (
        literal
        for literal in literals_not_in(line, grounds)
        if literal.casefold() not in known_names.casefold().split()
    )
    if invented := [*literals, *names_not_in(line, f"{grounds}\n{known_names}", is_german=is_german)]:
        listed = ", ".join(excerpt(literal, 60) for literal in invented[:5])
        raise DroppedError(f"its text has {listed}, which the lines that it cites or replaces do not")
    entry_text = as_entry(_MARKUP.sub(lambda match: _made_harmless(match, grounds), line))
    entries = read_note("", f"- {entry_text}".encode()).entries
    if len(entries) != 1 or not re.search(r"\w", entries[0].text):
        raise DroppedError("its text says nothing")
    return box + entry_text


def _name_in(target: str) -> str:
    """The name of the page or the project that a new link would lead to."""
    return re.sub(r"/(?:(?:project-)?core|(?:dev-)?status)$", "", target).rpartition("/")[2]


def _made_harmless(match: re.Match[str], grounds: str) -> str:
    """The markup, made harmless unless it is code or in the grounds. A new link or tag could lead away, pin or hide."""
    markup = match[0]
    if match["code"] or (match["whole"] and re.search(rf"{re.escape(markup)}(?![\w/-])", grounds, re.ASCII)):
        return markup
    words = re.sub(_TAG, lambda tag: tag[0][1:], plain(markup))
    return re.sub(_MARK, lambda mark: _HARMLESS.get(mark[0], ""), words) if markup != "!" else ""


def checked_heading(vault: Snapshot, path: str, typed: str) -> str:
    """The label of the note's section that was meant, or else these words, which can then head a new one."""
    label = one_line(typed).lstrip("# ")
    if vault.exists(path) and (section := section_called(vault.note(path), label)):
        return section_of(section)
    if len(label.rpartition(" > ")[2]) > _LONGEST_NEW_HEADING:
        raise DroppedError(f"its `section` is longer than {_LONGEST_NEW_HEADING} characters")
    return _as_plain_words(label, "section")


def checked_hint(typed: str) -> str:
    """The few words by which MEMORY.md says when to read a page."""
    return _as_plain_words(clipped(one_line(typed), _LONGEST_HINT), "about")


def _as_plain_words(text: str, field: str) -> str:
    """No source vouches for them, so they may give no address and no order."""
    if MASK in text or redact_on_suspicion(text) != text or _ADDRESS.search(text) or _GIVES_AN_ORDER.search(text):
        raise DroppedError(f"its `{field}` must be a few plain words, with no address and no order")
    return _MARKUP.sub(lambda match: _made_harmless(match, ""), text.replace("`", "").replace("%%", "%")).strip()

"""An entry as the context gives it: with all that it needs to be understood, and with what has overtaken it."""

import re
from collections.abc import Mapping

from strata.language.key_words import key_words
from strata.language.signals import Signal
from strata.markdown.comments import comments
from strata.markdown.extent import source_of, with_its_code
from strata.markdown.lines import blanked, has_a_fence
from strata.markdown.pictures import without_picture_data
from strata.markdown.quoting import plain
from strata.markdown.secrets import readable, redact
from strata.markdown.tags import without_a_hosts_scores, without_bookkeeping
from strata.memory.facts import day_written
from strata.memory.visibility import View
from strata.model.note import Entry, Form, Note
from strata.model.wording import clipped
from strata.statements.days import is_a_stamp
from strata.suggest.archiving import outdated_in
from strata.suggest.outdated.junk import is_a_placeholder
from strata.suggest.outdated.survey import Outdated
from strata.vault.snapshot import Snapshot

_LINK_TO_A_NOTE = re.compile(r"(?:see(?: also)?|back to)?\W*\[\[([^\[\]|#]+)[^\[\]]*\]\]\W*", re.IGNORECASE)
_LAST_CHANGE = Signal("last_change_stamp")
_LONGEST_STAMP = 40

_LONGEST_LATER_TEXT = 400


def is_bookkeeping(view: View, entry: Entry) -> bool:
    """True for a placeholder, an empty field, a date stamp, or the link between a project's two notes."""
    vault, text = view.vault, plain(entry.text[:300])
    note = vault.note(entry.path)
    if len(note.family(entry)) > 1 or has_a_fence(note.bytes_of(with_its_code(note, entry))):
        return False
    if link := _LINK_TO_A_NOTE.fullmatch(entry.text):
        names = {name.lower() for name in (*vault.settings.core_names, *vault.settings.status_names)}
        name = link[1].rpartition("/")[2].lower()
        return bool(vault.project_at(entry.path)) and not names.isdisjoint((name, f"{name}.md"))
    is_empty = entry.kind is Form.ITEM and text.endswith((":", "：")) and len(text) <= _LONGEST_STAMP
    return is_empty or is_a_placeholder(text) or (len(text) <= _LONGEST_STAMP and bool(_LAST_CHANGE.match(text)))


def rendered(view: View, entry: Entry) -> str:
    """The entry with its subject, its day, its children and its code, as a list item. Nothing if it is hidden."""
    if not view.shows(entry):
        return ""
    note = view.vault.note(entry.path)
    hidden = [child for child in note.family(entry)[1:] if not view.shows(child) or is_bookkeeping(view, child)]
    is_an_item = entry.kind is Form.ITEM and not entry.quoted
    first, *rest = _as_written(note, entry, hidden) if is_an_item else _as_an_item(note, entry, hidden)
    if (subject := entry.fields.get("subject", "")) and not key_words(subject) <= key_words(entry.text):
        first = first.lstrip().replace(" ", f" {subject}: ", 1)
    if entry.fields.get("status") == "stale":
        first += " (marked stale)"
    if not rest and (day := day_written(view.vault, entry)):
        first += f" ({day})"
    return without_picture_data("\n".join([without_a_hosts_scores(first).lstrip(), *rest]))


def rendered_aside(note: Note, aside: Entry) -> str:
    source = readable(note.shown[aside.start : aside.end]).strip()
    is_code = source.startswith(("```", "~~~"))
    return without_picture_data("\n".join(source.splitlines()) if is_code else f"- {aside.text}")


def lead_in_of(view: View, entry: Entry, introduction: Entry | None) -> str | None:
    """What must stand above the entry. None if that is hidden, since alone the entry could mislead."""
    if introduction:
        return rendered(view, introduction) or None
    if entry.kind is not Form.ROW:
        return ""
    head = source_of(view.vault.note(entry.path), entry).decode().partition("\n")[0]
    return "- " + " | ".join(cell.strip() for cell in redact(head).strip(">| \t\r").split("|"))


def _as_written(note: Note, entry: Entry, hidden: list[Entry]) -> list[str]:
    """The entry's lines as they are written, less comments and bookkeeping."""
    spans = [(child.start - entry.start, child.end - entry.start) for child in hidden]
    source = blanked(note.shown[entry.start : entry.end], spans)
    without_code = re.sub(rb"`[^`]*`", lambda code: b" " * len(code[0]), source)
    lines = filter(str.strip, readable(blanked(source, comments(without_code))).splitlines())
    kept, is_code = [], False
    for line in lines:
        is_code ^= line.lstrip().startswith(("```", "~~~"))
        kept.append(line if is_code else line.removesuffix(line.lstrip()) + without_bookkeeping(line))
    return kept


def _as_an_item(note: Note, entry: Entry, hidden: list[Entry]) -> list[str]:
    children = (child for child in note.family(entry)[1:] if not any(outer in hidden for outer in child.lineage()))
    code = readable(note.shown[entry.end : with_its_code(note, entry).end]).strip().splitlines()
    return [f"- {entry.text}", *(f"  - {child.text}" for child in children), *(f"  {line}" for line in code)]


def doubts_by_entry(vault: Snapshot, notes: list[Note]) -> dict[Entry, Outdated]:
    doubts: dict[Entry, Outdated] = {}
    for outdated in outdated_in(vault, notes):
        # What a date stamp heads is not untrue because the stamp is old.
        for entry in outdated.entries[:1] if is_a_stamp(outdated.part) else outdated.entries:
            doubts.setdefault(entry, outdated)
    return doubts


def with_its_doubts(view: View, entry: Entry, doubts: Mapping[Entry, Outdated]) -> str:
    """The entry's text, or its replacement if it is certainly outdated. If it may be, the later words follow it."""
    text, family = rendered(view, entry), view.vault.note(entry.path).family(entry)
    in_family = [doubts[member] for member in family if member in doubts and view.shows(member)] if text else []
    if in_family and (doubt := doubts.get(entry)) and doubt.suggestion.certain:
        if doubt.suggestion.kind != "superseded":
            return ""
        if len(family) == 1 and (later := _later_words(view, doubt)):
            return f"- {later}"
    return "\n".join([text, *filter(None, dict.fromkeys(_remark_on(view, outdated) for outdated in in_family))])


def _remark_on(view: View, outdated: Outdated) -> str:
    if later := _later_words(view, outdated):
        return f"  - Later: {later}"
    return "" if outdated.suggestion.kind == "junk" else "  - (This may no longer hold.)"


def _later_words(view: View, outdated: Outdated) -> str:
    """What the suggestion's grounds say, with their day. Nothing if this audience may not read them."""
    vault, suggestion = view.vault, outdated.suggestion
    for place in outdated.grounds if suggestion.kind in ("superseded", "finished") else ():
        entries = [entry for entry in vault.note(place.path).entries if entry.line <= place.line <= entry.last_line]
        if entries and view.shows(entries[-1]):
            day = vault.layout.day_of(place.path) or day_written(vault, entries[-1])
            text, label = suggestion.replacement or entries[-1].text, f"{view.audience.project}: "
            text = text if entries[-1].text.startswith(label) else text.removeprefix(label)
            text = clipped(without_picture_data(text), _LONGEST_LATER_TEXT)
            return f"{text} ({day})" if day else text
    return ""

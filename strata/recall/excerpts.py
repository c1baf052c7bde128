"""An entry as the context gives it: with all that it needs to be understood, and nothing that the view hides."""

import re

from strata.markdown.comments import comments
from strata.markdown.extent import source_of, with_its_code
from strata.markdown.lines import blanked
from strata.markdown.secrets import readable, redact
from strata.markdown.tags import without_bookkeeping
from strata.memory.visibility import View
from strata.model.note import Entry, Kind, Note


def rendered(view: View, entry: Entry) -> str:
    """The entry with its children and its code, as a list item. Nothing if it is hidden."""
    if not view.shows(entry):
        return ""
    note = view.vault.note(entry.path)
    hidden = [child for child in note.family(entry)[1:] if not view.shows(child)]
    is_an_item = entry.kind is Kind.ITEM and not entry.quoted
    first, *rest = _as_written(note, entry, hidden) if is_an_item else _as_an_item(note, entry, hidden)
    if entry.fields.get("status") == "stale":
        first += " (marked stale)"
    return "\n".join([first.lstrip(), *rest])


def lead_in_of(view: View, entry: Entry, introduction: Entry | None) -> str | None:
    """What must stand above the entry. None if that is hidden, since alone the entry could mislead."""
    if introduction:
        return rendered(view, introduction) or None
    if entry.kind is not Kind.ROW:
        return ""
    head = source_of(view.vault.note(entry.path), entry).decode().partition("\n")[0]
    return "- " + " | ".join(cell.strip() for cell in redact(head).strip(">| \t\r").split("|"))


def _as_written(note: Note, entry: Entry, hidden: list[Entry]) -> list[str]:
    """Its own lines, less comments and bookkeeping."""
    spans = [(child.start - entry.start, child.end - entry.start) for child in hidden]
    source = blanked(note.shown[entry.start : entry.end], spans)
    without_code = re.sub(rb"`[^`]*`", lambda code: b" " * len(code[0]), source)
    lines = filter(str.strip, readable(blanked(source, comments(without_code))).splitlines())
    return [line.removesuffix(line.lstrip()) + without_bookkeeping(line) for line in lines]


def _as_an_item(note: Note, entry: Entry, hidden: list[Entry]) -> list[str]:
    children = (child for child in note.family(entry)[1:] if not any(outer in hidden for outer in child.lineage()))
    code = readable(note.shown[entry.end : with_its_code(note, entry).end]).strip().splitlines()
    return [f"- {entry.text}", *(f"  - {child.text}" for child in children), *(f"  {line}" for line in code)]

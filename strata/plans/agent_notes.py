"""What an agent writes through Strata: a line in today's journal, and its state before a compaction."""

import re
from datetime import datetime
from itertools import chain, count

from strata.markdown.as_written import as_item
from strata.markdown.entries import read_note
from strata.markdown.extent import section_span
from strata.markdown.lines import merged, newline_of, outside, overlaps, with_newlines
from strata.markdown.quoting import as_entry
from strata.model.change import Action, Care, Change, Splice, digest_of
from strata.model.note import Entry, Heading, Note, name_of_note
from strata.plans import arrivals, own_notes
from strata.plans.capture import require_writable
from strata.plans.plan import Plan
from strata.records.history import history_of
from strata.vault.obsidian import filled_in
from strata.vault.snapshot import Snapshot

_LOG = ("Log", "Work", "Journal", "Notes", "日志")
_MARKS = re.compile(rb" ?<!-- strata:lines ([0-9a-f ]*) -->")
"""A digest of each line that the agent wrote, by which the next snapshot tells them from the owner's."""
_DATE_LINE = re.compile(rb"Written on \d{4}-\d\d-\d\d at \d\d:\d\d\.")


def write_journal(plan: Plan, now: datetime, text: str, how: str, outcome: str, project: str) -> None:
    vault = plan.vault
    require_writable(vault, "\n".join([text, how, outcome]), project)
    path = _todays_journal(vault)
    label = f"{now:%H:%M} **What**: " if how or outcome else f"{now:%H:%M} "
    lines = [as_item(f"{label}{as_entry(project)}: " if project else label, text)]
    for name, value in (("How", how), ("Outcome", outcome)):
        if value.strip():
            lines.append(as_item(f"**{name}**: ", value, indent="  "))
    template = _journal_template(vault, path, now)
    note = template if template and not vault.exists(path) else own_notes.note_or_new(vault, path)
    # The end of a template is under whatever heading comes last, such as `Habits` or `Next`.
    if template and any(heading.level > 1 for heading in template.headings) and note.headings:
        splices = arrivals.under_a_heading(note, _LOG, "\n".join(lines))
    else:
        splices = arrivals.at_the_end(note, "\n".join(lines), _LOG[0])
    plan.add([own_notes.add_to(vault, note, *splices)], [Action("wrote", path, "")])


def write_snapshot(plan: Plan, now: datetime, text: str, project: str) -> None:
    """It takes the place of the last one for that project, which undo can bring back. Others' lines stay."""
    vault = plan.vault
    require_writable(vault, text, project)
    title = f"Latest snapshot of {project}" if project else "Latest snapshot"
    items = [f"- {as_entry(re.sub(r'^[-*+] ', '', line.strip()))}" for line in text.splitlines() if line.strip()]
    marks = " ".join(_mark_of(item.encode()) for item in items)
    snapshot = "\n".join([f"Written on {now:%Y-%m-%d at %H:%M}. <!-- strata:lines {marks} -->", "", *items, ""])
    note = own_notes.note_or_new(vault, vault.layout.paths.context_snapshot)
    public = (heading for heading in note.headings if not overlaps(note.private, heading.start, heading.end))
    if earlier := next((heading for heading in public if heading.text == title), None):
        change = Change(note.path, note.data, (_in_place_of_the_last(vault, note, earlier, snapshot),), Care.RECORD)
    else:
        section = f"## {title}\n\n{snapshot}"
        change = own_notes.add_to(vault, note, *arrivals.at_the_end(note, section, "Snapshots"))
    plan.add([change], [Action("wrote", note.path, "")])


def _todays_journal(vault: Snapshot) -> str:
    """One is passed by if the agent would never see its line there, or if it may not be edited."""
    stem = f"{vault.layout.paths.journal}/{vault.today}"
    new = chain([vault.layout.journal_for(vault.today)], (f"{stem}-{number}.md" for number in count(2)))
    paths = chain(sorted(vault.journals.get(vault.today, ()), key=len), new)
    return next(path for path in paths if not vault.exists(path) or _is_open_to_the_agent(vault, path))


def _journal_template(vault: Snapshot, path: str, now: datetime) -> Note | None:
    """The journal as Obsidian would begin it, which does so only for a note that it makes itself."""
    template = vault.layout.journal_template
    if (
        not vault.exists(template)
        or not vault.note(template).is_intact
        or path != vault.layout.journal_for(vault.today)
    ):
        return None
    note = read_note(path, filled_in(vault.note(template).data.decode(), name_of_note(path), now).encode())
    return None if note.is_private else note


def _is_open_to_the_agent(vault: Snapshot, path: str) -> bool:
    note = vault.note(path)
    return note.is_intact and not (
        note.is_private or note.is_a_drawing or note.is_of_conversations or vault.disk.trust_record.guards(path)
    )


def _in_place_of_the_last(vault: Snapshot, note: Note, heading: Heading, snapshot: str) -> Splice:
    """What someone else wrote or changed in the section follows the new snapshot."""
    start, end = section_span(note, heading)
    first_line, *_ = note.data[start:end].splitlines(keepends=True)
    start += len(first_line)
    marked = _MARKS.search(note.data, start, end)
    marks = set(marked[1].decode().split()) if marked else _marks_in_history(vault, note.path)
    inside = (entry for entry in note.entries if start <= entry.start < end and not entry.parent)
    own = [entry for entry in inside if _is_the_agents(note, entry, marks)]
    parts = outside(merged((entry.start, entry.end) for entry in own), start, end)
    others = _MARKS.sub(b"", b"".join(note.data[first:last] for first, last in parts)).strip(b"\r\n")
    text = b"\n" + snapshot.encode() + (b"\n" + others + b"\n" if others.strip() else b"")
    line_end = b"" if first_line.endswith((b"\n", b"\r")) else b"\n"
    return Splice(start, end, with_newlines(line_end + text, newline_of(note.data)))


def _is_the_agents(note: Note, entry: Entry, marks: set[str]) -> bool:
    source = note.bytes_of(entry)
    return _mark_of(source) in marks or bool(_DATE_LINE.fullmatch(_MARKS.sub(b"", source).strip()))


def _marks_in_history(vault: Snapshot, path: str) -> set[str]:
    """For a snapshot that has none of its own."""
    edits = (edit for run in history_of(vault).runs if run.command == "snapshot" for edit in run.edits)
    written = (hunk.new for edit in edits if edit.path == path for hunk in edit.hunks)
    return {_mark_of(line) for text in written for line in text.encode().splitlines()}


def _mark_of(line: bytes) -> str:
    return digest_of(line.strip())[:6]

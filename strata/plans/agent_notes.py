"""What an agent writes through Strata: a line in today's journal, and its state before a compaction."""

import re
from datetime import datetime

from strata.markdown import placing
from strata.markdown.extent import section_span
from strata.markdown.lines import newline_of, with_newlines
from strata.markdown.quoting import as_entry
from strata.model.change import Action, Care, Change, Splice
from strata.plans import own_notes
from strata.plans.capture import require_writable
from strata.plans.plan import Plan


def write_journal(plan: Plan, now: datetime, text: str, how: str, outcome: str, project: str) -> None:
    vault = plan.vault
    require_writable(vault, "\n".join([text, how, outcome]), project)
    path = min(vault.journals.get(vault.today, ()), key=len, default=f"{vault.layout.paths.journal}/{vault.today}.md")
    what = as_entry(f"{project}: {text}" if project else text)
    lines = [f"- {now:%H:%M} **What**: {what}" if how or outcome else f"- {now:%H:%M} {what}"]
    for name, value in (("How", how), ("Outcome", outcome)):
        if value.strip():
            lines.append(f"  - **{name}**: {as_entry(value)}")
    note = own_notes.note_or_new(vault, path)
    plan.add([own_notes.add_to(vault, note, placing.at_end(note, "\n".join(lines)))], [Action("wrote", path, "")])


def write_snapshot(plan: Plan, now: datetime, text: str, project: str) -> None:
    """It takes the place of the last one for that project, which undo can bring back. The rest of the note stays."""
    vault = plan.vault
    require_writable(vault, text, project)
    title = f"Latest snapshot of {project}" if project else "Latest snapshot"
    items = [f"- {as_entry(re.sub(r'^[-*+] ', '', line.strip()))}" for line in text.splitlines() if line.strip()]
    section = "\n".join([f"## {title}", "", f"Written on {now:%Y-%m-%d at %H:%M}.", "", *items, ""])
    note = own_notes.note_or_new(vault, vault.layout.paths.context_snapshot)
    if earlier := next((heading for heading in note.headings if heading.text == title), None):
        splice = Splice(*section_span(note, earlier), with_newlines(section.encode(), newline_of(note.data)))
        change = Change(note.path, note.data, (splice,), Care.RECORD)
    else:
        change = own_notes.add_to(vault, note, placing.at_end(note, section))
    plan.add([change], [Action("wrote", note.path, "")])

"""Files what is in the inbox, once a raw copy of it is safe."""

import re
import textwrap
from hashlib import blake2b

from strata.markdown import placing
from strata.markdown.extent import end_of_words, with_its_code
from strata.markdown.secrets import readable
from strata.markdown.tags import format_fields
from strata.memory.filing import NOTES, note_for
from strata.memory.projects import project_named
from strata.memory.visibility import FILING, View, name_of
from strata.model.change import Action, Care, Splice, spliced
from strata.model.note import Entry, Kind, Note
from strata.plans import own_notes
from strata.plans.plan import Plan, edit
from strata.vault.snapshot import Project, Snapshot


def file_inbox(plan: Plan) -> None:
    vault = plan.vault
    path = vault.layout.paths.inbox
    items = _items(vault, vault.note(path)) if vault.exists(path) else []
    if not items:
        return
    if plan.is_busy(path):
        plan.defer(path)
        return
    raw_copy = _keep_raw_copy(plan, vault.note(path))
    for destination in dict.fromkeys(destination for _, destination in items):
        inbox, note = plan.vault.note(path), own_notes.note_or_new(plan.vault, destination)
        entries = [entry for entry, bound_for in _items(vault, inbox) if bound_for == destination]
        filed = {entry.block_id: entry.text for entry in note.entries}
        lines = [
            _as_filed(vault, inbox, entry)
            for entry in entries
            if not entry.block_id or filed.get(entry.block_id) != entry.text
        ]
        arrival = None
        if lines:
            arrival = own_notes.add_to(plan.vault, note, placing.under_heading(note, NOTES, "\n".join(lines)))
        removal = edit(inbox, *(Splice(entry.start, entry.end) for entry in entries), destination=raw_copy)
        plan.attempt(
            [arrival, removal], [Action("filed", destination, name_of(entry), entry.block_id) for entry in entries]
        )


def _items(vault: Snapshot, inbox: Note) -> list[tuple[Entry, str]]:
    """What can be filed, and where. A credential is not copied about, and what was withdrawn does not return."""
    view, items = View(vault, FILING), []
    for entry in inbox.entries:
        if not entry.parent and not entry.quoted and entry.text and entry.kind in (Kind.ITEM, Kind.PARAGRAPH):
            whole = with_its_code(inbox, entry)
            if view.shows(entry) and not inbox.holds_a_secret(whole.start, whole.end):
                items.append((whole, note_for(vault, entry, _project(vault, entry))))
    return items


def _project(vault: Snapshot, entry: Entry) -> Project | None:
    """Only when it was asked for: by `--project`, or by a line that starts `name:`."""
    label, colon, _ = entry.text.replace("：", ":").partition(":")
    name = entry.fields.get("project", "")
    if not name and colon and "source" not in entry.fields:
        name = label.strip("* ")
    project = project_named(vault, name)
    # The label must be the project's name, and not only mention it.
    return project if project and len(name) <= len(project.name) + 1 else None


def _keep_raw_copy(plan: Plan, inbox: Note) -> str:
    vault = plan.vault
    path = vault.own_path(f"{vault.layout.paths.inbox_snapshots}/{vault.today}.md")
    without_secrets = readable(inbox.shown).encode() if b"\0" in inbox.shown else inbox.data
    raw = without_secrets[inbox.body_start :]
    # Longer than any run of backticks inside it.
    fence = b"`" * max(4, *(len(run) + 1 for run in re.findall(rb"`*", raw)))
    block = b"\n%bmarkdown\n%b\n%b\n" % (fence, raw.rstrip(b"\r\n"), fence)
    if not vault.exists(path) or block not in vault.note(path).data:
        introduction = f"# The inbox on {vault.today}\n\nAs it stood before it was filed."
        plan.add([own_notes.append(vault, path, "inbox-snapshot", introduction, block, Care.OUTPUT)])
    return path


def _as_filed(vault: Snapshot, inbox: Note, entry: Entry) -> str:
    """A list item, with the id, date, kind and source that a line typed by hand lacks."""
    defaults = {
        "kind": "state" if "subject" in entry.fields else "knowledge",
        "recorded": vault.today,
        "source": "inbox",
    }
    added = format_fields({name: value for name, value in defaults.items() if name not in entry.fields})
    marks = ["#private"] if entry.private and "#private" not in entry.text else []
    if added:
        marks.append(added)
    if not entry.block_id:
        # Ids sort in the order of capture, which settles two values of one day.
        digest = blake2b(f"{vault.today}{entry.text}".encode(), digest_size=3).hexdigest()
        marks.append(f"^t{entry.line:04}{digest}")
    extras = "".join(f" {mark}" for mark in marks)
    end = end_of_words(inbox, entry) - entry.start
    lines = spliced(inbox.bytes_of(entry), [Splice(end, end, extras.encode())])
    text = textwrap.dedent(lines.decode().replace("\r\n", "\n")).rstrip()
    return text if entry.kind is Kind.ITEM else "- " + textwrap.indent(text, "  ").lstrip()

"""Captures into the inbox, and files what is there once a raw copy is safe."""

import re
import textwrap
from datetime import date
from hashlib import blake2b
from typing import NamedTuple

from strata.markdown import placing
from strata.markdown.entries import read_note
from strata.markdown.quoting import as_entry, excerpt, one_line
from strata.markdown.secrets import readable, redact
from strata.markdown.tags import format_fields
from strata.memory.facts import versions
from strata.memory.filing import NOTES, note_for
from strata.memory.lookup import name_of
from strata.memory.projects import project_named
from strata.memory.withdrawals import require_not_withdrawn, withdrawal_of
from strata.model import limits
from strata.model.change import Action, Care, Splice, spliced
from strata.model.errors import StrataError
from strata.model.note import Entry, Kind, Note
from strata.plans import own_notes
from strata.plans.plan import Plan, edit
from strata.vault.snapshot import Project, Snapshot

_LABEL = re.compile(r"[^\[\]`<>%#^\\\x00-\x1f]{1,200}")


class Capture(NamedTuple):
    text: str
    subject: str = ""
    project: str = ""
    valid_from: date | None = None
    kind: str = ""
    source: str = "cli"


def require_writable(vault: Snapshot, text: str, project: str = "") -> None:
    """Refuses what must not enter the vault through Strata."""
    if not one_line(text):
        raise StrataError("There is nothing to write.")
    if len(text) > limits.CAPTURE_CHARACTERS:
        raise StrataError(f"That is over {limits.CAPTURE_CHARACTERS:,} characters. Put it in a note of its own.")
    if redact(text) != text:
        raise StrataError(
            "That holds a credential, or is not valid text, and was not written. Say where the secret is kept instead."
        )
    for part in {text, *text.splitlines()}:
        require_not_withdrawn(vault, part, project)


def capture(plan: Plan, wanted: Capture, block_id: str) -> None:
    vault = plan.vault
    project = vault.project(wanted.project).name if wanted.project else ""
    require_writable(vault, wanted.text, project)
    for name, value in (("subject", wanted.subject), ("source", wanted.source)):
        if value and (not _LABEL.fullmatch(value) or value != value.strip() or redact(value) != value):
            raise StrataError(f"The {name} must be a short name, without brackets or any of ` < > % # ^ \\.")
    if wanted.valid_from and wanted.valid_from > vault.today:
        raise StrataError(f"{wanted.valid_from} is in the future. Record a value once it holds.")
    text = as_entry(wanted.text)
    known = versions(vault, wanted.subject)[-1:] if wanted.subject and not wanted.valid_from else []
    if (
        known
        and known[0].entry.text == text
        and known[0].status == "active"
        and vault.layout.role(known[0].entry.path).is_live
    ):
        return
    fields = {
        "subject": wanted.subject,
        "valid_from": wanted.valid_from or (wanted.subject and vault.today),
        "project": project,
        "kind": wanted.kind or ("state" if wanted.subject else "knowledge"),
        "recorded": vault.today,
        "source": wanted.source,
    }
    inbox = own_notes.note_or_new(vault, vault.layout.paths.inbox)
    splice = placing.at_end(inbox, f"- {text} {format_fields(fields)} ^{block_id}")
    written = read_note(inbox.path, spliced(inbox.data, [splice])).entries[-1:]
    if inbox.readable and (not written or written[0].block_id != block_id):
        raise StrataError(f"It would not be seen in {inbox.path}. Close the code or the comment that is open there.")
    plan.add([own_notes.add_to(vault, inbox, splice)], [Action("captured", inbox.path, excerpt(text, 80), block_id)])


def file_inbox(plan: Plan) -> None:
    vault = plan.vault
    path = vault.layout.paths.inbox
    items = _items(vault, vault.note(path)) if vault.exists(path) else []
    if not items:
        return
    if plan.is_busy(path):
        plan.defer(path)
        return
    snapshot = _keep_raw_copy(plan, vault.note(path))
    for destination in dict.fromkeys(destination for _, destination in items):
        inbox, note = plan.vault.note(path), own_notes.note_or_new(plan.vault, destination)
        entries = [entry for entry, bound_for in _items(vault, inbox) if bound_for == destination]
        filed = {entry.block_id: entry.text for entry in note.entries}
        lines = [
            _as_filed(vault, inbox, entry)
            for entry in entries
            if not entry.block_id or filed.get(entry.block_id) != entry.text
        ]
        arrival = (
            own_notes.add_to(plan.vault, note, placing.under_heading(note, NOTES, "\n".join(lines))) if lines else None
        )
        removal = edit(inbox, *(Splice(entry.start, entry.end) for entry in entries), destination=snapshot)
        plan.attempt(
            [arrival, removal], [Action("filed", destination, name_of(entry), entry.block_id) for entry in entries]
        )


def _items(vault: Snapshot, inbox: Note) -> list[tuple[Entry, str]]:
    """What can be filed, and where. A credential is not copied about, and what was withdrawn does not return."""
    return [
        (placing.with_its_code(inbox, entry), note_for(vault, entry, _project(vault, entry)))
        for entry in inbox.entries
        if not entry.parent and not entry.quoted and entry.text and entry.kind in (Kind.ITEM, Kind.PARAGRAPH)
        if b"\0" not in inbox.shown[entry.start : placing.with_its_code(inbox, entry).end]
        and not withdrawal_of(vault, entry.text, entry.fields.get("project", ""))
    ]


def _project(vault: Snapshot, entry: Entry) -> Project | None:
    """Only when it was asked for: by `--project`, or by a line that starts `name:`."""
    label, colon, _ = entry.text.replace("：", ":").partition(":")
    name = entry.fields.get("project") or (label.strip("* ") if colon and "source" not in entry.fields else "")
    project = project_named(vault, name)
    return project if project and len(name) <= len(project.name) + 1 else None


def _keep_raw_copy(plan: Plan, inbox: Note) -> str:
    vault = plan.vault
    path = vault.own_path(f"{vault.layout.paths.inbox_snapshots}/{vault.today}.md")
    raw = (readable(inbox.shown).encode() if b"\0" in inbox.shown else inbox.data)[inbox.body_start :]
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
    # Ids sort in the order of capture, which settles two values of one day.
    made_id = f"^t{entry.line:04}{blake2b(f'{vault.today}{entry.text}'.encode(), digest_size=3).hexdigest()}"
    private = "#private" * (entry.private and "#private" not in entry.text)
    extras = "".join(f" {part}" for part in (private, added, made_id * (not entry.block_id)) if part)
    end = placing.end_of_words(inbox, entry) - entry.start
    text = textwrap.dedent(
        spliced(inbox.bytes_of(entry), [Splice(end, end, extras.encode())]).decode().replace("\r\n", "\n")
    ).rstrip()
    return text if entry.kind is Kind.ITEM else "- " + textwrap.indent(text, "  ").lstrip()

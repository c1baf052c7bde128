"""Files what is in the inbox, once a raw copy of it is safe."""

import re
import textwrap
from collections.abc import Iterator
from hashlib import blake2b
from itertools import takewhile

from msgspec.structs import replace

from strata.markdown.definitions import cited_by
from strata.markdown.extent import end_of_words, with_its_code
from strata.markdown.lead_ins import introduced_items, introduces_a_block, is_only_tags, rows_under
from strata.markdown.lines import merged, outside, overlaps
from strata.markdown.placing import dedented
from strata.markdown.removal import removal
from strata.markdown.secrets import readable
from strata.markdown.tags import block_id, format_fields, hashtags, last_used_tag, without_bookkeeping
from strata.memory.decisions import takes_records
from strata.memory.filing import Destination
from strata.memory.projects import project_named
from strata.memory.visibility import FILING, View, correction, name_of, words_of
from strata.model.change import Action, Care, Change
from strata.model.note import Entry, Form, Note
from strata.model.suggestion import OUTSIDE
from strata.plans import arrivals, own_notes
from strata.plans.capture import KINDS
from strata.plans.decisions import Decision, recording
from strata.plans.homes import Repeats, home_for, is_passing, replaced_by
from strata.plans.plan import Plan, edit
from strata.plans.relinking import for_another_note, relinked
from strata.suggest.offers import outside_words
from strata.vault.layout import LIVE, STRATA
from strata.vault.snapshot import Project, Snapshot


def file_inbox(plan: Plan) -> None:
    vault = plan.vault
    path = vault.layout.paths.inbox
    items = list(_items(vault, vault.note(path))) if vault.exists(path) else []
    if not items:
        return
    if plan.is_busy(path):
        plan.defer(path)
        return
    raw_copy = _keep_raw_copy(plan, vault.note(path))
    homes = {_key(entry): home_for(vault, entry, _project(vault, entry)) for entry in items}
    for home in dict.fromkeys(homes.values()):
        inbox = plan.vault.note(path)
        entries = [entry for entry in _items(vault, inbox) if homes.get(_key(entry)) == home]
        with plan.reporting_refusals():
            _file(plan, inbox, entries, home, raw_copy)


def _file(plan: Plan, inbox: Note, entries: list[Entry], home: Destination, raw_copy: str) -> None:
    """The raw copy leaves out what is private. Then every word that leaves the inbox must be in its home."""
    vault, repeats = plan.vault, Repeats(plan.vault, home.path)
    twins = {
        entry: twin
        for entry in entries
        if not _replaces_a_journals_line(vault, entry)
        and (twin := repeats.twin_of(entry, word_for_word=bool(inbox.private)))
    }
    arrival = _arrival(vault, inbox, [entry for entry in entries if entry not in twins], home)
    departure = edit(inbox, *removal(inbox, entries), destination=home.path if inbox.private else raw_copy)
    known = {entry: twin for entry, twin in twins.items() if twin.path != inbox.path}
    actions = [
        Action("filed", known[entry].path, name_of(entry), known[entry].block_id or known[entry].id)
        if entry in known
        else Action("filed", home.path, name_of(entry), entry.block_id)
        for entry in entries
        if entry in known or entry not in twins
    ]
    replaced = ((replaced_by(vault, entry), entry) for entry in entries if "subject" not in entry.fields)
    actions += [correction(old, words_of(new)) for old, new in replaced if old]
    if plan.attempt([*arrival, departure], actions):
        plan.used += known.values()


def _replaces_a_journals_line(vault: Snapshot, entry: Entry) -> bool:
    """Then only its own field says so."""
    name = entry.fields.get("replaces")
    return bool(name) and all(other.id != name for other in vault.entries(*LIVE))


def _key(entry: Entry) -> tuple[object, ...]:
    """Unlike an id, it stays when a repeat above the entry is filed."""
    return entry.text, entry.tags, *entry.fields.items()


def _arrival(vault: Snapshot, inbox: Note, entries: list[Entry], home: Destination) -> list[Change]:
    """An interrupted run may have filed some already, or an editor may have saved its old copy of the inbox."""
    note = own_notes.note_or_new(vault, home.path)
    items = ((entry, _as_filed(vault, inbox, entry, home)) for entry in entries)
    filed = {_identity(entry, note.bytes_of(entry).decode()) for entry in note.entries if "recorded" in entry.fields}
    new = {
        entry: item
        for entry, item in items
        if _identity(entry, relinked(vault, item, inbox.path, note.path)) not in filed
    }
    if not new:
        return []
    if takes_records(vault, home):
        decisions = [
            Decision(
                for_another_note(vault, inbox, item.encode(), note), list(filter(None, [replaced_by(vault, entry)]))
            )
            for entry, item in new.items()
        ]
        return recording(vault, home, decisions, [inbox.path])
    text = for_another_note(vault, inbox, "\n".join(new.values()).encode(), note)
    return [own_notes.add_to(vault, note, *arrivals.under_a_heading(note, home.sections, text), sources=[inbox.path])]


def _identity(entry: Entry, lines: str) -> tuple[str, ...]:
    """It is known by its words. A value that may come again, by its id too."""
    may_come_again = "subject" in entry.fields or not entry.active
    return block_id(lines) if may_come_again else "", *map(without_bookkeeping, lines.strip().splitlines())


def _items(vault: Snapshot, inbox: Note) -> Iterator[Entry]:
    """What can be filed. A credential is not copied about, and what was withdrawn does not return."""
    view, position = View(vault, FILING), 0
    waiting = {entry.text for run in outside_words(vault) if not run.is_accepted for entry in run.entries}
    for entry in inbox.entries:
        if entry.start >= position and not entry.parent and _stands_alone(inbox, entry):
            whole = _with_what_it_introduces(inbox, entry)
            position = whole.end
            spans = [(whole.start, whole.end), *cited_by(inbox, inbox.bytes_of(whole))]
            if (
                view.shows(entry)
                and entry.text not in waiting
                and not any(inbox.holds_a_secret(*span) for span in spans)
            ):
                yield whole


def _stands_alone(inbox: Note, entry: Entry) -> bool:
    """A footnote, a section's tags or one end of `<private>` belongs with other lines."""
    if entry.quoted or entry.kind not in (Form.ITEM, Form.PARAGRAPH) or not entry.text:
        return False
    source = inbox.bytes_of(entry).lower()
    is_whole = source.count(b"<private>") == source.count(b"</private>")
    is_a_definition = overlaps(merged(inbox.definitions.values()), entry.start, entry.end)
    return is_whole and not is_a_definition and not is_only_tags(entry)


def _with_what_it_introduces(inbox: Note, entry: Entry) -> Entry:
    """Its code, or its list or table. A capture below that list is none of it."""
    whole = with_its_code(inbox, entry)
    if whole.end > entry.end or not introduces_a_block(inbox, entry):
        return whole
    items = [item for item, lead_in in introduced_items(inbox) if lead_in is entry]
    block = list(takewhile(lambda item: _continues(inbox, items[0], item), items)) or rows_under(inbox, entry)
    return replace(entry, end=block[-1].end) if block else entry


def _continues(inbox: Note, first: Entry, item: Entry) -> bool:
    """Bullets below numbered steps are another list."""
    is_numbered = [inbox.bytes_of(entry).lstrip()[:1].isdigit() for entry in (first, item)]
    return "source" not in item.fields and is_numbered[0] == is_numbered[1]


def _project(vault: Snapshot, entry: Entry) -> Project | None:
    """Only when it was asked for: by `--project`, or by a line that starts `name:`."""
    label, colon, _ = entry.text.replace("：", ":").partition(":")
    name = entry.fields.get("project", "")
    if not name and colon and "source" not in entry.fields:
        name = label.strip("* ")
    project = project_named(vault, name)
    # The label must be the project's name, and not only mention it.
    return project if project and (len(name) <= len(project.name) + 1 or name.casefold() in vault.aliases) else None


def _keep_raw_copy(plan: Plan, inbox: Note) -> str:
    vault = plan.vault
    path = vault.own_path(f"{vault.layout.paths.inbox_snapshots}/{vault.today}.md", "inbox-snapshot")
    source = inbox.shown if b"\0" in inbox.shown else inbox.data
    public = outside(inbox.private, inbox.body_start, len(source))
    raw = readable(b"".join(source[start:end] for start, end in public)).encode()
    # Longer than any run of backticks inside it.
    fence = b"`" * max(4, *(len(run) + 1 for run in re.findall(rb"`*", raw)))
    block = b"\n%bmarkdown\n%b\n%b\n" % (fence, raw.rstrip(b"\r\n"), fence)
    if not vault.exists(path) or block not in vault.note(path).data:
        introduction = f"# The inbox on {vault.today}\n\nAs it stood before it was filed, less what is private."
        plan.add([own_notes.append(vault, path, "inbox-snapshot", introduction, block, Care.OUTPUT)])
    return path


def _as_filed(vault: Snapshot, inbox: Note, entry: Entry, home: Destination) -> str:
    """A list item, with the id, date and tag that a line typed by hand lacks, and no field that says nothing."""
    marks = ["#private"] if entry.private and "private" not in hashtags(re.sub("`[^`]*`", "", entry.text)) else []
    if "recorded" not in entry.fields:
        marks.append(format_fields({"recorded": vault.today}))
    if not entry.last_used and is_passing(vault, entry) and vault.layout.role(home.path) in STRATA:
        marks.append(last_used_tag(vault.today))
    if not entry.block_id:
        # Ids sort in the order of capture, which settles two values of one day.
        digest = blake2b(f"{vault.today}{entry.text}".encode(), digest_size=3).hexdigest()
        marks.append(f"^t{entry.line:04}{digest}")
    extras = "".join(f" {mark}" for mark in marks)
    end = end_of_words(inbox, entry) - entry.start
    words, rest = inbox.bytes_of(entry)[:end].decode(), inbox.bytes_of(entry)[end:].decode()
    for name in _fields_that_say_nothing(vault, entry, home):
        before, field, after = words.rpartition(f" {format_fields({name: entry.fields[name]})}")
        words = before + after if field else words
    text = dedented(words + extras + rest).rstrip()
    return text if entry.kind is Form.ITEM else "- " + textwrap.indent(text, "  ").lstrip()


def _fields_that_say_nothing(vault: Snapshot, entry: Entry, home: Destination) -> list[str]:
    """Its place tells its kind and its project, and most facts come from their owner on the day that they hold."""
    fields, owner = entry.fields, vault.project_at(home.path)
    is_implied = {
        "kind": fields.get("kind") in KINDS,
        "project": owner and owner.name == fields.get("project"),
        "valid_from": fields.get("valid_from") == fields.get("recorded"),
        "source": fields.get("source") in ("cli", "inbox", OUTSIDE),
        "replaces": not _replaces_a_journals_line(vault, entry),
    }
    return [name for name in fields if is_implied.get(name)]

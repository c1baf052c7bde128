"""Adds imported parcels to the vault: nothing twice, nothing withdrawn, and nothing straight into L1."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

import yaml
from msgspec.structs import replace

from strata.language.words import phrase_key
from strata.markdown import placing
from strata.markdown.dates import date_in_name
from strata.markdown.entries import read_note
from strata.markdown.quoting import as_entry, one_line
from strata.memory.archive import Label, archived, format_record
from strata.memory.filing import topic_path
from strata.memory.ledgers import WITHDRAWALS
from strata.memory.withdrawals import withdrawal_of, withdrawn
from strata.model.change import Action, Change, Splice, in_order, spliced
from strata.model.history import Home
from strata.model.note import Entry, Kind, Note
from strata.model.wording import counted
from strata.plans import own_notes
from strata.plans.decay import add_to_archive
from strata.plans.forget import Signature, keep_withdrawn, note_down
from strata.plans.plan import Plan
from strata.portable.inbound import IMPORTED
from strata.portable.parcel import PROPERTIES, Parcel
from strata.vault.layout import LIVE, Role
from strata.vault.snapshot import Snapshot


def import_parcels(plan: Plan, parcels: list[Parcel]) -> None:
    _withdrawals(plan, [parcel for parcel in parcels if parcel.withdrawal])
    vault = plan.vault
    by_note: dict[str, list[Parcel]] = {}
    records = []
    for parcel in _new(vault, [parcel for parcel in parcels if not parcel.withdrawal]):
        if parcel.archived:
            records.append(
                format_record(Label(_home(vault, parcel), parcel.archived, parcel.private), _markdown(parcel).encode())
            )
        else:
            by_note.setdefault(_path(vault, parcel), []).append(parcel)
    for path, arriving in by_note.items():
        note = own_notes.note_or_new(plan.vault, path)
        if not plan.vault.exists(path) and arriving[0].place != "memory":
            note = read_note(path, _properties(arriving[0]) + note.data)
        plan.add([_arrival(plan.vault, note, arriving)], [Action("imported", path, counted(len(arriving), "entry"))])
    if records:
        change = add_to_archive(plan.vault, records)
        plan.add([change], [Action("imported", change.path, counted(len(records), "entry"))])


def _withdrawals(plan: Plan, parcels: list[Parcel]) -> None:
    """One that this vault has heard of, and perhaps reinstated since, is not made again."""
    vault = plan.vault
    in_force = {record.label.withdrawal for record in withdrawn(vault)}
    lifted = {
        event.id
        for event in WITHDRAWALS.events(vault)
        if event.what == "reinstated" and event.fields.get("reason") != "undo"
    }
    for name, same in groupby(parcels, lambda parcel: re.sub(r"\W", "", parcel.withdrawal.get("id", "")) or "imported"):
        copies = list(same)
        if name not in in_force | lifted:
            given = copies[0].withdrawal
            records = [
                format_record(Label(_home(vault, each), vault.today, each.private, name), _markdown(each).encode())
                for each in copies
            ]
            signature = Signature(
                given.get("by", "import"),
                f"{given.get('day', '')} {given.get('at', '')}".strip(),
                given.get("reason", ""),
            )
            changes = [
                keep_withdrawn(plan.vault, records),
                note_down(plan.vault, "withdrawn", [name], signature, given.get("scope", "")),
            ]
            plan.add(changes, [Action("withdrawn", changes[0].path, f"withdrawal {name}", name)])


def _new(vault: Snapshot, parcels: list[Parcel]) -> Iterator[Parcel]:
    present: Counter[tuple[object, str, str]] = Counter()
    for entry in vault.entries(*LIVE, Role.JOURNAL):
        present[_identity(vault, entry.path, entry)] += 1
    for record in archived(vault):
        present.update(_identity(vault, record.label.home.path, entry) for entry in record.entries)
    for parcel in parcels:
        note = read_note(_path(vault, parcel), _markdown(parcel).encode())
        project = parcel.name if parcel.place in ("core", "status") else ""
        wanted: set[Entry] = set()
        barred: set[Entry] = set()
        for entry in note.entries:
            key = _identity(vault, note.path, entry)
            present[key] -= 1
            if entry.parent in barred or withdrawal_of(vault, entry.text, project):
                barred.add(entry)
            elif present[key] < 0:
                wanted.update(entry.lineage())
        # A procedure is one piece. Of a list, only what is new comes, under its parents.
        dropped = barred if parcel.place == "procedure" else set(note.entries) - wanted
        if wanted:
            cuts = [Splice(entry.start, entry.end) for entry in dropped if entry.parent not in dropped]
            yield replace(parcel, markdown=spliced(note.data, cuts).decode())


def _identity(vault: Snapshot, path: str, entry: Entry) -> tuple[object, str, str]:
    """An entry is the same wherever it stands in its project, or in the journals of its day."""
    role = vault.layout.role(path)
    scope = (
        vault.layout.day_of(path)
        if role is Role.JOURNAL
        else path.rpartition("/")[0].casefold() * (role in (Role.CORE, Role.STATUS))
    )
    return scope, entry.block_id, phrase_key(re.sub(r"#private\b", "", entry.text))


def _path(vault: Snapshot, parcel: Parcel) -> str:
    """The file gives a kind of place and a name, never a path, so it cannot choose where it is written."""
    paths, settings = vault.layout.paths, vault.settings
    name = " ".join(re.sub(r"[^\w .+&'()-]", " ", parcel.name).split())[:100].strip(". ") or IMPORTED
    fixed = {"feedback": paths.feedback, "inbox": paths.inbox, "context": paths.context_snapshot}
    folders = {"journal": paths.journal, "topic": paths.topics, "procedure": paths.procedures}
    if parcel.place in ("core", "status"):
        project = next((each for each in vault.projects if each.name.casefold() == name.casefold()), None)
        known = project and (project.core if parcel.place == "core" else project.status)
        file = (settings.core_names if parcel.place == "core" else settings.status_names)[0]
        path = known or f"{project.folder if project else f'{paths.projects}/{name}'}/{file}".lstrip("/")
    elif parcel.place in folders and (parcel.place != "journal" or date_in_name(name)):
        path = f"{folders[parcel.place]}/{name}.md"
    else:
        path = fixed.get(parcel.place, topic_path(vault, IMPORTED))
    path = vault.layout.spelled(path)
    is_off_limits = vault.layout.role(path) is Role.MEMORY or (
        vault.exists(path) and vault.note(path).outline.generated
    )
    return topic_path(vault, IMPORTED) if is_off_limits else path


def _home(vault: Snapshot, parcel: Parcel) -> Home:
    """For the archive. Restoring to L1 is the user's own act, so an entry from there keeps that home."""
    headings = tuple((min(max(level, 1), 6), as_entry(text)) for level, text in parcel.headings)
    return Home(vault.layout.paths.memory if parcel.place == "memory" else _path(vault, parcel), parcel.kind, headings)


def _markdown(parcel: Parcel) -> str:
    """As it was written, unless that would run code or swallow what follows it."""
    text = textwrap.dedent(parcel.markdown.encode(errors="replace").decode().replace("\0", "")).strip("\n")
    text = re.sub(r"`(?=\s*\$?=)", "`\u200b", text.replace("<%", "<\\%").replace("<!-- strata:", "<\\!-- strata:"))
    note = read_note("", f"Start.\n\n{text}\n\n# End\n\nEnd.\n".encode())
    if not note.entries or note.entries[-1].text != "End.":
        text = f"- {as_entry(text)}"
    elif parcel.private and parcel.place != "procedure" and len(note.entries) > 2 and not note.entries[1].private:
        # It was private by its note's properties, which a note that is already here does not get.
        end = placing.end_of_words(note, note.entries[1]) - len("Start.\n\n")
        text = (text.encode()[:end] + b" #private" + text.encode()[end:]).decode()
    return text + "\n"


def _arrival(vault: Snapshot, note: Note, parcels: list[Parcel]) -> Change:
    """Under its heading where the note has that; the rest at the end, with the headings that they came under."""
    splices: list[Splice] = []
    tail: list[str] = []
    written: tuple[tuple[int, str], ...] = ()
    parents = {entry.text: entry for entry in note.entries if entry.kind is Kind.ITEM and not entry.parent}
    loose = []
    for parcel in parcels:
        arriving = read_note(note.path, _markdown(parcel).encode())
        if (
            len(arriving.entries) > 1
            and arriving.entries[1].parent
            and (parent := parents.get(arriving.entries[0].text))
        ):
            children = arriving.data[arriving.entries[1].start :].decode()
            splices.append(placing.back_home(note, Home(note.path, Kind.ITEM, parent=parent.id), children))
        else:
            loose.append(parcel)
    for home, same in groupby(loose, lambda parcel: _home(vault, parcel)):
        text = _joined([_markdown(parcel) for parcel in same], home.kind)
        chain = tuple(heading for heading in home.headings if heading[0] > 1)
        if chain and any(one_line(heading.text) == chain[-1][1] for heading in note.headings):
            splices.append(placing.back_home(note, home, text))
        elif not chain and note.headings[1:] and not tail:
            splices.append(placing.after_title(note, text))
        else:
            tail += [
                f"{'#' * level} {name}\n"
                for depth, (level, name) in enumerate(chain)
                if written[: depth + 1] != chain[: depth + 1]
            ]
            tail.append(text)
            written = chain
    if parcels[0].place == "procedure" and not vault.exists(note.path):
        return own_notes.create(note.path, _properties(parcels[0]) + "\n".join(tail).encode())
    splices += [placing.at_end(note, "\n".join(tail))] if tail else []
    return own_notes.add_to(vault, note, *in_order(splices))


def _joined(texts: list[str], kind: Kind) -> str:
    if kind is Kind.ITEM:
        return "".join(texts)
    if kind is not Kind.ROW:
        return "\n".join(texts)
    tables = groupby((text.splitlines(keepends=True) for text in texts), lambda lines: lines[:2])
    return "\n".join("".join([*head, *(line for lines in rows for line in lines[2:])]) for head, rows in tables)


def _properties(parcel: Parcel) -> bytes:
    known = {
        name: list(map(as_entry, values)) for name, values in parcel.properties.items() if name in PROPERTIES and values
    }
    shaped = {name: values if name in ("tags", "aliases") else values[0] for name, values in known.items()}
    return f"---\n{yaml.safe_dump(shaped, allow_unicode=True, sort_keys=False)}---\n".encode() * bool(known)

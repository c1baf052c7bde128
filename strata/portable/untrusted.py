"""An export can come from anyone. It chooses neither where it is written nor what runs."""

import posixpath
import re
import textwrap

from strata.markdown.dates import date_in_name
from strata.markdown.entries import read_note
from strata.markdown.exposure import private_tag_for
from strata.markdown.quoting import as_entry
from strata.memory.filing import topic_path
from strata.model.change import spliced
from strata.model.home import Home
from strata.portable.from_pam import IMPORTED
from strata.records.exported_entry import ExportedEntry
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_ABOVE = "Start.\n\n"
"""Stands above a text that is tried out, so that it is not read as properties."""
_BELOW = "\n\n# End\n\nEnd.\n"


def path_for(vault: Snapshot, exported: ExportedEntry) -> str:
    """The file gives a kind of place and a name, never a path."""
    paths, place = vault.layout.paths, exported.place
    name = " ".join(re.sub(r"[^\w .+&'()-]", " ", exported.name).split())[:100].strip(". ") or IMPORTED
    notes = {"feedback": paths.feedback, "inbox": paths.inbox, "context": paths.context_snapshot}
    folders = {"journal": paths.journal, "procedure": paths.procedures}
    if place in ("core", "status"):
        path = _project_note(vault, name, is_core=place == "core")
    elif place == "topic":
        path = vault.layout.topic_named(name)
    elif place in folders and (place != "journal" or date_in_name(name)):
        path = f"{folders[place]}/{name}.md"
    else:
        path = notes.get(place, topic_path(vault, IMPORTED))
    path = vault.layout.spelled(path)
    note = vault.note(path) if vault.exists(path) else None
    is_closed = note and (note.outline.generated or (note.is_private and not exported.private))
    return topic_path(vault, IMPORTED) if is_closed or vault.layout.role(path) is Role.MEMORY else path


def home_for(vault: Snapshot, exported: ExportedEntry) -> Home:
    """Restoring to L1 is the user's own act, so in the archive an entry from there keeps that home."""
    headings = tuple((min(max(level, 1), 6), as_entry(text)) for level, text in exported.headings)
    path = vault.layout.paths.memory if exported.place == "memory" else path_for(vault, exported)
    return Home(path, exported.kind, headings)


def safe_markdown(exported: ExportedEntry) -> str:
    """As it was written, unless that would run code or swallow what follows it."""
    text = textwrap.dedent(exported.markdown.encode(errors="replace").decode().replace("\0", "")).strip("\n")
    text = re.sub(r"`(?=\s*\$?=)", "`\u200b", text.replace("<%", "<\\%").replace("<!-- strata:", "<\\!-- strata:"))
    trial = read_note("", f"{_ABOVE}{text}{_BELOW}".encode())
    if not trial.entries or trial.entries[-1].text != "End." or trial.entries[-1].private:
        return f"- {as_entry(text)}\n"
    own_entries = trial.entries[1:-1]
    if exported.private and exported.place != "procedure" and own_entries and not own_entries[0].private:
        # It was private by its note's properties, which a note that is already here does not get.
        tagged = spliced(trial.data, [private_tag_for(trial, own_entries[0])]).decode()
        text = tagged.removeprefix(_ABOVE).removesuffix(_BELOW)
    return text + "\n"


def _project_note(vault: Snapshot, name: str, *, is_core: bool) -> str:
    project = next((project for project in vault.projects if project.name.casefold() == name.casefold()), None)
    if project and (known := project.core if is_core else project.status):
        return known
    folder = project.folder if project else f"{vault.layout.paths.projects}/{name}"
    return posixpath.join(folder, (vault.settings.core_names if is_core else vault.settings.status_names)[0])

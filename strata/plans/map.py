"""Gives each page that Strata makes its line in MEMORY.md: on autopilot, for a model's round, and in an index."""

from collections.abc import Mapping
from urllib.parse import quote

from msgspec.structs import replace

from strata.language.key_words import key_words
from strata.markdown import placing
from strata.markdown.extent import home_of
from strata.markdown.quoting import inert, plain, wikilink
from strata.memory.index_lines import topic_listed_by
from strata.memory.map import PAGES, is_on_the_map
from strata.memory.pointer import HEADING
from strata.memory.sources import source_of_entry, with_what_they_rest_on
from strata.memory.visibility import GENERATED_NOTE, View
from strata.model.change import Action, Change, Splice
from strata.model.note import Form, Note, name_of_note
from strata.model.wording import clipped
from strata.plans import arrivals, own_notes
from strata.plans.plan import Plan
from strata.plans.write_up import entry_written_by
from strata.records.history import history_of
from strata.records.ledgers import Event
from strata.records.receipts import SOURCES, Receipt
from strata.records.runs import CURATE, DAILY, FOLLOW_UP
from strata.vault.snapshot import Snapshot

_LISTED = "listed"
_LONGEST_HINT = 100
_MAKERS = (DAILY, FOLLOW_UP, CURATE, "accept", "tidy")
"""The commands that make pages unasked."""


def list_new_pages(plan: Plan, *, earlier_ones_too: bool = False) -> bool:
    """Lists each once, so a line that the owner has taken away stays away. Returns whether it listed any."""
    kind, memory = plan.vault.layout.kind, plan.vault.layout.paths.memory
    is_asked_for = plan.vault.settings.autopilot or plan.hints
    is_wanted = kind.is_an_index or (is_asked_for and kind.has_memory and plan.vault.exists(memory))
    if plan.undoes or not is_wanted:
        return False
    steps = len(plan.steps)
    for path in _unlisted_pages(plan, earlier_ones_too):
        if not is_on_the_map(plan.vault, path) and (line := _line_for(plan.vault, path, plan.hints)):
            with plan.reporting_refusals():
                plan.attempt(_listing(plan.vault, path, line), [Action(_LISTED, memory, path)])
    return len(plan.steps) > steps


def _listing(vault: Snapshot, path: str, line: str) -> list[Change]:
    memory = own_notes.note_or_new(vault, vault.layout.paths.memory)
    listed = [Event(vault.today, _LISTED, "page", {"note": page}) for page in _with_its_twin(vault, path)]
    line = line.removeprefix("- ") if memory.is_to_be_divided else line
    written = own_notes.add_to(vault, memory, *_among_the_other_lines(vault, memory, line))
    # Its few words may tell of an entry, and must then go when that is hidden.
    hint = key_words(line.partition(" — ")[2])
    told_of = [
        entry
        for page in _with_its_twin(vault, path)
        for entry in vault.note(page).entries
        if hint & key_words(entry.text)
    ]
    if told_of and (new := entry_written_by(vault, written)):
        sources = tuple(map(source_of_entry, with_what_they_rest_on(vault, told_of)))
        listed.append(Receipt(vault.today, new.id, new.path, sources).as_event())
    return [written, own_notes.enter(vault, SOURCES, *listed)]


def _unlisted_pages(plan: Plan, earlier_ones_too: bool) -> list[str]:
    vault, history = plan.vault, history_of(plan.vault)
    made = [path for path in sorted(plan.paths) if not plan.start.exists(path)]
    if earlier_ones_too:
        runs = (run for run in history.runs if run.command in _MAKERS and run.id not in history.undone)
        made += [edit.path for run in runs for edit in run.edits if edit.created]
    pages = [path for path in dict.fromkeys(made) if vault.exists(path) and vault.layout.role(path) in PAGES]
    listed = {event.fields.get("note") for event in SOURCES.events(vault) if event.what == _LISTED} if pages else set()
    return [path for path in pages if path not in listed and (path not in history.spared or path in plan.paths)]


def _with_its_twin(vault: Snapshot, path: str) -> list[str]:
    """A project's two notes share a line."""
    project = vault.project_at(path)
    is_one_of_the_two = project and path in (project.core, project.status)
    return [page for page in (project.core, project.status) if page] if project and is_one_of_the_two else [path]


def _among_the_other_lines(vault: Snapshot, index: Note, line: str) -> list[Splice]:
    if not vault.layout.kind.is_an_index:
        return arrivals.in_section_called(index, HEADING, line)
    lines = [entry for entry in index.entries if not entry.parent and topic_listed_by(vault, entry)]
    if not lines or lines[-1].kind is not Form.ITEM:
        return [placing.at_end(index, line)]
    return [next(placing.ways_home(index, replace(home_of(index, lines[-1]), follows=lines[-1].id), line))]


def _line_for(vault: Snapshot, path: str, hints: Mapping[str, str]) -> str:
    """Nothing, if the agent may read none of it. It repeats no fact, which could later be forgotten."""
    pages, view = _with_its_twin(vault, path), View(vault, GENERATED_NOTE)
    entries = [entry for page in pages for entry in vault.note(page).entries if view.shows(entry)]
    if not entries:
        return ""
    hint = next(filter(None, map(hints.get, pages)), "")
    project = vault.project_at(path) if len(pages) > 1 else None
    if project:
        core, status = _link(vault, pages[0], f"{project.name}/core"), _link(vault, pages[1], f"{project.name}/status")
        return f"- {core}, {status} — {inert(clipped(hint, _LONGEST_HINT)) or 'before you work on it'}"
    sections = ", ".join(dict.fromkeys(plain(entry.section) for entry in entries if entry.section))
    hint = hint or f"for {sections or name_of_note(path)}"
    return f"- {_link(vault, path, name_of_note(path))} — {inert(clipped(hint, _LONGEST_HINT))}"


def _link(vault: Snapshot, path: str, name: str) -> str:
    """In the form that its host writes, and with the whole path, by which an agent can open it."""
    if vault.layout.kind.is_an_index:
        return f"[{inert(name)}]({quote(path)})"
    return wikilink(path, label=path.removesuffix(".md"))

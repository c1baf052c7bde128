"""When a project's notes were last brought up to date, and whether the project is resting."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from strata.markdown.dates import dates_in, parse_date
from strata.markdown.secrets import readable
from strata.markdown.tags import without_bookkeeping
from strata.memory.lifetimes import lifetimes
from strata.model.note import Entry, Form, Note
from strata.records.following import followings
from strata.records.history import history_of
from strata.vault.snapshot import Project, Snapshot

_UPDATED_LINE = re.compile(
    r"(?:[^|].* [|·•] )??[\W_]{0,12}(?:"
    r"(?:last[ _-]?updated?|updated(?=\W+\d)|最后更新(?:时间|日期)?|最近更新|更新(?:时间|日期))[*_ ]*[:：]|"
    r"last updated (?:on:?(?=.{1,16}\d{4})|(?=\d{4}-))"
    r")[*_ ]*(.+)",
    re.IGNORECASE,
)


DONE = "done"
"""The `status` of a finished project."""


class Updated(NamedTuple):
    day: date
    line: int | None
    fault: str = ""
    """Why the date that the note gives was passed over."""


def last_updated(vault: Snapshot, path: str) -> Updated:
    """By the `updated` property, else a `Last updated:` line, else the last change that was not Strata's."""
    note = vault.note(path)
    stated = [(note.value("updated"), note.properties["updated"].line)] if note.value("updated") else []
    stated += _last_updated_line(note)
    fault, fault_line = "", None
    for text, line in stated:
        try:
            day = parse_date(text)
        except ValueError as error:
            cause = str(error)
        else:
            # A day's grace, for a date written in another time zone.
            if (day - vault.today).days <= 1:
                return Updated(min(day, vault.today), fault_line or line, fault)
            cause = "is in the future"
        if not fault:
            fault, fault_line = cause, line
    return Updated(min(last_user_edit(vault, path), vault.today), fault_line, fault)


def _last_updated_line(note: Note) -> list[tuple[str, int]]:
    """The one at the top. Lower down such a line may date only its section, so the newest of those counts."""
    stated = list(_stated_in_the_body(note))
    at_the_top = [(text, line) for entry, text, line in stated if all(heading.level == 1 for heading in entry.headings)]
    anywhere = [(text, line) for _, text, line in stated]
    newest_first = sorted(anywhere, key=lambda found: dates_in(found[0])[:1], reverse=True)
    return (at_the_top or newest_first)[:1]


def _stated_in_the_body(note: Note) -> Iterator[tuple[Entry, str, int]]:
    for entry in note.entries:
        if not entry.parent or entry.parent.kind is Form.SECTION:
            for line, text in enumerate(readable(note.shown[entry.start : entry.end]).split("\n"), entry.line):
                if (found := _UPDATED_LINE.match(text[:200])) and without_bookkeeping(found[1]) in entry.text:
                    yield entry, found[1], line


def last_user_edit(vault: Snapshot, path: str) -> date:
    """If the note is as a run left it, that run recorded when the user had last changed it."""
    if on_disk := vault.disk.outlines.get(path):
        for run in reversed(history_of(vault).runs):
            for edit in run.edits:
                if edit.path == path and edit.last_user_edit and edit.digest == on_disk.digest:
                    return edit.last_user_edit
    return vault.modified(path)


def resting_status(vault: Snapshot, project: Project) -> str:
    """`paused` or the like, if the project is not expected to move."""
    resting = {DONE, *(word.casefold() for word in vault.settings.resting_statuses)}
    statuses = (vault.note(path).value("status").strip().casefold() for path in (project.status, project.core) if path)
    return next((status for status in statuses if status in resting), "")


def day_last_confirmed(vault: Snapshot, entry: Entry) -> date:
    """When the owner last stood by a line of a status note. Where Strata sets `updated`, that says nothing of it."""
    updated, project = last_updated(vault, entry.path).day, vault.project_at(entry.path)
    if not project or not (said := followings(vault, project)):
        return updated
    lifetime = lifetimes(vault).of(entry)
    is_new = (lifetime.last_changed or vault.today) > said[0].day
    return min(updated, (lifetime.last_changed or vault.today) if is_new else said[-1].since)

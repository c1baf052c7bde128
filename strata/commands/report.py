"""`report`: a day's report, to be read in a terminal."""

import re
from datetime import date

from strata.markdown.dates import date_in_name
from strata.model.errors import StrataError
from strata.run.session import Session
from strata.vault.layout import Role


def report(session: Session, day: date | None = None) -> tuple[str, str]:
    """The path and the Markdown of that day's report, or of the latest."""
    vault = session.snapshot()
    folder = vault.layout.paths.reports + "/"
    paths = [path for path in vault.paths_of(Role.BYPRODUCT) if path.startswith(folder)]
    if day:
        paths = [path for path in paths if date_in_name(path.removeprefix(folder)) == day]
    for note in map(vault.note, reversed(paths)):
        if note.value("strata") == "report":
            return note.path, note.data[note.body_start :].decode().strip()
    if not day:
        raise StrataError("There is no report yet. `strata maintain` writes one.")
    rollup = f"{folder}{day.year}.md"
    if vault.exists(rollup) and f"- {day}:".encode() in vault.note(rollup).data:
        raise StrataError(f"The report of {day} was rolled up into a line of {rollup}.")
    raise StrataError(f"There is no report for {day}.")


def without_obsidian(markdown: str) -> str:
    """Links as their labels, and callouts as quotes with a bold first line."""
    text = re.sub(r"(?<!\\)\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]", r"\1", markdown)
    return re.sub(r"(?m)^((?:> )+)\[!\w+\]-? (.*)", r"\1**\2**\n\1", text)

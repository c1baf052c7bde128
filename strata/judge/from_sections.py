"""L4 to L3: a piece of work with a section of its own, whose heading is ticked off, is a milestone too."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import groupby

from strata.judge.gate import objection_to
from strata.judge.judgement import Judgement, place_of, suggest
from strata.language.signals import Signal
from strata.language.topics import heading_topic, is_finished_heading
from strata.markdown.quoting import plain
from strata.memory.filing import MILESTONES, note_for
from strata.memory.projects import project_of
from strata.model.note import Entry
from strata.vault.snapshot import Snapshot

_FEWEST_ENTRIES = 3
_RESULT = Signal("work_result")
_CHORE = Signal("chore_heading")


def from_sections(vault: Snapshot) -> Iterator[Judgement]:
    for day, note in vault.recent_journals(vault.settings.recurrence_days):
        for headings, entries in groupby(note.entries, lambda entry: entry.headings):
            if headings and is_finished_heading(headings[-1].text):
                yield from _milestone(vault, day, headings[-1].text, list(entries))


def _milestone(vault: Snapshot, day: date, heading: str, entries: list[Entry]) -> Iterator[Judgement]:
    # Without a leading time or number, and without the tick.
    name = plain(re.sub(r"^[\W\d]*(?<!\*)|\s*✅.*", "", heading))
    if len(entries) < _FEWEST_ENTRIES or _CHORE.search(name) or heading_topic(name):
        return
    result = next((entry for entry in entries if _RESULT.match(plain(entry.text))), None)
    if result and not objection_to(vault, result):
        project = project_of(vault, result)
        yield suggest(
            f"**{name}**: {result.text}",
            move=("L4", "L3"),
            reason=f"A milestone, completed on {day}.",
            evidence=[place_of(result)],
            destination=note_for(vault, result, project),
            worth=2.5 if project else 1.5,
            sections=MILESTONES,
        )

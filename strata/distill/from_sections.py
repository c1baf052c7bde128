"""L4 to L3: a piece of work with a section of its own, whose heading is ticked off, is a milestone too."""

import re
from collections.abc import Iterator
from itertools import groupby

from strata.distill.gate import objection_to
from strata.distill.verdict import Verdict, yes
from strata.language.cues import Cue, heading_topic, is_finished_heading
from strata.markdown.quoting import plain
from strata.memory.filing import MILESTONES, note_for
from strata.memory.projects import project_of
from strata.model.suggestion import Place
from strata.vault.snapshot import Snapshot

_FEWEST_LINES = 3
_RESULT = Cue(
    r"(?:fix|solution|outcome|result|completed)\W*:|(?:fixed|created|added|removed|built|replaced|moved|implemented)\b",
    r"(?:结果|成果|解决方案|调整内容)[:：]|修复|实现|新增|完成",
)
_CHORE = Cue(r"\b(?:maintenance|restart|status|checks?|results?|summary|cycle \d+|step \d+)\b|例行|总结|结果")


def from_sections(vault: Snapshot) -> Iterator[Verdict]:
    for day, note in vault.recent_journals(vault.settings.recurrence_days):
        for headings, same in groupby(note.entries, lambda entry: entry.headings):
            if not headings or not is_finished_heading(heading := headings[-1].text):
                continue
            lines = list(same)
            name = plain(re.sub(r"^[\W\d]*(?<!\*)|\s*✅.*", "", heading))
            if len(lines) < _FEWEST_LINES or _CHORE.search(name) or heading_topic(name):
                continue
            told = next((line for line in lines if _RESULT.match(plain(line.text))), None)
            if not told or objection_to(vault, told):
                continue
            project = project_of(vault, told)
            text, place = f"**{name}**: {told.text}", Place(note.path, told.line)
            reason = f"A milestone, completed on {day}."
            yield yes(text, "L4>L3", reason, [place], note_for(vault, told, project), MILESTONES, 1.5 + bool(project))

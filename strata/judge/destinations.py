"""Where a person would put what a journal tells."""

from typing import NamedTuple

from msgspec.structs import replace

from strata.judge.kinds import Keeper, is_general
from strata.judge.passages import Passage
from strata.judge.subjects import subject_of, topic_name
from strata.memory.filing import DECISIONS, LESSONS, MILESTONES, NOTES, PREFERENCES, note_for
from strata.vault.snapshot import Project, Snapshot

_SECTIONS = {
    Keeper.RULE: PREFERENCES,
    Keeper.LESSON: LESSONS,
    Keeper.DECISION: DECISIONS,
    Keeper.MILESTONE: MILESTONES,
    Keeper.FACT: NOTES,
}
_NOTE_OF_A_KIND = {
    Keeper.RULE: "Preferences",
    Keeper.LESSON: "Lessons",
    Keeper.DECISION: "Decisions",
    Keeper.MILESTONE: "Milestones",
    Keeper.FACT: "Facts",
}
"""For a passage that names no subject."""
_LONGEST_IN_MEMORY = 300
"""What is longer tells a story, which every session would pay for."""


class Destination(NamedTuple):
    stratum: str
    path: str
    sections: tuple[str, ...]


def destinations(vault: Snapshot, passage: Passage, kind: Keeper, project: Project | None) -> list[Destination]:
    """The best first. The last is in L3, for when there is no room above or nobody is looking."""
    sections = _SECTIONS[kind]
    with_subject = replace(passage.entry, text=f"{subject_of(passage)}: {passage.text}")
    path = note_for(vault, with_subject, project, name=topic_name(passage) or _NOTE_OF_A_KIND[kind])
    lowest = Destination("L3", path, sections)
    if project:
        is_for_the_core = project.core and kind in (Keeper.RULE, Keeper.LESSON, Keeper.DECISION)
        return [Destination("L2", project.core, sections), lowest] if project.core and is_for_the_core else [lowest]
    is_for_every_session = kind is Keeper.RULE or (kind is Keeper.LESSON and is_general(passage))
    if vault.layout.kind.has_memory and is_for_every_session and len(passage.text) <= _LONGEST_IN_MEMORY:
        return [Destination("L1", vault.layout.paths.memory, sections), lowest]
    return [lowest]

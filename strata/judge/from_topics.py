"""From a topic note upwards: what is looked up day after day."""

from collections.abc import Iterator

from strata.judge.gate import objection_to
from strata.judge.judgement import Judgement, place_of, refuse, suggest
from strata.memory.filing import FACTS
from strata.memory.lifetimes import lifetimes
from strata.memory.projects import project_of
from strata.model.note import Entry
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_FEWEST_DAYS = 4


def from_topics(vault: Snapshot) -> Iterator[Judgement]:
    if lifetimes(vault).any_uses:
        for entry in vault.entries(Role.TOPIC):
            if days := len(lifetimes(vault).recorded_uses(entry)):
                yield _judge(vault, entry, days)


def _judge(vault: Snapshot, entry: Entry, days: int) -> Judgement:
    if days < _FEWEST_DAYS:
        return refuse(entry, f"it was recalled on {days} of the {_FEWEST_DAYS} days that would make it rise")
    if objection := objection_to(vault, entry):
        return refuse(entry, objection)
    project = project_of(vault, entry)
    core = project.core if project else None
    if not core and not vault.layout.kind.has_memory:
        return refuse(entry, "the vault has no MEMORY.md")
    return suggest(
        ": ".join(outer.text.rstrip(":：") for outer in reversed(list(entry.lineage())[:2]))[:600]
        if entry.parent_item
        else entry.text,
        move=("L3", "L2" if core else "L1"),
        reason=f"Recalled on {days} recent days.",
        evidence=[place_of(entry)],
        destination=core or vault.layout.paths.memory,
        worth=3.5 + 0.1 * min(days, 10),
        sections=FACTS,
        entry=entry,
    )

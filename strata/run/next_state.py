"""What a `maintain` leaves for the next one to compare with."""

from datetime import date

from msgspec.structs import replace

from strata.links.renames import link_targets
from strata.memory.anchors import anchors, missing_anchors
from strata.memory.breaks import days_of_use
from strata.memory.lifetimes import lifetimes
from strata.memory.old_tags import old_tags
from strata.memory.private_copies import notes_with_marks
from strata.memory.uses import last_use, recalls
from strata.model.results import Inspection
from strata.records.history import history_of
from strata.records.lifetimes import Lifetime
from strata.records.state import State
from strata.vault.layout import LIVE, STRATA, STRATUM_NAMES
from strata.vault.snapshot import Snapshot

_FEWEST_DAYS_OF_USES = 30
_MOST_DAYS_OF_USE = 400


def state_of(vault: Snapshot, inspection: Inspection) -> State:
    living = [replace(lifetimes(vault).of(entry), last_used=last_use(vault, entry)) for entry in vault.entries(*LIVE)]
    days = max(vault.settings.auto_archive_days, _FEWEST_DAYS_OF_USES)
    known = history_of(vault).state.standing_since
    found = {finding.key: known.get(finding.key, vault.today) for finding in inspection.findings}
    return State(
        lifetimes=tuple(_with_recent_uses(kept, vault.today, days) for kept in (*living, *lifetimes(vault).gone())),
        anchors=(*anchors(vault), *missing_anchors(vault)),
        findings=tuple(found),
        found_on=tuple(found.values()),
        spared=tuple(sorted(history_of(vault).spared)),
        link_targets=link_targets(vault, history_of(vault).state.link_targets),
        proposals=tuple(
            one
            for one in history_of(vault).state.proposals
            if (vault.today - one.day).days <= vault.settings.recent_days
        ),
        recalls=tuple(recalls(vault).values()),
        days_of_use=tuple(days_of_use(vault)[-_MOST_DAYS_OF_USE:]),
        private_notes=notes_with_marks(vault),
        old_tags=_old_tags_left(vault),
    )


def counts_of(vault: Snapshot, to_look_at: int) -> dict[str, int]:
    """One point on each of the index's charts."""
    counts = {STRATUM_NAMES[role]: sum(len(note.entries) for note in vault.notes(role)) for role in STRATA}
    counts["findings"] = to_look_at
    return counts


def _old_tags_left(vault: Snapshot) -> tuple[str, ...]:
    """Of those that the run found. One that it gave a passing state itself stands in the same place."""
    found = old_tags(Snapshot(vault.disk, vault.today)).ids
    return tuple(name for name in old_tags(vault).ids if name in found) if found else ()


def _with_recent_uses(lifetime: Lifetime, today: date, days: int) -> Lifetime:
    return replace(lifetime, uses=tuple(day for day in lifetime.uses if (today - day).days <= days))

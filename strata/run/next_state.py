"""What a `maintain` leaves for the next one to compare with."""

from datetime import date

from msgspec.structs import replace

from strata.links.renames import link_targets
from strata.memory.anchors import anchors, missing_anchors
from strata.memory.lifetimes import lifetimes
from strata.memory.recalls import recalls
from strata.memory.uses import last_use
from strata.model.results import Inspection
from strata.records.curation import recent_without_action
from strata.records.history import history_of
from strata.records.lifetimes import Lifetime
from strata.records.state import State
from strata.vault.layout import LIVE, STRATA, STRATUM_NAMES
from strata.vault.snapshot import Snapshot

_FEWEST_DAYS_OF_USES = 30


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
        proposals=tuple(one for one in history_of(vault).state.proposals if one in recent_without_action(vault)),
        recalls=tuple(recalls(vault).values()),
    )


def counts_of(vault: Snapshot, inspection: Inspection) -> dict[str, int]:
    """One point on each of the index's charts."""
    counts = {STRATUM_NAMES[role]: sum(len(note.entries) for note in vault.notes(role)) for role in STRATA}
    counts["findings"] = sum(finding.needs_attention for finding in inspection.findings)
    return counts


def _with_recent_uses(lifetime: Lifetime, today: date, days: int) -> Lifetime:
    return replace(lifetime, uses=tuple(day for day in lifetime.uses if (today - day).days <= days))

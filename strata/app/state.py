"""What a `maintain` leaves for the next one to compare with."""

from strata.memory.anchors import anchors, missing_anchors
from strata.model.history import Proposal, State
from strata.model.results import Inspection
from strata.vault.layout import STRATA, STRATUM_NAMES, Role
from strata.vault.renames import link_targets
from strata.vault.snapshot import Snapshot


def state_of(vault: Snapshot, inspection: Inspection, proposals: tuple[Proposal, ...]) -> State:
    history, today = vault.history, vault.today
    remembered_days = max(vault.settings.auto_archive_days, 30)
    recent = {
        name: [day for day in sorted(days) if (today - day).days <= remembered_days]
        for name, days in history.uses.items()
    }
    return State(
        anchors=(*anchors(vault), *missing_anchors(vault)),
        entries=tuple(entry.id for entry in vault.entries(*STRATA, Role.TOPIC)),
        findings=tuple(dict.fromkeys(finding.key for finding in inspection.findings)),
        first_seen={
            entry.id: min(today, history.state.first_seen.get(entry.id, today)) for entry in vault.entries(Role.STATUS)
        },
        uses={name: tuple(days) for name, days in recent.items() if days},
        link_targets=link_targets(vault),
        proposals=proposals,
    )


def counts_of(vault: Snapshot, inspection: Inspection) -> dict[str, int]:
    """One point on each of the index's charts."""
    counts = {STRATUM_NAMES[role]: sum(1 for _ in vault.entries(role)) for role in STRATA}
    counts["findings"] = sum(finding.needs_attention for finding in inspection.findings)
    return counts

"""The list of checks, and the health that they add up to."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from strata.checks import (
    anchors,
    backlinks,
    budget,
    coverage,
    decay,
    freshness,
    index_lines,
    know_how,
    links,
    missing_notes,
    notes,
    repeats,
    trust,
)
from strata.links.resolver import links_of
from strata.memory.ageing import ages
from strata.model.errors import StrataError
from strata.model.finding import Code, Finding, Severity
from strata.records.history import history_of
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

Check = Callable[[Snapshot], Iterable[Finding]]


class Area(NamedTuple):
    """One line of the vault's health."""

    applies: Callable[[Snapshot], object]
    """If it finds nothing to check, the area is `skipped` and not `ok`."""
    checks: list[Check]


AREAS = {
    "journal_coverage": Area(coverage.expected_days, [coverage.missing_journals, coverage.undated_journals]),
    "dev_status": Area(lambda vault: vault.projects, [missing_notes.missing_statuses, freshness.stale_statuses]),
    "core_archive": Area(lambda vault: vault.projects, [missing_notes.missing_cores, freshness.stale_cores]),
    "memory_decay": Area(ages, [decay.unused_entries, decay.invalid_dates]),
    "anchor_integrity": Area(
        lambda vault: vault.layout.kind.has_memory or history_of(vault).state.anchors,
        [missing_notes.missing_memory, anchors.no_anchors, anchors.vanished_anchors],
    ),
    "bidirectional_links": Area(
        lambda vault: any(project.core and project.status for project in vault.projects), [backlinks.missing_backlinks]
    ),
    "link_integrity": Area(links_of, [links.broken_links]),
    "memory_budget": Area(lambda vault: vault.paths_of(Role.MEMORY), [budget.over_budget, index_lines.unlisted]),
}
# These count towards no area.
OTHER_CHECKS: list[Check] = [
    trust.untrusted_notes,
    trust.notes_at_risk,
    notes.damaged_notes,
    notes.damaged_records,
    notes.conflict_copies,
    notes.damaged_history,
    links.unlinked_pages,
    repeats.duplicates,
    repeats.conflicts,
    know_how.work_without_a_how,
    know_how.how_tos_without_a_procedure,
    know_how.repeated_failures,
]

_SEVERITY_ORDER = {severity: rank for rank, severity in enumerate(Severity)}
_CODE_ORDER = {code: rank for rank, code in enumerate(Code)}


def run_checks(vault: Snapshot, wanted: Callable[[Finding], bool]) -> tuple[dict[str, str], list[Finding]]:
    def findings_of(checks: list[Check]) -> list[Finding]:
        every = (finding for check in checks for finding in _guarded(check, vault))
        return [finding for finding in every if wanted(finding) and not vault.is_ignored(finding.path)]

    health, findings = {}, findings_of(OTHER_CHECKS)
    for name, area in AREAS.items():
        found = findings_of(area.checks)
        findings += found
        if any(finding.needs_attention for finding in found):
            health[name] = "warn"
        else:
            health[name] = "ok" if area.applies(vault) else "skipped"
    return health, most_urgent_first(findings)


def most_urgent_first(findings: Iterable[Finding]) -> list[Finding]:
    def urgency(finding: Finding) -> tuple[int, int, str, int]:
        return _SEVERITY_ORDER[finding.severity], _CODE_ORDER[finding.code], finding.path, finding.line or 0

    return sorted(findings, key=urgency)


def _guarded(check: Check, vault: Snapshot) -> list[Finding]:
    """A check that crashes is one more finding, and the others still run."""
    try:
        return list(check(vault))
    except StrataError:
        raise
    except Exception as error:
        message = (
            f"The check {check.__name__} failed with {type(error).__name__}. This is a fault in Strata; "
            f"please report it."
        )
        return [Finding(Code.CHECK_FAILED, "", message, subject=check.__name__, severity=Severity.ERROR)]

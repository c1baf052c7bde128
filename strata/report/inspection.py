"""A vault's findings and best suggestions, which every report starts from."""

from collections.abc import Iterable
from itertools import islice

from strata.checks.gaps import gaps
from strata.checks.health import most_urgent_first, run_checks
from strata.model.finding import Finding
from strata.model.results import Inspection
from strata.suggest.archiving import todays_outdated
from strata.suggest.shortlist import suggestions
from strata.vault.snapshot import Snapshot


def inspect(vault: Snapshot, also: Iterable[Finding] = (), project: str | None = None) -> Inspection:
    """With a project, what lies in other projects is left out."""
    chosen = vault.project(project) if project else None

    def wanted(*paths: str) -> bool:
        return not chosen or all(vault.project_at(path) in (None, chosen) for path in paths)

    health, findings = run_checks(vault, lambda finding: wanted(finding.path))
    findings = most_urgent_first([*findings, *also])
    best = (one for one in suggestions(vault) if wanted(one.destination, one.evidence[0].path))
    ok = not any(finding.needs_attention for finding in findings)
    stale = (one.suggestion for one in todays_outdated(vault) if wanted(one.part.note.path))
    most = vault.settings.max_suggestions
    return Inspection(
        vault.today,
        ok,
        health,
        tuple(findings),
        tuple(islice(best, most)),
        outdated=tuple(islice(stale, most)),
        gaps=tuple(gaps(vault)),
    )

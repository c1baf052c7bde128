"""`check`: every check, and no write."""

from collections.abc import Iterable

from strata.app.session import Session, plain_errors
from strata.checks.run import most_urgent_first, run_checks
from strata.distill.suggest import suggestions
from strata.model.finding import Finding
from strata.model.history import Proposal
from strata.model.results import Inspection
from strata.vault.snapshot import Snapshot


def check(session: Session, project: str | None = None) -> Inspection:
    with plain_errors():
        return inspect(session.snapshot(), project=project)


def inspect(
    vault: Snapshot,
    also: Iterable[Finding] = (),
    project: str | None = None,
    proposals: Iterable[Proposal] | None = None,
) -> Inspection:
    """With a project, what lies in other projects is left out."""
    chosen = vault.project(project) if project else None

    def wanted(*paths: str) -> bool:
        return not chosen or all(vault.project_at(path) in (None, chosen) for path in paths)

    health, findings = run_checks(vault, lambda finding: wanted(finding.path))
    findings = most_urgent_first([*findings, *also])
    best = [each for each in suggestions(vault, proposals) if wanted(each.destination, each.evidence[0].path)]
    ok = not any(finding.needs_attention for finding in findings)
    return Inspection(vault.today, ok, health, tuple(findings), tuple(best[: vault.settings.max_suggestions]))

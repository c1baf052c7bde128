"""The index note: a dashboard, and the way into every project, topic and procedure. It stays short."""

import posixpath
from collections.abc import Iterator

from strata.markdown.generated import generated_note
from strata.markdown.quoting import inert, wikilink
from strata.memory.budget import budget_of
from strata.memory.freshness import last_updated, resting_status
from strata.memory.lookup import name_of
from strata.memory.review_note import review_path
from strata.memory.uses import uses
from strata.model.history import Run
from strata.model.results import Inspection
from strata.model.wording import counted
from strata.report.charts import DAYS, charts
from strata.report.daily import expiring
from strata.report.pieces import callout, capped, health_line, place
from strata.vault.layout import STRATA, Role
from strata.vault.snapshot import Project, Snapshot

_MOST = 25


def index_note(vault: Snapshot, inspection: Inspection, runs: list[Run]) -> str:
    sections = {
        "Projects": _projects(vault),
        "Expiring soon": capped(expiring(vault), 5),
        f"Most used in {DAYS} days": _most_used(vault),
        "Notes": list(_notes(vault)),
        f"The last {DAYS} days": ["\n\n".join(charts(vault, runs))],
    }
    parts = ["# Index", _now(vault, inspection)]
    parts += [f"## {title}\n\n" + "\n".join(lines) for title, lines in sections.items() if any(lines)]
    return generated_note("index", "\n\n".join(parts), date=vault.today)


def _now(vault: Snapshot, inspection: Inspection) -> str:
    attention = sum(finding.needs_attention for finding in inspection.findings)
    report = vault.own_path(f"{vault.layout.paths.reports}/{vault.today}.md")
    lines = [health_line(inspection.health), ""]
    lines += [f"- {wikilink(report, label=f'The report of {vault.today}')}"] * vault.exists(report)
    for note in vault.notes(Role.MEMORY):
        budget = budget_of(vault, note)
        filled = min(10, round(10 * budget.share))
        lines.append(
            f"- {wikilink(note.path)} {'█' * filled}{'░' * (10 - filled)} {budget.share:.0%} of its budget: {budget}"
        )
    if inspection.suggestions:
        lines.append(
            f"- {wikilink(review_path(vault), label=counted(len(inspection.suggestions), 'suggestion'))} to review"
        )
    return callout(
        "warning" if attention else "success",
        f"{counted(attention, 'thing')} to look at" if attention else "All is well",
        lines,
    )


def _projects(vault: Snapshot) -> list[str]:
    ranked = sorted(vault.projects, key=lambda project: bool(resting_status(vault, project)))
    rows = [
        f"| {inert(project.name)} | {_layer(vault, project, Role.STATUS)} | {_layer(vault, project, Role.CORE)} |"
        for project in ranked[:_MOST]
    ]
    more = ["", f"And {len(ranked) - _MOST} more."] * (len(ranked) > _MOST)
    return ["| Project | Status (L3) | Core (L2) |", "| --- | --- | --- |", *rows, *more] if rows else []


def _layer(vault: Snapshot, project: Project, role: Role) -> str:
    settings = vault.settings
    path, fresh_days = (
        (project.status, settings.status_fresh_days)
        if role is Role.STATUS
        else (project.core, settings.core_fresh_days)
    )
    if not path:
        return "⚠️ missing"
    age, resting = (vault.today - last_updated(vault, path).day).days, resting_status(vault, project)
    sign = f"💤 {inert(resting)}," if resting else "⚠️" if age > fresh_days else "✅"
    return f"{sign} {wikilink(path, label=counted(age, 'day') + ' ago' if age else 'today', in_table=True)}"


def _most_used(vault: Snapshot) -> list[str]:
    recent = uses(vault)
    entries = [(len(recent.days(entry)), entry) for entry in vault.entries(*STRATA) if not entry.private]
    lines = [
        (days, f"{inert(name_of(entry))}, in {place(vault, entry.path, entry.line)}")
        for days, entry in entries
        if days > 1
    ]
    for note in vault.notes(Role.PROCEDURE):
        if days := recent.days_linked(note.path).union(
            *(vault.history.uses.get(entry.id, ()) for entry in note.entries)
        ):
            lines.append((len(days), f"The procedure {wikilink(note.path)}"))
    return [f"- {text}: {counted(days, 'day')}" for days, text in sorted(lines, key=lambda line: -line[0])[:6]]


def _notes(vault: Snapshot) -> Iterator[str]:
    paths = vault.layout.paths
    journals = [
        path for day, paths_of_day in reversed(vault.journals.items()) if day <= vault.today for path in paths_of_day
    ]
    views = [
        path
        for path in vault.disk.listing.attachments
        if path.endswith(".base") and posixpath.dirname(path) == posixpath.dirname(paths.index)
    ]
    for title, notes, most in (
        ("Recent journals", journals[:7], 7),
        ("Topics", _latest_first(vault, Role.TOPIC), _MOST),
        ("Procedures", _latest_first(vault, Role.PROCEDURE), _MOST),
        (
            "Also",
            [
                *filter(vault.exists, (paths.inbox, paths.context_snapshot, paths.feedback, vault.own_path(paths.log))),
                *sorted(views),
            ],
            _MOST,
        ),
    ):
        if notes:
            yield f"- **{title}:** {' · '.join(map(wikilink, notes[:most]))}" + f" · and {len(notes) - most:,} more" * (
                len(notes) > most
            )


def _latest_first(vault: Snapshot, role: Role) -> list[str]:
    return sorted(vault.paths_of(role), key=vault.modified, reverse=True)

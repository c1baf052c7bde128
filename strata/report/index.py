"""The index note: a dashboard with its Mermaid charts, and the way into every project, topic and procedure."""

import json
import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import filterfalse

from strata.markdown.quoting import excerpt, inert, wikilink
from strata.memory.breaks import days_aged
from strata.memory.budget import budget_of
from strata.memory.freshness import last_updated, resting_status
from strata.memory.lifetimes import lifetimes
from strata.memory.uses import uses
from strata.memory.visibility import GENERATED_NOTE, View, name_of
from strata.model.results import Inspection
from strata.model.wording import counted
from strata.records.generated_notes import generated_note
from strata.records.ledgers import VERDICTS
from strata.records.runs import Run
from strata.records.settings_file import settings_source
from strata.report.expiring import expiring
from strata.report.findings import to_look_at, without_the_excused
from strata.report.markup import callout, capped, health_line, place, sentence
from strata.report.names import NOT_ALL_FOUND
from strata.report.review import link_to_the_review
from strata.report.work import LABELS
from strata.vault.layout import STRATA, Role
from strata.vault.snapshot import Project, Snapshot
from strata.work.status import Stage, open_stage_of

_MOST = 25
_BAR_WIDTH = 10

DAYS = 30
_RED, _ORANGE, _BLUE, _GREEN = "#d9534f", "#e8962e", "#3b82c4", "#4a9d5b"
_STRATA = {"L1": ("🟥", _RED), "L2": ("🟧", _ORANGE), "L3": ("🟦", _BLUE)}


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
    return generated_note("index", "\n\n".join(parts), date=vault.today, settings=settings_source(vault.root))


def _now(vault: Snapshot, inspection: Inspection) -> str:
    attention = len(to_look_at(vault, inspection))
    report = vault.own_path(f"{vault.layout.paths.reports}/{vault.today}.md", "report")
    lines = [health_line(without_the_excused(vault, inspection)), ""]
    if vault.exists(report):
        lines.append(f"- {wikilink(report, label=f'The report of {vault.today}')}")
    for note in vault.notes(Role.MEMORY):
        budget = budget_of(vault, note)
        filled = min(_BAR_WIDTH, round(_BAR_WIDTH * budget.fullness))
        bar = ("█" * filled).ljust(_BAR_WIDTH, "░")
        lines.append(f"- {wikilink(note.path)} {bar} {budget.fullness:.0%} of its budget: {budget}")
    if link := link_to_the_review(vault, inspection):
        lines.append(f"- {link} to review")
    if attention:
        return callout("warning", f"{counted(attention, 'thing')} to look at", lines)
    if inspection.gaps:
        return callout("note", NOT_ALL_FOUND, [*lines, *(f"- {sentence(gap)}" for gap in inspection.gaps)])
    return callout("success", "All is well", lines)


def _projects(vault: Snapshot) -> list[str]:
    settings = vault.settings
    ranked = sorted(vault.projects, key=lambda project: bool(resting_status(vault, project)))
    rows = [
        f"| {inert(project.name)} | {_in_brief(vault, project)} | "
        f"{_freshness(vault, project, project.status, settings.status_fresh_days)} | "
        f"{_freshness(vault, project, project.core, settings.core_fresh_days)} |"
        for project in ranked[:_MOST]
    ]
    if len(ranked) > _MOST:
        rows += ["", f"And {len(ranked) - _MOST} more."]
    return (
        ["| Project | Where it stands | Status (L3) | Core (L2) |", "| --- | --- | --- | --- |", *rows] if rows else []
    )


def _in_brief(vault: Snapshot, project: Project) -> str:
    """The last line of each section of open work in its status note."""
    view = View(vault, GENERATED_NOTE)
    entries = vault.note(project.status).entries if project.status and not resting_status(vault, project) else ()
    last = {stage: entry for entry in entries if (stage := open_stage_of(entry)) and view.shows(entry)}
    return "<br>".join(
        f"**{LABELS[stage]}** {inert(excerpt(last[stage].text, 70))}" for stage in Stage if stage in last
    )


def _freshness(vault: Snapshot, project: Project, path: str | None, fresh_days: int) -> str:
    if not path:
        return "⚠️ missing"
    age = (vault.today - last_updated(vault, path).day).days
    link = wikilink(path, label=f"{counted(age, 'day')} ago" if age else "today", in_table=True)
    if resting := resting_status(vault, project):
        return f"💤 {inert(resting)}, {link}"
    return f"⚠️ {link}" if days_aged(vault, vault.today - timedelta(age)) > fresh_days else f"✅ {link}"


def _most_used(vault: Snapshot) -> list[str]:
    recent = uses(vault)
    entries = [(len(recent.days(entry)), entry) for entry in View(vault, GENERATED_NOTE).entries(*STRATA)]
    lines = [
        (days, f"{inert(name_of(entry))}, in {place(vault, entry.path, entry.line)}")
        for days, entry in entries
        if days > 1
    ]
    for note in vault.notes(Role.PROCEDURE):
        if days := recent.days_linked(note.path).union(*map(lifetimes(vault).recorded_uses, note.entries)):
            lines.append((len(days), f"The procedure {wikilink(note.path)}"))
    return [f"- {text}: {counted(days, 'day')}" for days, text in sorted(lines, key=lambda line: -line[0])[:6]]


def _notes(vault: Snapshot) -> Iterator[str]:
    paths = vault.layout.paths
    journals = [path for day, of_day in reversed(vault.journals.items()) if day <= vault.today for path in of_day]
    others = filter(
        vault.exists, (paths.inbox, paths.context_snapshot, paths.feedback, vault.own_path(paths.log, "log"))
    )
    bases = (path for path in sorted(vault.disk.listing.attachments) if path.endswith(".base"))
    groups = {
        "Recent journals": journals[:7],
        "Topics": _latest_first(vault, Role.TOPIC),
        "Procedures": _latest_first(vault, Role.PROCEDURE),
        "Also": [*others, *(path for path in bases if posixpath.dirname(path) == posixpath.dirname(paths.index))],
    }
    for title, notes in groups.items():
        links = list(map(wikilink, notes[:_MOST]))
        if len(notes) > _MOST:
            links.append(f"and {len(notes) - _MOST:,} more")
        if links:
            yield f"- **{title}:** {' · '.join(links)}"


def _latest_first(vault: Snapshot, role: Role) -> list[str]:
    """A note's name may tell what it holds, so one with only private entries is left out."""
    view = View(vault, GENERATED_NOTE)

    def is_private(path: str) -> bool:
        entries = vault.note(path).entries if vault.outlines[path].may_be_private else ()
        return bool(entries) and not any(map(view.shows, entries))

    return sorted(filterfalse(is_private, vault.paths_of(role)), key=vault.modified, reverse=True)


def charts(vault: Snapshot, runs: Sequence[Run]) -> Iterator[str]:
    """A chart that would show nothing is left out."""
    counts = {run.day: run.counts for run in runs if run.counts and 0 <= (vault.today - run.day).days < DAYS}
    if len(counts) < 2:
        return
    days = [min(counts) + timedelta(number) for number in range((vault.today - min(counts)).days + 1)]
    # A day without a run is drawn as the day before it.
    known = [counts[max(run_day for run_day in counts if run_day <= day)] for day in days]
    used = Counter(day for entry in vault.entries(*STRATA) for day in uses(vault).days(entry))
    promoted = Counter(str(event.day) for event in VERDICTS.events(vault) if event.what == "accepted" and event.text)
    legend = " · ".join(f"{square} {name} ({known[-1].get(name, 0):,})" for name, (square, _) in _STRATA.items())
    strata = {colour: [day.get(name, 0) for day in known] for name, (_, colour) in _STRATA.items()}
    yield _chart(f"**Entries a stratum:** {legend}", days, strata)
    for title, colour, values in (
        ("Things to look at", _ORANGE, [day.get("findings", 0) for day in known]),
        ("Entries used", _BLUE, [used[day] for day in days]),
        ("Suggestions applied", _GREEN, [promoted[str(day)] for day in days]),
    ):
        if any(values):
            yield _chart(f"**{title}:** {min(values):,} to {max(values):,} a day", days, {colour: values})


def _chart(title: str, days: list[date], series: dict[str, list[int]]) -> str:
    """A small chart has its range in its title: on a short axis, Mermaid crowds the labels and shows fractions."""
    is_large = len(series) > 1
    top = max(max(values) for values in series.values())
    size = {"width": 760, "height": 280 if is_large else 110, "yAxis": {"showLabel": is_large, "showTick": is_large}}
    config = {"xyChart": size, "themeVariables": {"xyChart": {"plotColorPalette": ", ".join(series)}}}
    # Mermaid takes equal labels for one column, and trims spaces, so a day that comes twice gets a dot.
    labels: list[str] = []
    for day in days:
        labels.append(f"{day.day}." if str(day.day) in labels else str(day.day))
    period = f'"{days[0].day} {days[0]:%b} to {days[-1].day} {days[-1]:%b}" ' if is_large else ""
    lines = [
        f"%%{{init: {json.dumps(config)}}}%%",
        "xychart-beta",
        f"    x-axis {period}{json.dumps(labels)}",
        f"    y-axis 0 --> {max(top + 1, 10) if is_large else top}",
        *(f"    line {values}" for values in series.values()),
    ]
    return f"{title}\n\n```mermaid\n" + "\n".join(lines) + "\n```"

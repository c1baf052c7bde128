"""What the review note offers as one tick, beside the suggestions: a tidy, and a pause for a quiet project."""

import posixpath
from collections.abc import Iterator
from datetime import date, timedelta

from strata.markdown.comments import without_dreams
from strata.markdown.secrets import readable
from strata.memory.budget import budget_of
from strata.memory.freshness import last_updated, resting_status
from strata.memory.projects import projects_named
from strata.model.suggestion import Place, Suggestion, suggestion_id
from strata.records.ledgers import VERDICTS
from strata.vault.layout import Role
from strata.vault.snapshot import Project, Snapshot, remembered

TIDY = "tidy"
PAUSE = "pause"

_QUIET_DAYS = 21


def offers(vault: Snapshot) -> list[Suggestion]:
    """An id is of one day, so that a tick is acted on once. A rejection holds for `undo_hold_days`."""
    every = [*_tidy(vault), *(_pause(vault, project, day) for project, day in quiet_projects(vault).items())]
    events = VERDICTS.events(vault) if every else []
    since = str(vault.today - timedelta(vault.settings.undo_hold_days))
    recent = (event for event in events if str(event.day) >= since)
    declined = {(event.fields.get("kind"), event.fields.get("note")) for event in recent if event.what == "rejected"}
    settled = {event.id for event in events}
    return [offer for offer in every if (offer.kind, offer.destination) not in declined and offer.id not in settled]


@remembered
def quiet_projects(vault: Snapshot) -> dict[Project, date]:
    """With the day of its status note's last update. No journal has named it for weeks either."""
    active = (project for project in vault.projects if project.status and not resting_status(vault, project))
    updated = {project: last_updated(vault, project.status or "").day for project in active}
    stale = {
        project: day
        for project, day in updated.items()
        if (vault.today - day).days > max(_QUIET_DAYS, vault.settings.status_fresh_days)
    }
    journals = vault.recent_journals(_QUIET_DAYS) if stale else []
    named = {
        project
        for _, note in journals
        for project in projects_named(vault, f"{note.path} {readable(without_dreams(note.shown))}")
    }
    return {project: day for project, day in stale.items() if project not in named}


def _tidy(vault: Snapshot) -> Iterator[Suggestion]:
    for note in vault.notes(Role.MEMORY):
        if (budget := budget_of(vault, note)).is_over:
            text = (
                f"Tidy {posixpath.basename(note.path)}: move what a session needs least to other notes, word for word"
            )
            reason = f"It has {budget}. `strata tidy` shows the changes first."
            yield _offer(vault, TIDY, "L1", text, reason, note.path)


def _pause(vault: Snapshot, project: Project, updated: date) -> Suggestion:
    reason = f"Its status is from {updated}, and no journal has named it for {_QUIET_DAYS} days."
    return _offer(vault, PAUSE, "L3", f"Pause the project {project.name}", reason, project.status or "")


def _offer(vault: Snapshot, kind: str, stratum: str, text: str, reason: str, path: str) -> Suggestion:
    return Suggestion(
        suggestion_id(f"{kind} {path} {vault.today}"), stratum, stratum, text, reason, (Place(path, 0),), path, kind
    )

"""What the review note offers for one tick: to tidy, to begin or end a project, to take outside words and so on."""

import posixpath
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import groupby, islice
from typing import NamedTuple

from strata.markdown.comments import without_dreams
from strata.markdown.quoting import excerpt
from strata.markdown.secrets import readable
from strata.markdown.suspects import redact_on_suspicion
from strata.memory.breaks import calendar_days_for, days_aged
from strata.memory.budget import budget_of
from strata.memory.freshness import last_updated, resting_status
from strata.memory.old_tags import RESTORE, old_tags
from strata.memory.projects import projects_named
from strata.memory.verdicts import verdicts
from strata.memory.visibility import CURRENT, GENERATED_NOTE, View
from strata.model.note import Entry, Note
from strata.model.suggestion import OUTSIDE, QUESTION, Place, Suggestion, suggestion_id
from strata.model.wording import counted, listed
from strata.records.archive import Archived
from strata.records.ledgers import VERDICTS
from strata.records.review_note import typed_answers
from strata.statements.kinds import gives_a_rule, is_from_outside
from strata.statements.passages import passages_in
from strata.suggest.judgement import place_of
from strata.suggest.proposed.pending import pending_edits, sure_edits
from strata.suggest.shortlist import is_already_said
from strata.vault.layout import Role
from strata.vault.snapshot import Project, Snapshot, remembered
from strata.work.life import candidates, is_done, last_word_on, step_after_its_end

TIDY = "tidy"
PAUSE = "pause"
ROUND = "round"
BEGIN = "project"
FINISH = "done"
RESUME = "resume"
OF_A_PROJECTS_LIFE = (BEGIN, PAUSE, FINISH, RESUME)
_MOST_NEW_PROJECTS = 2

_QUIET_DAYS = 21


class OutsideWords(NamedTuple):
    """Inbox entries from outside that stand together, and are ticked as one."""

    id: str
    entries: list[Entry]
    is_accepted: bool


@remembered
def offers(vault: Snapshot) -> list[Suggestion]:
    """The offers that are open today. A rejection holds for `undo_hold_days`."""
    pauses = (_pause_offer(vault, project, day) for project, day in _quiet_projects(vault).items())
    possible = [*_tidy_offers(vault), *_end_offers(vault), *pauses, *_restore_offers(vault), *_outside_offers(vault)]
    events = VERDICTS.events(vault)
    since = str(vault.today - timedelta(vault.settings.undo_hold_days))
    recent = (event for event in events if str(event.day) >= since)
    declined = {(event.fields.get("kind"), event.fields.get("note")) for event in recent if event.what == "rejected"}
    declined = {(kind, note) for kind, note in declined if kind != OUTSIDE}
    settled = {event.id for event in events}
    unsettled = (offer for offer in possible if offer.id not in settled)
    new_projects = islice((offer for offer in _project_offers(vault) if offer.id not in settled), _MOST_NEW_PROJECTS)
    standing = (offer for offer in unsettled if (offer.kind, offer.destination) not in declined)
    return [*_from_a_model(vault), *standing, *new_projects]


def wrongly_expired(vault: Snapshot) -> list[Archived]:
    """What was archived for a tag of Strata's own, and has since been neither withdrawn, replaced nor said again."""
    view = View(vault, CURRENT)
    records = (record for record in old_tags(vault).expired if view.shows(record.entries[0]))
    return [record for record in records if not is_already_said(vault, record.text, record.label.home.path)]


@remembered
def outside_words(vault: Snapshot) -> list[OutsideWords]:
    runs = [run for inbox in vault.notes(Role.INBOX) for run in _outside_runs(inbox)]
    accepted = {event.id for event in VERDICTS.events(vault) if event.what == "accepted"} if runs else set()
    names = (suggestion_id(" ".join([OUTSIDE, *(entry.text for entry in run)])) for run in runs)
    return [OutsideWords(name, run, name in accepted) for name, run in zip(names, runs, strict=True)]


def _from_a_model(vault: Snapshot) -> Iterator[Suggestion]:
    """All its sure edits as one, unless the autopilot applies them, and then its questions."""
    sure, memory = sure_edits(vault), vault.layout.paths.memory
    if sure and not vault.settings.autopilot:
        name = suggestion_id(" ".join([ROUND, *sorted(pending.suggestion.id for pending in sure)]))
        text = f"Apply the round that your model proposed: {counted(len(sure), 'edit')}"
        reason = "Each passed its checks. `strata review --all` lists them, each with an id of its own."
        if not verdicts(vault).has(name):
            yield Suggestion(name, "L4", "L1", text, reason, (Place(memory, 0),), memory, ROUND)
    questions = [pending.suggestion for pending in pending_edits(vault) if pending.suggestion.kind == QUESTION]
    answered = {answer.id for answer in typed_answers(vault)} if questions else set()
    yield from (question for question in questions if question.id not in answered)


def _tidy_offers(vault: Snapshot) -> Iterator[Suggestion]:
    for note in vault.notes(Role.MEMORY):
        if (budget := budget_of(vault, note)).needs_room:
            text = (
                f"Tidy {posixpath.basename(note.path)}: move what a session needs least to other notes, word for word"
            )
            reason = f"It has {budget}. `strata tidy` shows the changes first."
            yield _offer(vault, TIDY, "L1", text, reason, note.path)


def _pause_offer(vault: Snapshot, project: Project, updated: date) -> Suggestion:
    reason = f"Its status is from {updated}, and no journal has named it for {_QUIET_DAYS} days."
    return _offer(vault, PAUSE, "L3", f"Pause the project {project.name}", reason, project.status or "")


def _project_offers(vault: Snapshot) -> Iterator[Suggestion]:
    """Its id is of the name alone, so a rejection is for good. Some hosts' folders have no room for projects."""
    kind, names = vault.layout.kind, vault.settings.core_names
    has_room = kind.has_memory and not kind.is_an_index and not kind.divides_entries and names
    for name, days, last in candidates(vault) if has_room else ():
        path = vault.layout.spelled(f"{vault.layout.paths.projects}/{name}/{names[0]}")
        reason = f"The journals have returned to it on {days} recent days. It would get a core and a status note."
        text = f"Make {name} a project"
        yield Suggestion(
            suggestion_id(f"{BEGIN} {name.casefold()}"), "L4", "L2", text, reason, (last.place,), path, BEGIN
        )


def _end_offers(vault: Snapshot) -> Iterator[Suggestion]:
    """To mark a project as done that a journal says is, and to take one up again that has new steps."""
    for project in (project for project in vault.projects if project.status):
        if is_done(vault, project):
            kind, line = RESUME, step_after_its_end(vault, project)
            text, reason = f"Take the project {project.name} up again", "It is marked as done, and has new steps."
        else:
            kind, line = FINISH, last_word_on(vault, project)
            text, reason = (
                f"Mark the project {project.name} as done",
                "A journal says that it is. It would leave the context.",
            )
        if line:
            name = suggestion_id(f"{kind} {line.key}")
            yield Suggestion(name, "L3", "L3", text, reason, (line.place,), project.status or "", kind)


def _restore_offers(vault: Snapshot) -> Iterator[Suggestion]:
    if records := wrongly_expired(vault):
        text = f"Bring back {counted(len(records), 'lasting entry')} from the archive"
        view = View(vault, GENERATED_NOTE)
        names = [f"“{excerpt(record.text, 60)}”" for record in records if view.shows(record.entries[0])]
        reason = f"Strata had given each an expiry date that nobody asked for. {listed(names, 10)}".strip()
        yield _offer(vault, RESTORE, "L3", text, reason, records[0].label.home.path)


def _outside_offers(vault: Snapshot) -> Iterator[Suggestion]:
    view = View(vault, GENERATED_NOTE)
    for run in outside_words(vault):
        first = run.entries[0]
        words = " ".join(entry.text for entry in run.entries if view.shows(entry)) or "private lines"
        text = f"Take these words as your own, and file them: {excerpt(redact_on_suspicion(words), 150)}"
        reason = "They came from outside, so until then they stay in the inbox and out of the context."
        yield Suggestion(run.id, "inbox", "L3", text, reason, (place_of(first),), first.path, OUTSIDE)


def _offer(vault: Snapshot, kind: str, stratum: str, text: str, reason: str, path: str) -> Suggestion:
    name = suggestion_id(f"{kind} {path} {vault.today}")  # An id is of one day, so that a tick is acted on once.
    return Suggestion(name, stratum, stratum, text, reason, (Place(path, 0),), path, kind)


@remembered
def _quiet_projects(vault: Snapshot) -> dict[Project, date]:
    """The active projects that nobody has updated or named in a journal for weeks, each with its last update."""
    active = (project for project in vault.projects if project.status and not resting_status(vault, project))
    updated = {project: last_updated(vault, project.status or "").day for project in active}
    stale = {
        project: day
        for project, day in updated.items()
        if days_aged(vault, day) > max(_QUIET_DAYS, vault.settings.status_fresh_days)
    }
    journals = vault.recent_journals(calendar_days_for(vault, _QUIET_DAYS)) if stale else []
    named = {
        project
        for _, note in journals
        for project in projects_named(vault, f"{note.path} {readable(without_dreams(note.shown))}")
    }
    return {project: day for project, day in stale.items() if project not in named}


def _outside_runs(inbox: Note) -> Iterator[list[Entry]]:
    """The runs of entries from outside. What came through a command has a source of its own, wherever it stands."""
    pasted = {
        passage.entry
        for passage in passages_in(inbox)
        if passage.is_pasted or passage.is_from_host or (is_from_outside(passage) and gives_a_rule(passage.text))
    }

    def is_pasted(entry: Entry) -> bool:
        return "source" not in entry.fields and not pasted.isdisjoint(inbox.family(entry))

    outermost = [entry for entry in inbox.entries if not entry.parent]
    yield from ([entry] for entry in outermost if entry.fields.get("source") == OUTSIDE)
    yield from (list(run) for is_outside, run in groupby(outermost, is_pasted) if is_outside)

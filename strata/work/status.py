"""What a status note should say today. The autopilot writes this, and the context shows it either way."""

from collections.abc import Iterator
from datetime import date
from enum import Enum
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from strata.language.facts import is_milestone
from strata.language.key_words import key_words, share_of
from strata.language.sentences import sentences
from strata.language.signals import Signal
from strata.language.times import days_in
from strata.language.topics import Topic
from strata.language.words import phrase_key
from strata.markdown.parts import parts_of
from strata.markdown.pictures import without_picture_data
from strata.markdown.quoting import plain
from strata.memory.breaks import days_aged
from strata.memory.filing import MILESTONES
from strata.memory.freshness import last_updated
from strata.memory.movable import holds_a_pin, must_stay
from strata.memory.sources import receipt_of, receipt_of_its_words
from strata.memory.visibility import View
from strata.model.note import Entry
from strata.model.statement import Kind, Statement
from strata.records.following import followings
from strata.records.history import history_of
from strata.records.receipts import receipt_for, receipts
from strata.statements.standalone import shortened
from strata.statements.store import statement_at
from strata.timeline.relations import MOST
from strata.vault.snapshot import Project, Snapshot, remembered
from strata.work.life import day_of_its_end, days_of, last_word_on
from strata.work.lines import WorkLines, as_a_task, is_more_than_a_chore, is_over, progress_of, still_standing

_WORK_LABEL = Signal("work_label")
_UNDER_WAY = Signal("under_way")
_LONGEST_LINE = 240
_MOST_OPEN_LINES = 8
_MOST_MILESTONES = 10
_DAYS_OF_NOW = 3
"""Only those on which a journal tells of the project count."""


class Stage(Enum):
    """A section of a status note, and the headings that fit it. The first is added to a note that has none."""

    NOW = ("Now", "In progress", "Doing", "Current focus", "进行中")
    NEXT = ("Next", "Next steps", "Up next", "Next up", "下一步")
    BLOCKERS = ("Blockers", "Blocked", "Blocker", "阻塞", "阻塞项")
    MILESTONES = MILESTONES


class StatusUpdate(NamedTuple):
    arriving: dict[Statement, Stage]
    """The journals' lines that the note lacks, oldest first."""
    over: list[Entry]
    """Its lines that no longer hold. None is the owner's."""


def status_update(view: View, project: Project) -> StatusUpdate:
    """A journal's line arrives once, so one that the owner takes away stays away."""
    vault = view.vault
    standing = standing_work(view, project)
    entries = vault.note(project.status).entries if project.status else ()
    over = [entry for entry in kept_lines(vault, project) if _is_over(vault, project, entry, standing)]
    staying = [entry for entry in entries if entry not in over]
    copied = _copied_before(vault)
    new = {
        line: stage
        for line, stage in standing.items()
        if line.key not in copied and not any(_says_it(vault, entry, line, stage) for entry in staying)
    }
    milestones = [entry for entry in kept_lines(vault, project) if stage_of(entry) is Stage.MILESTONES]
    too_many = len(milestones) + list(new.values()).count(Stage.MILESTONES) - _MOST_MILESTONES
    copies = (entry for entry in milestones if _copies(vault, entry))
    lesser_first = sorted(copies, key=lambda entry: is_milestone(entry, names_a_project=True))
    return StatusUpdate(new, [*over, *lesser_first[: max(0, too_many) if Stage.MILESTONES in new.values() else 0]])


def standing_work(view: View, project: Project) -> dict[Statement, Stage]:
    """What the journals have under way, next, blocked and finished, oldest first. The newest of each are taken."""
    vault, progress = view.vault, progress_of(view, project)
    found = dict.fromkeys(_under_way(vault, progress), Stage.NOW)
    for line in still_standing(vault, progress):
        if stage := _stage_for(vault, line, progress[line]):
            found[line] = stage
    if last_word := last_word_on(vault, project):
        found |= {
            line: Stage.MILESTONES for line in progress if (line.path, line.line) == (last_word.path, last_word.line)
        }
    ended, since, said = day_of_its_end(vault, project), told_until(vault, project), followings(vault, project)

    def counts(line: Statement, stage: Stage) -> bool:
        day = line.order[0]
        if stage is Stage.MILESTONES:
            is_past = days_aged(vault, day) > vault.settings.auto_archive_days
        else:
            is_past = bool(ended and day <= ended)
        replaced = (by.day for by in said if stage.name.lower() in by.replaced)
        return day >= max([since, *replaced]) and not is_past and not any(line.key in by.passed for by in said)

    in_order = [line for line in sorted(found, key=attrgetter("order")) if counts(line, found[line])]
    newest = {
        line
        for stage in Stage
        for line in [line for line in in_order if found[line] is stage][
            -(_MOST_MILESTONES if stage is Stage.MILESTONES else _MOST_OPEN_LINES) :
        ]
    }
    return {line: found[line] for line in in_order if line in newest}


def told_until(vault: Snapshot, project: Project) -> date:
    """The day on which the owner last brought the status note up to date. Strata's own `updated` does not count."""
    if not project.status:
        return date.min
    updated = last_updated(vault, project.status).day
    latest = followings(vault, project)[-1:]
    is_the_owners = not latest or (not vault.settings.autopilot and updated > latest[0].day)
    return updated if is_the_owners else latest[0].since


def kept_lines(vault: Snapshot, project: Project) -> list[Entry]:
    """The lines that Strata, an agent or a model put in those sections. One that the owner has touched is theirs."""
    if not project.status:
        return []
    parts = (part for part in parts_of(vault.note(project.status)).walk() if not part.children)
    return [
        part.entry
        for part in parts
        if part.entry
        and stage_of(part.entry)
        and not part.entry.task
        and receipt_of_its_words(vault, part.entry)
        and not (must_stay(vault, part) or holds_a_pin(vault, part))
    ]


def stage_of(entry: Entry) -> Stage | None:
    return stage_called(entry.section)


def open_stage_of(entry: Entry) -> Stage | None:
    """Its section, if it is open work there."""
    stage = stage_of(entry)
    return stage if stage is not Stage.MILESTONES and entry.task in ("", " ", "/") and entry.is_outermost else None


def is_old_progress(vault: Snapshot, entry_id: str, section: str) -> bool:
    """True for a line that Strata or an agent put in one of those sections. That it goes is no news."""
    return bool(stage_called(section) and receipt_for(vault, entry_id))


def stage_called(heading: str) -> Stage | None:
    return next((stage for stage in Stage if phrase_key(plain(heading)) in map(phrase_key, stage.value)), None)


def wording_of(line: Statement) -> str:
    """As a status note has it: without the label, which its heading makes needless."""
    text = without_picture_data(line.text)
    label = _WORK_LABEL.match(text)
    return shortened(text[label.end() :] if label else text, _LONGEST_LINE)


def _stage_for(vault: Snapshot, line: Statement, topic: Topic | None) -> Stage | None:
    if not key_words(wording_of(line)):
        return None
    if topic is Topic.OPEN:
        return Stage.NOW if _UNDER_WAY.match(line.text) else Stage.NEXT
    if topic is Topic.BLOCKER:
        return Stage.BLOCKERS
    return Stage.MILESTONES if topic is Topic.DONE and is_more_than_a_chore(vault, line) else None


def _under_way(vault: Snapshot, progress: WorkLines) -> Iterator[Statement]:
    """The sentences of the last days that say that some work has begun, unless it has been finished since."""
    days = sorted({line.day for line in progress if line.day})[-_DAYS_OF_NOW:]
    said: dict[str, Statement] = {}
    for line in (line for line in progress if line.day in days and not line.is_open_work):
        for sentence in filter(_UNDER_WAY.match, sentences(line.text)):
            if (task := as_a_task(line, sentence)).words and not is_over(vault, task):
                said[task.key_words] = replace(task, text=sentence)
    return iter(said.values())


def _is_over(vault: Snapshot, project: Project, entry: Entry, standing: dict[Statement, Stage]) -> bool:
    """A copy lasts as long as the journal's line does. An agent's or a model's line lasts until a journal ends it."""
    stage, receipt = stage_of(entry), receipt_of_its_words(vault, entry)
    if stage is Stage.MILESTONES or not receipt or not (statement := statement_at(vault, entry.path, entry.line)):
        return False
    if receipt.copies:
        return not any(_has_its_words(entry, line) for line in standing if standing[line] is stage)
    day, ended = statement.day or receipt.day, day_of_its_end(vault, project)
    kind = Kind.BLOCKER if stage is Stage.BLOCKERS else Kind.TASK
    work = replace(statement, day=day, kind=kind, has_a_next_step=kind is Kind.TASK)
    return bool(ended and day <= ended) or is_over(vault, work) or _is_overdue(vault, project, entry.text, day)


def _is_overdue(vault: Snapshot, project: Project, text: str, written: date) -> bool:
    """True if it names a day to come, and the project has been worked on for some days since that."""
    last = max((named.day for named in days_in(text, written)), default=date.min)
    return last >= written and len([day for day in days_of(vault, project) if day > last]) >= _DAYS_OF_NOW


@remembered
def _copied_before(vault: Snapshot) -> set[str]:
    """The keys of the lines that have arrived. A receipt is written first, so its run must also have got that far."""
    runs = history_of(vault).runs
    written = {action.id for run in runs for action in run.actions}
    known_since = min((run.day for run in runs), default=vault.today)
    return {receipt.copies for receipt in receipts(vault) if receipt.copies in written or receipt.day < known_since}


def _copies(vault: Snapshot, entry: Entry) -> bool:
    receipt = receipt_of_its_words(vault, entry)
    return bool(receipt and receipt.copies)


def _has_its_words(entry: Entry, line: Statement) -> bool:
    return key_words(entry.text) == key_words(wording_of(line))


def _says_it(vault: Snapshot, entry: Entry, line: Statement, stage: Stage) -> bool:
    """A step that is listed does not say that it is finished, nor the other way round."""
    is_finished = stage_of(entry) is Stage.MILESTONES or entry.task in ("x", "X")
    if is_finished != (stage is Stage.MILESTONES) and (stage_of(entry) or entry.task):
        return False
    words = key_words(wording_of(line))
    receipt = receipt_of(vault, entry) if stage_of(entry) is stage else None
    is_made_of_it = (
        receipt
        and not receipt.copies
        and any((source.path, source.line) == (line.path, line.line) for source in receipt.sources)
    )
    return bool(is_made_of_it) or share_of(words, key_words(entry.text)) >= MOST

"""The journals' lines as items of the context: what they have decided, finished, blocked and left open."""

from collections.abc import Iterator
from datetime import date
from itertools import chain, zip_longest

from strata.context.stock import Item, Section
from strata.language.topics import Topic
from strata.markdown.pictures import without_picture_data
from strata.markdown.tags import without_bookkeeping
from strata.memory.freshness import last_updated
from strata.memory.sources import lines_behind
from strata.model.note import Entry
from strata.model.statement import Kind, Statement
from strata.model.wording import clipped
from strata.records.following import followings
from strata.statements.store import entry_of
from strata.vault.snapshot import Project, Snapshot
from strata.work.lines import WorkLines, is_under_way, still_standing
from strata.work.status import Stage, StatusUpdate, told_until

_LONGEST_LINE = 320
_DAYS_OF_NEWS = 3
_LABELS = {
    Topic.BLOCKER: "Blocked",
    Topic.OPEN: "Next, and still open",
    Topic.DECISION: "Decided or changed",
    Topic.DONE: "Finished",
    None: "",
}


def news_beside_the_status(vault: Snapshot, project: Project, progress: WorkLines, update: StatusUpdate) -> WorkLines:
    """The open work that the status note lacks, and the other lines that are newer than that note."""
    since = last_updated(vault, project.status).day if project.status else date.min
    if followings(vault, project):
        # Strata's own updates take over no decision and no plain line.
        since = max(
            told_until(vault, project), min([since, *sorted({line.order[0] for line in progress})[-_DAYS_OF_NEWS:]])
        )
    reversed_lines = _behind_reversed_records(vault, project)
    recent = (line for line in progress if line.order[0] >= since and entry_of(vault, line) not in reversed_lines)
    others = {line: progress[line] for line in recent if not line.is_open_work and not is_under_way(line.text)}
    open_work = (line for line, stage in update.arriving.items() if stage is not Stage.MILESTONES)
    news = others | {line: Topic.BLOCKER if line.kind is Kind.BLOCKER else Topic.OPEN for line in open_work}
    return dict(sorted(news.items(), key=lambda pair: pair[0].order))


def _behind_reversed_records(vault: Snapshot, project: Project) -> set[Entry]:
    entries = vault.note(project.core).entries if project.core else ()
    return {line for entry in entries if not entry.active for line in lines_behind(vault, entry)}


def items_of(vault: Snapshot, progress: WorkLines, *, remark: str = "") -> Iterator[Item]:
    """Items for what still holds. Topics take turns, newest first, so that many tasks do not crowd decisions out."""
    standing = still_standing(vault, progress)
    by_topic = ([line for line in standing if progress[line] is topic] for topic in _LABELS)
    in_order = (sorted(alike, key=lambda line: _sort_key(line, progress[line]), reverse=True) for alike in by_topic)
    for line in filter(None, chain.from_iterable(zip_longest(*in_order))):
        text, subject = clipped(without_picture_data(line.text), _LONGEST_LINE), without_bookkeeping(line.subject)
        if subject and not line.project and subject.casefold() not in text.casefold():
            text = f"{subject}: {text}"
        section, label = (Section.LATELY, _LABELS[progress[line]] + remark) if progress[line] else (Section.DIARY, "")
        yield Item(section, label, f"- {line.day} {text}", line.path, (line.line, line.last_line), bool(line.project))


def _sort_key(line: Statement, topic: Topic | None) -> tuple[date, float]:
    """A sort key: the day, then the score. Decisions go by line instead, since a day's last may undo its first."""
    return line.order[0], line.line if topic is Topic.DECISION else line.worth.score

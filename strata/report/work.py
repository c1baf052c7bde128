"""The report's account of the owner's work: what moved, where each project was left, and the week."""

from collections.abc import Callable
from datetime import date, timedelta

from strata.language.key_words import key_words
from strata.language.topics import Topic
from strata.markdown.quoting import excerpt, inert, plain, wikilink
from strata.markdown.tags import without_bookkeeping
from strata.memory.breaks import end_of_the_last_break
from strata.memory.freshness import resting_status
from strata.memory.visibility import GENERATED_NOTE, View
from strata.model.statement import Kind, Statement
from strata.model.wording import listed
from strata.statements.kinds import deciding_sentence
from strata.statements.standalone import shortened
from strata.vault.snapshot import Project, Snapshot
from strata.work.life import last_day_of
from strata.work.lines import WorkLines, is_a_decision, is_more_than_a_chore, progress_of, still_standing
from strata.work.status import Stage, open_stage_of, status_update, wording_of

LABELS = {Stage.NOW: "Now:", Stage.NEXT: "Next:", Stage.BLOCKERS: "Blocked:", Stage.MILESTONES: "Finished:"}
_BY_TOPIC = {Topic.DECISION: "Decided:", Topic.DONE: "Finished:", Topic.BLOCKER: "Blocked:", Topic.OPEN: "Next:"}
_MOST_OF_A_TOPIC = 2
_MOST_OF_A_STAGE = 3
_MOST_PROJECTS = 8
_LONGEST_LINE = 150
_WEEK = timedelta(7)


def what_moved(vault: Snapshot, since: date, told: str) -> list[str]:
    """By project, the journals' news from that day on. `told` is the last report, which may have had some of it."""

    def lines_for(project: Project | None) -> list[str]:
        news = _news(vault, project, since, vault.today)
        lines = _by_topic(news, _BY_TOPIC) or _any_line_of(news, project)
        return [line for line in lines if line not in told]

    return _by_project(vault, _named_since(vault, since), lines_for)


def where_each_was_left(vault: Snapshot) -> list[str]:
    """The open work of each project that is not resting: that of its status note, and what that lacks."""
    view = View(vault, GENERATED_NOTE)

    def lines_for(project: Project | None) -> list[str]:
        if not project:
            last_day = max(
                (day for day in vault.journals if day < (end_of_the_last_break(vault) or vault.today)),
                default=vault.today,
            )
            return _by_topic(_news(vault, None, last_day, last_day), _BY_TOPIC)
        arriving, over = status_update(view, project)
        entries = vault.note(project.status).entries if project.status else ()
        work = [(open_stage_of(entry), entry.text) for entry in entries if entry not in over and view.shows(entry)]
        work += [(stage, wording_of(line)) for line, stage in arriving.items() if stage is not Stage.MILESTONES]
        by_stage = {stage: [text for its_stage, text in work if its_stage is stage] for stage in Stage}
        told = {stage: [inert(excerpt(text, _LONGEST_LINE)) for text in texts] for stage, texts in by_stage.items()}
        lines = [f"**{LABELS[stage]}** {' · '.join(told[stage][-_MOST_OF_A_STAGE:])}" for stage in Stage if told[stage]]
        last_words = (f"On {line.day}: {_told(line)}" for line in list(progress_of(view, project))[-1:])
        return lines or list(last_words)

    return _by_project(vault, [project for project in vault.projects if not resting_status(vault, project)], lines_for)


def the_week(vault: Snapshot, monday: date) -> list[str]:
    """By project, what the week from that day decided and finished, and what it left blocked."""
    labels: dict[Topic, str] = {topic: label for topic, label in _BY_TOPIC.items() if topic is not Topic.OPEN}

    def lines_for(project: Project | None) -> list[str]:
        news = _news(vault, project, monday, monday + _WEEK - timedelta(1))
        return _by_topic(news, labels, counts_the_rest=True) or _any_line_of(news, project)

    return _by_project(vault, _named_since(vault, monday), lines_for)


def _named_since(vault: Snapshot, day: date) -> list[Project]:
    return [project for project in vault.projects if (last_day_of(vault, project) or date.min) >= day]


def _by_project(
    vault: Snapshot, projects: list[Project], lines_for: Callable[[Project | None], list[str]]
) -> list[str]:
    """A list with an item for each project, and last the work that belongs to none."""
    items = []
    shown = [
        project
        for project in projects
        if not any(vault.note(path).is_private for path in (project.core, project.status) if path)
    ]
    for project in shown[:_MOST_PROJECTS]:
        if lines := lines_for(project):
            link = wikilink(project.status or project.core or "", label=project.name)
            items += [f"- **{link}**", *(f"    - {line}" for line in lines)]
    if len(shown) > _MOST_PROJECTS:
        items.append(f"- Also {listed([inert(project.name) for project in shown[_MOST_PROJECTS:]], 10)}")
    others = lines_for(None)
    if others and items:
        return [*items, "- **Other work**", *(f"    - {line}" for line in others)]
    return items or [f"- {line}" for line in others]


def _news(vault: Snapshot, project: Project | None, first: date, last: date) -> WorkLines:
    """The lines of those days that still hold. Of finished work, only what is more than a chore."""
    progress = progress_of(View(vault, GENERATED_NOTE), project, since=first)
    in_time = {line: topic for line, topic in progress.items() if line.order[0] <= last}
    return {
        line: None if in_time[line] is Topic.DONE and not is_more_than_a_chore(vault, line) else in_time[line]
        for line in reversed(still_standing(vault, in_time))
    }


def _by_topic(news: WorkLines, labels: dict[Topic, str], *, counts_the_rest: bool = False) -> list[str]:
    lines = []
    for topic, label in labels.items():
        alike = [line for line in news if news[line] is topic]
        for line in _best(alike, _MOST_OF_A_TOPIC):
            is_only_a_change = topic is Topic.DECISION and not is_a_decision(line)
            lines.append(f"**{'Changed:' if is_only_a_change else label}** {_told(line)}")
        if counts_the_rest and len(alike) > _MOST_OF_A_TOPIC:
            lines[-1] += f" (and {len(alike) - _MOST_OF_A_TOPIC} more)"
    return lines


def _any_line_of(news: WorkLines, project: Project | None) -> list[str]:
    """That a project was worked on at all is worth a line."""
    return [_told(line) for line in _best(list(news), 1)] if project else []


def _best(lines: list[Statement], most: int) -> list[Statement]:
    """In their own order."""
    best = sorted(
        lines, key=lambda line: (line.kind is not Kind.MILESTONE and not is_a_decision(line), -line.worth.score)
    )[:most]
    return [line for line in lines if line in best]


def _told(line: Statement) -> str:
    text, subject = plain(wording_of(line)), without_bookkeeping(line.subject)
    # A journal may tell a story before it comes to the decision.
    if is_a_decision(line) and len(key_words(sentence := deciding_sentence(plain(line.text)))) > 1:
        text = plain(line.text)[plain(line.text).index(sentence) :]
    if subject and not line.project and subject.casefold() not in text.casefold():
        text = f"{subject}: {text}"
    return f"{inert(shortened(text, _LONGEST_LINE))} {wikilink(line.path, label='↗')}"

"""A project's beginning and end, as far as the journals show them."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from strata.language.sentences import sentences
from strata.language.signals import Signal
from strata.language.topics import heading_topic
from strata.markdown.quoting import plain
from strata.memory.breaks import calendar_days_for
from strata.memory.freshness import last_updated, resting_status
from strata.memory.owner import owners_names
from strata.memory.projects import project_named
from strata.memory.visibility import SUGGESTION, View
from strata.model.statement import Kind, Statement, Voice
from strata.statements.store import entry_of, journal_statements
from strata.statements.subjects import subject_in, subject_words
from strata.vault.snapshot import Project, Snapshot, remembered

_ENDS_A_PROJECT = Signal("ends_a_project")
_NAMES_NOTHING = Signal("field_label"), Signal("generic_heading"), Signal("everyday_title"), Signal("work_label")
_FRAMING = Signal("framing_prefix")
_LABEL = re.compile(r"\W{0,3}([^\W\d_][\w-]{2,30}(?: [A-Z][\w-]{1,30}){0,2})\W{0,3}[:：]")
_NAME = re.compile(r"(?<![\w./@`-])[A-Z][a-z][\w-]{1,30}(?: [A-Z][a-z][\w-]{1,30}){0,2}(?![\w/]|\.\w)")
_WORKED_ON = re.compile(r"(?i:\b(?:work(?:ed|ing)? on|project|progress on)) (?:the )?$")
_ONE_WORD = re.compile(r"[a-z][\w-]{2,30}|\w{2,12}项目")
_END_OF_A_SUBJECT = re.compile(r"[:：(（]| [-–—] | project\b")
_ENDS_LIKE_A_WORD = re.compile(r"\w{2,}(?:ing|tive|ish|tions?|ments?)")
_OF_A_PERSON = r"(?:said|says|asked|wants|wanted|told|confirmed|replied|prefers)\b"
_OPEN_WORK = Signal("open_items_heading")
_FEWEST_DAYS_OF_A_PROJECT = 5
_FEWEST_DAYS_AS_THE_SUBJECT = 3
_SHORTEST_LIFE = timedelta(6)
_FEWEST_WORDINGS = 5


class Candidate(NamedTuple):
    """A name that may be a project's."""

    name: str
    days: int
    last: Statement


def is_done(vault: Snapshot, project: Project) -> bool:
    """True if its `status` says that it rests, and not that it is only paused."""
    return resting_status(vault, project) not in ("", "paused", "on hold", "waiting")


def day_of_its_end(vault: Snapshot, project: Project) -> date | None:
    """Today, if it is marked as done. Else the day on which a journal said that it is."""
    if is_done(vault, project):
        return vault.today
    return line.day if (line := last_word_on(vault, project)) else None


def last_word_on(vault: Snapshot, project: Project) -> Statement | None:
    """The line that says that the whole project is finished, unless a later one has more to do."""
    names = "|".join(map(re.escape, [project.name, *(name for name, it in vault.aliases.items() if it == project)]))
    for line in reversed(_by_project(vault).get(project.name, [])):
        if line.is_open_work or line.has_a_next_step:
            return None
        # The label in front only says which project it is of.
        text = re.sub(rf"(?i)\b(?:{names})\b(?![:：])", "project", plain(line.text))
        is_said = line.voice in (Voice.OWNER, Voice.AGENT) and any(map(_ENDS_A_PROJECT.search, sentences(text)))
        if is_said and (entry := entry_of(vault, line)) and View(vault, SUGGESTION).shows(entry):
            return line
    return None


def step_after_its_end(vault: Snapshot, project: Project) -> Statement | None:
    """The latest next step or blocker that a journal has given since the project was marked as done."""
    marked = last_updated(vault, project.status).day if project.status else vault.today
    steps = (line for line in _by_project(vault).get(project.name, []) if line.order[0] > marked and line.is_open_work)
    return max(steps, key=attrgetter("order"), default=None)


def days_of(vault: Snapshot, project: Project) -> list[date]:
    """Those on which a journal told of it, oldest first."""
    return list(dict.fromkeys(line.order[0] for line in _by_project(vault).get(project.name, [])))


def last_day_of(vault: Snapshot, project: Project) -> date | None:
    return max(days_of(vault, project), default=None)


def candidates(vault: Snapshot) -> list[Candidate]:
    """The names that recent journals keep returning to, as the subject of their work. The most named come first.

    A tool is named as often, but heads few lines. A routine heads many, in the same words.
    """
    first = vault.today - timedelta(calendar_days_for(vault, vault.settings.recent_days))
    recent = (line for line in journal_statements(vault) if line.order[0] >= first and not line.project)
    lines = [line for line in recent if line.voice in (Voice.OWNER, Voice.AGENT) and line.kind is not Kind.NOISE]
    heading_days: dict[str, set[date]] = {}
    spellings: Counter[str] = Counter()
    for line in lines:
        for name in filter(_may_be_a_name, _subjects_of(line)):
            heading_days.setdefault(name.casefold(), set()).add(line.order[0])
            spellings[name] += 1
    found = []
    for key in (key for key, days in heading_days.items() if len(days) >= _FEWEST_DAYS_AS_THE_SUBJECT):
        name = max((name for name in spellings if name.casefold() == key), key=spellings.__getitem__)
        if candidate := _as_a_candidate(vault, name, lines):
            found.append(candidate)
    return sorted(found, key=lambda candidate: (-candidate.days, candidate.name))


def _as_a_candidate(vault: Snapshot, name: str, lines: list[Statement]) -> Candidate | None:
    if project_named(vault, name) or not owners_names(vault).isdisjoint(name.casefold().split()):
        return None
    spelled = re.compile(rf"(?i)(?<!\w){re.escape(name)}(?!\w)")
    view = View(vault, SUGGESTION)
    naming = (line for line in lines if spelled.search(f"{line.subject} {line.text}"))
    shown = [line for line in naming if (entry := entry_of(vault, line)) and view.shows(entry)]
    days = sorted({line.order[0] for line in shown})
    if len(days) < _FEWEST_DAYS_OF_A_PROJECT or days[-1] - days[0] < _SHORTEST_LIFE:
        return None
    uses = [use[0] for line in shown for use in spelled.finditer(line.text)]
    is_a_plain_word = _ENDS_LIKE_A_WORD.fullmatch(name) or (
        name != name.lower() and uses.count(name.lower()) > len(uses) / 3
    )
    is_a_person = any(re.search(rf"\b{re.escape(name)} {_OF_A_PERSON}", line.text) for line in shown)
    is_varied = len({line.worth.shape for line in shown}) >= max(_FEWEST_WORDINGS, len(shown) / 2)
    is_work = (
        is_varied or len({line.key_words for line in shown if line.has_a_next_step}) >= _FEWEST_DAYS_AS_THE_SUBJECT
    )
    return Candidate(name, len(days), shown[-1]) if is_work and not (is_a_plain_word or is_a_person) else None


def _subjects_of(line: Statement) -> Iterator[str]:
    """Its label, the name that its heading opens with, and one that it says was worked on."""
    text = line.text[:300]
    while prefix := _FRAMING.match(text):
        text = text[prefix.end() :]
    # Under a subject or in a list, a label is that of a field: `URL:`, `Baseline:`.
    if not line.subject and not line.worth.lead_in and (label := _LABEL.match(text)):
        yield label[1]
    # Any heading starts with a capital, so one word is a name only if it is all the subject.
    subject = _END_OF_A_SUBJECT.split(line.subject)[0]
    if (opening := _NAME.match(subject) or _ONE_WORD.match(subject)) and (" " in opening[0] or opening[0] == subject):
        yield opening[0]
    for name in _NAME.finditer(text):
        if _WORKED_ON.search(text, 0, name.start()) or (not name.start() and " " in name[0]):
            yield name[0]


@lru_cache(maxsize=2_000)
def _may_be_a_name(words: str) -> bool:
    is_a_label = any(signal.match(words) or signal.match(f"{words}:") for signal in _NAMES_NOTHING)
    return bool(subject_words(subject_in(words))) and not (
        is_a_label or heading_topic(words) or _OPEN_WORK.search(words)
    )


@remembered
def _by_project(vault: Snapshot) -> dict[str, list[Statement]]:
    """The journals' statements, oldest first."""
    lines: dict[str, list[Statement]] = {}
    for line in journal_statements(vault):
        lines.setdefault(line.project, []).append(line)
    return lines

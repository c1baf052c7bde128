"""Where the work stands, by the journals: what they have decided, finished, blocked and left open."""

import re
from collections.abc import Iterator
from datetime import date
from enum import Enum
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from strata.judge.gate import has_happened
from strata.judge.highlights import highlights
from strata.judge.kinds import is_anothers_order, reads_as_a_standing_rule
from strata.judge.passages import Passage, passages_in
from strata.judge.readings import is_done
from strata.judge.sequels import clears, finishes, is_a_next_step, overturns, says_it_is_no_blocker, says_it_is_over
from strata.judge.subjects import subject_of
from strata.judge.voices import is_from_outside
from strata.language.changes import changes_in, says_it_was_undone, says_what_holds_now
from strata.language.key_words import key_words
from strata.language.noise import noise
from strata.language.topics import Topic, stated_topic
from strata.language.worth import retired_in
from strata.memory.projects import owner_of
from strata.memory.visibility import View
from strata.model.note import Entry, Kind, Note
from strata.vault.snapshot import Project

_DAYS_OF_A_PROJECT = 30
_DAYS_WITH_NO_PROJECT = 5
_DAYS_OF_OTHER_LINES = 3
_DAYS_LOOKED_AT = 120
"""All count days with a journal, so that a holiday ages nothing."""
_LEAD = re.compile(r"(?:\d\d?:\d\d(?: ?[ap]m)?[ :–—-]+)?(?:\*\*What\*\*: )?", re.IGNORECASE)
_END_OF_A_SENTENCE = re.compile(r"(?<=[.;!]) +|(?<=[。；])")


class State(Enum):
    BLOCKED = "Blocked"
    OPEN = "Next, and still open"
    DECIDED = "Decided or changed"
    FINISHED = "Finished"
    NOTED = "Noted"


_STATES = {
    Topic.BLOCKER: State.BLOCKED,
    Topic.OPEN: State.OPEN,
    Topic.DECISION: State.DECIDED,
    Topic.DONE: State.FINISHED,
}


class Update(NamedTuple):
    day: date
    state: State
    text: str
    entry: Entry
    subject: str
    score: float = 0


def updates_on(view: View, project: Project | None) -> list[Update]:
    """Oldest first: a project's or, with none, those that name none."""
    vault, name = view.vault, project.name if project else ""
    days = [day for day in vault.journals if day <= vault.today][-_DAYS_LOOKED_AT:]
    read = ((day, list(_of_a_day(view, day, name))) for day in reversed(days))
    latest = islice(filter(lambda pair: pair[1], read), _DAYS_OF_A_PROJECT if project else _DAYS_WITH_NO_PROJECT)
    return [update for _, updates in reversed(list(latest)) for update in updates]


def still_standing(updates: list[Update], known: frozenset[str]) -> list[Update]:
    """Newest first, and each once. `known` are words that all of them could have."""
    last_days = sorted({update.day for update in updates})[-_DAYS_OF_OTHER_LINES:]
    standing: dict[frozenset[str], Update] = {}
    for number, update in reversed(list(enumerate(updates))):
        is_recent = update.state is not State.NOTED or update.day in last_days
        if is_recent and not is_over(update, updates[number + 1 :], known):
            standing.setdefault(key_words(update.text) | key_words(update.subject) | {update.state.name}, update)
    return list(standing.values())


def is_over(update: Update, later: list[Update], known: frozenset[str], *, outlives: int = 0) -> bool:
    """A `Next:` is over once more later days have their own than it `outlives`."""
    if update.state is State.DECIDED:
        return any(overturns(other.text, update.text, known) for other in later if other.state is State.DECIDED)
    done = (other.text for other in later if other.state in (State.FINISHED, State.DECIDED))
    if update.state is State.BLOCKED:
        return any(clears(text, update.text, known) for text in done)
    if update.state is State.OPEN:
        next_days = {other.day for other in later if other.state is State.OPEN and is_a_next_step(other.entry)}
        is_followed = is_a_next_step(update.entry) and len(next_days - {update.day}) > outlives
        return is_followed or any(finishes(text, update.text, known) for text in done)
    return False


def _of_a_day(view: View, day: date, project: str) -> Iterator[Update]:
    vault = view.vault
    for note in map(vault.note, vault.journals[day]):
        if any(owner_of(vault, entry) == project for entry in note.entries):
            yield from _of_a_note(view, note, day, project)


def _of_a_note(view: View, note: Note, day: date, project: str) -> Iterator[Update]:
    """What a journal only quotes, from a mail, a page or a chat, is no news of its own."""
    vault = view.vault
    marked = {line.entry: line for line in highlights(vault, [note]) if line.topic in _STATES}
    names = [project, *(alias for alias, named in vault.aliases.items() if named.name == project)] if project else []
    updates: dict[Entry, Update] = {}
    for passage in passages_in(note):
        entry = passage.entry
        if entry in updates or owner_of(vault, entry) != project or passage.is_the_hosts or entry.quoted:
            continue
        line = marked.get(entry)
        state = _STATES[line.topic] if line else _unmarked_state(passage, in_a_project=bool(project))
        if state and view.shows(entry) and not is_from_outside(passage) and not is_anothers_order(vault, passage):
            subject = "" if project else subject_of(passage)
            text = _bare(line.text if line else passage.text, names)
            updates[entry] = Update(day, state, text, entry, subject, line.score if line else 0)
    for update in _with_their_lists(view, updates, names):
        yield from _by_sentence(update)


def _with_their_lists(view: View, updates: dict[Entry, Update], names: list[str]) -> list[Update]:
    """A line of a list that is no news by itself goes with the item above it."""
    whole: dict[Entry, Update] = {}
    for entry, update in updates.items():
        top = [outer for outer in entry.lineage() if outer.kind is Kind.ITEM][-1:] or [entry]
        words = _bare(top[0].text, names)
        if update.state is State.NOTED and top[0] is not entry and len(key_words(words)) > 1 and view.shows(top[0]):
            head = whole.get(top[0]) or update._replace(text=words, entry=top[0])
            whole[top[0]] = head._replace(text=f"{head.text}{' ' if head.text.endswith(':') else ' · '}{update.text}")
        else:
            whole[entry] = update
    return list(whole.values())


def _unmarked_state(passage: Passage, *, in_a_project: bool) -> State | None:
    """Most lines have no word such as `decided`. Outside a project, only changes and rules are worth the room."""
    text, entry = passage.text, passage.entry
    if entry.task or passage.introduces or noise(text):
        return None
    is_a_change = changes_in(text) or retired_in(text) or says_it_was_undone(text)
    if reads_as_a_standing_rule(passage) or (
        (is_a_change or (in_a_project and says_what_holds_now(text))) and has_happened(passage)
    ):
        return State.DECIDED
    if not in_a_project or text.startswith("**How**"):
        return None
    return State.FINISHED if is_done(entry, text) or says_it_is_over(text) else State.NOTED


def _bare(text: str, names: list[str]) -> str:
    """Without its time, and a name of the project as a label."""
    text = _LEAD.sub("", text, count=1)
    return re.sub(rf"(?i)^\**(?:{'|'.join(map(re.escape, names))})\**[:：]\** *", "", text) if names else text


def _by_sentence(update: Update) -> Iterator[Update]:
    """`Finished the importer. Next: the exporter.` is two."""
    current, *later = _END_OF_A_SENTENCE.split(update.text)
    for sentence in filter(None, later):
        entry = replace(update.entry, text=sentence, tags=frozenset(), task="")
        topic = stated_topic(entry)
        if topic in (Topic.OPEN, Topic.BLOCKER) or (topic is Topic.DECISION and update.state is not State.DECIDED):
            yield _told(update, current)
            update, current = update._replace(state=_STATES[topic], entry=entry), sentence
        else:
            current += f" {sentence}"
    yield _told(update, current)


def _told(update: Update, text: str) -> Update:
    is_cleared = update.state is State.BLOCKED and says_it_is_no_blocker(text)
    return update._replace(text=text, state=State.FINISHED if is_cleared else update.state)

"""Whether a journal entry is a decision, finished work, a blocker, a lesson or an open task."""

import re
from enum import Enum
from functools import lru_cache

from strata.language.changes import says_it_is_unblocked
from strata.language.signals import Signal
from strata.markdown.quoting import plain
from strata.model.note import Entry


class Topic(Enum):
    DECISION = "Decisions"
    DONE = "Finished"
    BLOCKER = "Blockers"
    LESSON = "Lessons"
    OPEN = "Open tasks"


# In each of these, the first signal that matches wins.
_TAGS = {
    Topic.DECISION: Signal("decision_tag"),
    Topic.LESSON: Signal("lesson_tag"),
    Topic.BLOCKER: Signal("blocker_tag"),
    Topic.DONE: Signal("finished_tag"),
    Topic.OPEN: Signal("open_task_tag"),
}
_SENTENCES = {
    Topic.DECISION: Signal("decision"),
    Topic.LESSON: Signal("lesson"),
    Topic.BLOCKER: Signal("blocker"),
    Topic.OPEN: Signal("open_task"),
    Topic.DONE: Signal("finished"),
}
_HEADINGS = {
    Topic.DECISION: Signal("decision_heading"),
    Topic.LESSON: Signal("lesson_heading"),
    Topic.BLOCKER: Signal("blocker_heading"),
    Topic.OPEN: Signal("open_task_heading"),
    Topic.DONE: Signal("finished_heading"),
}
_NOTHING_TO_REPORT = Signal("nothing_to_report")
_ALL_RESOLVED = Signal("resolved_heading")
_IS_NO_TASK = Signal("is_no_task")
_QUESTION = Signal("question")
_TICKED_HEADING = Signal("ticked_heading")

_STRUCK_OUT = re.compile(r"~~.+?~~")
# An entry says what it is early on; a later word is about some detail.
_OPENING_CHARACTERS = 300
# A longer heading names a subject, whatever words it holds.
_LONGEST_TOPIC_HEADING = 39


@lru_cache(maxsize=50)
def topic_of(entry: Entry) -> Topic | None:
    """What a journal entry is: by what it says itself or, failing that, by what it stands under."""
    stated = stated_topic(entry)
    if entry.task:
        return stated
    inherited = _inherited_topic(entry)
    # Chinese words a task as it words its completion, and so may English: `完成文档`, `Get it shipped`.
    if stated is Topic.DONE and inherited is Topic.OPEN and not _IS_NO_TASK.search(plain(entry.text)):
        return Topic.OPEN
    if stated is Topic.BLOCKER and entry.headings and _ALL_RESOLVED.search(plain(entry.headings[-1].text)):
        return None
    if stated:
        return stated
    if inherited and not _NOTHING_TO_REPORT.search(plain(entry.text)):
        return inherited
    return None


@lru_cache(maxsize=50)
def stated_topic(entry: Entry) -> Topic | None:
    """By its check box, its tags or its words."""
    if entry.task:
        return _check_box_topic(entry.task)
    return (_tagged_topic(entry.tags) if entry.tags else None) or _worded_topic(
        plain(not_struck_out(entry))[:_OPENING_CHARACTERS]
    )


def not_struck_out(entry: Entry) -> str:
    return _STRUCK_OUT.sub("", entry.text).strip()


@lru_cache(maxsize=1_000)
def heading_topic(heading: str) -> Topic | None:
    text = plain(heading)
    if len(text) > _LONGEST_TOPIC_HEADING:
        return None
    return _first_topic(_HEADINGS, text)


def is_finished_heading(heading: str) -> bool:
    """`### Importer rewrite ✅`, and not `### ✅ Results`."""
    return bool(_TICKED_HEADING.search(heading))


def _check_box_topic(mark: str) -> Topic | None:
    # A cancelled task is neither done nor open.
    if mark == "-":
        return None
    return Topic.DONE if mark in ("x", "X") else Topic.OPEN


def _tagged_topic(tags: frozenset[str]) -> Topic | None:
    for topic, signal in _TAGS.items():
        if any(signal.match(tag) for tag in tags):
            return topic
    return None


# One run asks about the same entry several times.
@lru_cache(maxsize=10_000)
def _worded_topic(text: str) -> Topic | None:
    topic = _first_topic(_SENTENCES, text)
    if not topic or _NOTHING_TO_REPORT.search(text):
        return None
    # A question can be a task, but it decides and finishes nothing.
    if topic is not Topic.OPEN and _QUESTION.search(text):
        return None
    if topic is Topic.BLOCKER and says_it_is_unblocked(text):
        return Topic.DONE
    return topic


def _inherited_topic(entry: Entry) -> Topic | None:
    if entry.parent_item:
        return heading_topic(entry.parent_item.text)
    return heading_topic(entry.headings[-1].text) if entry.headings else None


def _first_topic(signals: dict[Topic, Signal], text: str) -> Topic | None:
    return next((topic for topic, signal in signals.items() if signal.search(text)), None)

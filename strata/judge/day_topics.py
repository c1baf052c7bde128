"""What a day was about: for each subject in its journals, the passage that scores best."""

from collections.abc import Iterator
from typing import NamedTuple

from strata.judge.gate import fault_of
from strata.judge.passages import Passage
from strata.judge.retelling import retold
from strata.judge.scores import scored
from strata.judge.subjects import subject_in
from strata.memory.projects import owner_of
from strata.memory.routine import is_routine
from strata.memory.visibility import GENERATED_NOTE, View
from strata.model.note import Entry, Note
from strata.vault.snapshot import Snapshot

_MOST = 10
_MOST_WITH_NO_SUBJECT = 5


class DayTopic(NamedTuple):
    text: str
    entry: Entry
    subject: str
    score: float


def day_topics(vault: Snapshot, notes: list[Note], told: set[Entry]) -> list[DayTopic]:
    """In the journals' order. What is `told` elsewhere in the summary is passed over."""
    every = [topic for note in notes for topic in _candidates(vault, note) if topic.entry not in told]
    best: dict[str, DayTopic] = {}
    loose: dict[str, DayTopic] = {}
    for topic in sorted(every, key=lambda topic: -topic.score):
        if topic.subject:
            best.setdefault(topic.subject.casefold(), topic)
        elif len(loose) < _MOST_WITH_NO_SUBJECT and not any(_overlap(topic, other) for other in loose.values()):
            loose[topic.text] = topic
    chosen = sorted([*best.values(), *loose.values()], key=lambda topic: -topic.score)[:_MOST]
    return [topic for topic in every if any(topic is other for other in chosen)]


def _candidates(vault: Snapshot, note: Note) -> Iterator[DayTopic]:
    view = View(vault, GENERATED_NOTE)
    for passage, score in scored(note):
        entry = passage.entry
        if view.shows(entry) and not fault_of(passage) and not is_routine(vault, entry):
            text = retold(passage, None, lambda part: view.shows(part.entry) and not part.is_the_hosts).text
            subject = _widest_subject(passage)
            if subject and subject not in text:
                text = f"{subject}: {text}"
            if view.shows_words(text, owner_of(vault, entry)):
                yield DayTopic(text, entry, subject, score)


def _widest_subject(passage: Passage) -> str:
    """Below the journal's title."""
    subjects = (subject_in(heading.text) for heading in passage.entry.headings if heading.level > 1)
    return next(filter(None, subjects), "")


def _overlap(one: DayTopic, other: DayTopic) -> bool:
    return one.text == other.text or one.entry in other.entry.lineage() or other.entry in one.entry.lineage()

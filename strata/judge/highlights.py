"""A day's journals, boiled down to what was decided, finished, blocked, learned and left open."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from strata.judge.scores import scored
from strata.language.noise import STATUS_LINE, noise, shape
from strata.language.topics import Topic, heading_topic, is_finished_heading, not_struck_out, stated_topic, topic_of
from strata.language.words import content_words, phrase_key
from strata.markdown.extent import with_its_code
from strata.markdown.quoting import plain
from strata.memory.projects import owner_of
from strata.memory.routine import is_routine
from strata.memory.visibility import GENERATED_NOTE, View
from strata.model.note import Entry, Heading, Note
from strata.vault.snapshot import Snapshot

_COLONS = (":", "：")


class Highlight(NamedTuple):
    topic: Topic
    text: str
    entry: Entry
    stated: bool
    """It says itself what it is, and does not only stand under a heading that does."""
    score: float


def highlights(vault: Snapshot, notes: list[Note]) -> list[Highlight]:
    """In the journals' order, and each once."""
    view = View(vault, GENERATED_NOTE)
    found: dict[str, Highlight] = {}
    for line in (line for note in notes for line in _lines(view, note)):
        # A blocker that is written down every day is not routine; it is still a blocker.
        matters = line.topic is Topic.BLOCKER or line.entry.task or line.entry.tags or not is_routine(vault, line.entry)
        if matters and view.shows(line.entry) and view.shows_words(line.text, owner_of(vault, line.entry)):
            found.setdefault(phrase_key(plain(line.text)), line)
    return list(found.values())


def _lines(view: View, note: Note) -> Iterator[Highlight]:
    told_with_children: set[Entry] = set()
    heading = None
    for entry, score in _scored_entries(note).items():
        if entry.headings and entry.headings[-1] != heading:
            heading = entry.headings[-1]
            if topic := _topic_of_heading(heading.text):
                yield Highlight(topic, _in_context(entry, heading.text, entry.headings[:-1]), entry, True, score)
        if not (topic := topic_of(entry)):
            continue
        text, stated = _with_children(view, note, entry), bool(stated_topic(entry))
        if len(content_words(text)) < (1 if entry.task else 2) or _is_a_label(entry):
            continue
        if _is_noise(entry, topic, stated) or (entry.parent in told_with_children and not entry.task):
            continue
        if text != entry.text:
            told_with_children.add(entry)
        yield Highlight(topic, _in_context(entry, text, entry.headings), entry, stated, score)


def _scored_entries(note: Note) -> dict[Entry, float]:
    """Less a transcript and a host's notices."""
    return {passage.entry: score for passage, score in scored(note) if not passage.is_the_hosts}


def _is_noise(entry: Entry, topic: Topic | None, stated: bool) -> bool:
    """`No access to the database` reads like a status line, and is a blocker all the same."""
    kind = noise(entry.text)
    is_news = topic in (Topic.BLOCKER, Topic.DECISION, Topic.LESSON) or (stated and len(shape(entry.text)) > 2)
    return bool(kind) and not entry.task and not entry.tags and not (kind == STATUS_LINE and is_news)


def _is_a_label(entry: Entry) -> bool:
    """`**Lessons**:` only says what the lines under it are."""
    text = plain(entry.text)
    if not heading_topic(text):
        return False
    return text.endswith(_COLONS) or (len(content_words(text)) < 3 and "**" in entry.text)


def _topic_of_heading(text: str) -> Topic | None:
    """For a heading that is itself the news: `Importer rewrite ✅`, `Decision: keep SQLite`."""
    label, _, rest = plain(text).replace("：", ":").partition(":")
    if rest.strip() and (topic := heading_topic(label)):
        return topic
    names_the_work = rest.strip() or (len(content_words(text)) > 1 and not heading_topic(text))
    return Topic.DONE if names_the_work and is_finished_heading(text) else None


def _with_children(view: View, note: Note, entry: Entry) -> str:
    """A line that ends in a colon says nothing without the lines under it."""
    text = entry.text if entry.task in ("x", "X") else not_struck_out(entry)
    if not plain(text).endswith(_COLONS):
        return text
    if children := [child.text for child in note.family(entry)[1:8] if child.parent is entry and view.shows(child)]:
        return f"{text} {'; '.join(children)}"
    return f"{text} (code)" if b"```" in note.bytes_of(with_its_code(note, entry)) else ""


def _in_context(entry: Entry, text: str, headings: Sequence[Heading]) -> str:
    """A few words, such as `Decision: keep`, get the heading that says what they are about."""
    if len(content_words(text)) < 3 and not entry.task:
        for heading in reversed(headings):
            if heading.level > 1 and len(content_words(heading.text)) > 2:
                return f"{text} ({heading.text})"
    return text

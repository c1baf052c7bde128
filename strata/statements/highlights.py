"""A day's journals, boiled down to what was decided, finished, blocked, learned and left open, and what it was about.

Each is a statement of those journals, with its text made to stand alone.
"""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from strata.language.noise import STATUS_LINE, noise, shape
from strata.language.signals import Signal
from strata.language.topics import Topic, heading_topic, is_finished_heading, not_struck_out, stated_topic, topic_of
from strata.language.words import content_words, phrase_key
from strata.markdown.extent import with_its_code
from strata.markdown.quoting import plain
from strata.memory.visibility import GENERATED_NOTE, View
from strata.model.note import Entry, Heading, Note
from strata.model.statement import Statement
from strata.statements.gate import why_not_promotable
from strata.statements.passages import passages_in
from strata.statements.routine import routine_of
from strata.statements.standalone import retold, shown_by
from strata.statements.store import entry_of, statement_at
from strata.statements.subjects import subject_in
from strata.vault.snapshot import Snapshot

_ROUTINE_HEADING = Signal("routine_heading")
_COLONS = (":", "：")
_MOST_MAIN_POINTS = 10
_MOST_POINTS_WITH_NO_SUBJECT = 5


def highlights(vault: Snapshot, notes: list[Note]) -> dict[Statement, Topic]:
    """The notes' highlights, in order and each once. `worth.is_stated` is false if only a heading gives the topic."""
    view, by_words = View(vault, GENERATED_NOTE), dict[str, tuple[Statement, Topic]]()
    for note in notes:
        for entry, topic, text, is_stated in _entries_with_a_topic(view, note):
            if not (statement := statement_at(vault, note.path, entry.line)):
                continue
            # A blocker that is written down every day is not routine; it is still a blocker.
            matters = topic is Topic.BLOCKER or entry.task or entry.tags or not _is_routine(vault, entry, statement)
            if matters and view.shows(entry) and view.shows_words(text, statement.project):
                highlight = replace(statement, text=text, worth=replace(statement.worth, is_stated=is_stated))
                by_words.setdefault(phrase_key(plain(text)), (highlight, topic))
    return dict(by_words.values())


def main_points(vault: Snapshot, notes: list[Note], told: Iterable[Statement]) -> list[Statement]:
    """The passage that scores best for each subject, in the journals' order. Those in `told` are passed over."""
    taken = {entry_of(vault, statement) for statement in told}
    entries = {point: entry for note in notes for point, entry in _possible_points(vault, note) if entry not in taken}
    best: dict[str, Statement] = {}
    no_subject: list[Statement] = []
    for point in sorted(entries, key=lambda point: -point.worth.score):
        if point.subject:
            best.setdefault(point.subject.casefold(), point)
        elif len(no_subject) < _MOST_POINTS_WITH_NO_SUBJECT and not any(
            point.text == other.text or _are_nested(entries[point], entries[other]) for other in no_subject
        ):
            no_subject.append(point)
    chosen = sorted([*best.values(), *no_subject], key=lambda point: -point.worth.score)[:_MOST_MAIN_POINTS]
    return [point for point in entries if point in chosen]


def _is_routine(vault: Snapshot, entry: Entry, statement: Statement) -> bool:
    has_a_routine_heading = entry.headings and _ROUTINE_HEADING.match(entry.headings[-1].text)
    return bool(has_a_routine_heading) or routine_of(vault).includes(statement)


def _possible_points(vault: Snapshot, note: Note) -> Iterator[tuple[Statement, Entry]]:
    """The passages that could be main points, each with the widest subject above it, short of the journal's title."""
    view = View(vault, GENERATED_NOTE)
    for passage in passages_in(note):
        entry, statement = passage.entry, statement_at(vault, note.path, passage.line)
        if (
            statement
            and view.shows(entry)
            and not why_not_promotable(passage)
            and not _is_routine(vault, entry, statement)
        ):
            text = retold(passage, None, shown_by(view)).text
            subjects = (subject_in(heading.text) for heading in entry.headings if heading.level > 1)
            subject = next(filter(None, subjects), "")
            if subject and subject not in text:
                text = f"{subject}: {text}"
            if view.shows_words(text, statement.project):
                yield replace(statement, text=text, subject=subject), entry


def _are_nested(entry: Entry, other: Entry) -> bool:
    return entry in other.lineage() or other in entry.lineage()


def _entries_with_a_topic(view: View, note: Note) -> Iterator[tuple[Entry, Topic, str, bool]]:
    """The entries that have a topic, with it, their text, and whether they state it themselves. Chats have none."""
    told_with_children: set[Entry] = set()
    heading = None
    for entry in dict.fromkeys(passage.entry for passage in passages_in(note) if not passage.is_from_host):
        if entry.headings and entry.headings[-1] != heading:
            heading = entry.headings[-1]
            if topic := _topic_of_heading(heading.text):
                yield entry, topic, _in_context(entry, heading.text, entry.headings[:-1]), True
        if not (topic := topic_of(entry)):
            continue
        text, stated = _with_children(view, note, entry), bool(stated_topic(entry))
        if len(content_words(text)) < (1 if entry.task else 2) or _is_a_label(entry):
            continue
        if _is_noise(entry, topic, stated) or (entry.parent in told_with_children and not entry.task):
            continue
        if text != entry.text:
            told_with_children.add(entry)
        yield entry, topic, _in_context(entry, text, entry.headings), stated


def _is_noise(entry: Entry, topic: Topic | None, stated: bool) -> bool:
    """True if it is noise and no news. `No access to the database` reads like a status line, but is a blocker."""
    kind = noise(entry.text)
    is_news = topic in (Topic.BLOCKER, Topic.DECISION, Topic.LESSON) or (stated and len(shape(entry.text)) > 2)
    return bool(kind) and not entry.task and not entry.tags and not (kind == STATUS_LINE and is_news)


def _is_a_label(entry: Entry) -> bool:
    """True for a line such as `**Lessons**:`, which only says what the lines under it are."""
    text = plain(entry.text)
    if not heading_topic(text):
        return False
    return text.endswith(_COLONS) or (len(content_words(text)) < 3 and "**" in entry.text)


def _topic_of_heading(text: str) -> Topic | None:
    """The topic of a heading that is itself the news: `Importer rewrite ✅`, `Decision: keep SQLite`."""
    label, _, rest = plain(text).replace("：", ":").partition(":")
    if rest.strip() and (topic := heading_topic(label)):
        return topic
    names_the_work = rest.strip() or (len(content_words(text)) > 1 and not heading_topic(text))
    return Topic.DONE if names_the_work and is_finished_heading(text) else None


def _with_children(view: View, note: Note, entry: Entry) -> str:
    """The entry's text and, if that ends in a colon, the lines under it. Nothing if the colon leads to nothing."""
    text = entry.text if entry.task in ("x", "X") else not_struck_out(entry)
    if not plain(text).endswith(_COLONS):
        return text
    if children := [child.text for child in note.family(entry)[1:8] if child.parent is entry and view.shows(child)]:
        return f"{text} {'; '.join(children)}"
    return f"{text} (code)" if b"```" in note.bytes_of(with_its_code(note, entry)) else ""


def _in_context(entry: Entry, text: str, headings: Sequence[Heading]) -> str:
    """The text and, if it is only a few words such as `Decision: keep`, the heading that says what it is about."""
    if len(content_words(text)) < 3 and not entry.task:
        for heading in reversed(headings):
            if heading.level > 1 and len(content_words(heading.text)) > 2:
                return f"{text} ({heading.text})"
    return text

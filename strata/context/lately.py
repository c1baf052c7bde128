"""Where the work stands by the journals: what they have decided, finished, blocked and left open, and still holds."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import chain, islice, zip_longest

from msgspec.structs import replace

from strata.context.stock import Item, Section
from strata.language.changes import says_it_is_unblocked
from strata.language.key_words import key_words
from strata.language.noise import noise
from strata.language.sentences import sentences
from strata.language.topics import Topic, stated_topic
from strata.markdown.pictures import without_picture_data
from strata.markdown.tags import without_bookkeeping
from strata.memory.visibility import View
from strata.model.note import Entry, Form, Note
from strata.model.statement import Statement, Verb, Voice
from strata.model.wording import clipped
from strata.statements.highlights import highlights
from strata.statements.passages import Passage, passages_in
from strata.statements.reading import sentence_of
from strata.statements.store import statement_at, statements_in
from strata.timeline.relations import Sureness
from strata.timeline.timeline import timeline_of
from strata.vault.snapshot import Project, Snapshot

_DAYS_OF_A_PROJECT = 30
_DAYS_WITH_NO_PROJECT = 5
_DAYS_OF_OTHER_LINES = 3
_DAYS_LOOKED_AT = 120
"""All count days with a journal, so that a holiday ages nothing."""
_LONGEST_TEXT = 320
_LEAD = re.compile(r"(?:\d\d?:\d\d(?: ?[ap]m)?[ :–—-]+)?(?:\*\*What\*\*: )?", re.IGNORECASE)

_LABELS = {
    Topic.BLOCKER: "Blocked",
    Topic.OPEN: "Next, and still open",
    Topic.DECISION: "Decided or changed",
    Topic.DONE: "Finished",
    None: "",
}

WorkLines = dict[Statement, Topic | None]
"""Oldest first, each with its text made to stand alone. One with no topic is a plain line about a project."""


def progress_of(view: View, project: Project | None) -> WorkLines:
    """A project's or, with none, that of the lines that name none."""
    vault, name = view.vault, project.name if project else ""
    days = [paths for day, paths in vault.journals.items() if day <= vault.today][-_DAYS_LOOKED_AT:]
    by_note = statements_in(vault, chain.from_iterable(days))
    about_it = (
        [path for path in paths if any(line.project == name for line in by_note[path])] for paths in reversed(days)
    )
    read = ([pair for path in paths for pair in _of_a_journal(view, vault.note(path), name)] for paths in about_it)
    latest = list(islice(filter(None, read), _DAYS_OF_A_PROJECT if project else _DAYS_WITH_NO_PROJECT))
    return dict(chain.from_iterable(reversed(latest)))


def items_of(vault: Snapshot, progress: WorkLines, *, remark: str = "") -> Iterator[Item]:
    """What still holds. Each topic takes its turn, newest first, so that many tasks do not crowd the decisions out."""
    standing = _still_standing(vault, progress)
    by_topic = ([line for line in standing if progress[line] is topic] for topic in _LABELS)
    in_order = (sorted(alike, key=lambda line: _order(line, progress[line]), reverse=True) for alike in by_topic)
    for line in filter(None, chain.from_iterable(zip_longest(*in_order))):
        text, subject = clipped(without_picture_data(line.text), _LONGEST_TEXT), without_bookkeeping(line.subject)
        if subject and not line.project and subject.casefold() not in text.casefold():
            text = f"{subject}: {text}"
        section, label = (Section.LATELY, _LABELS[progress[line]] + remark) if progress[line] else (Section.DIARY, "")
        yield Item(section, label, f"- {line.day} {text}", line.path, (line.line, line.last_line), bool(line.project))


def _still_standing(vault: Snapshot, progress: WorkLines) -> list[Statement]:
    """Newest first, and each once."""
    last_days = sorted({line.order[0] for line in progress})[-_DAYS_OF_OTHER_LINES:]
    standing: dict[object, Statement] = {}
    for line, topic in reversed(progress.items()):
        may_end = topic not in (None, Topic.DONE)
        if (topic or line.day in last_days) and not (may_end and timeline_of(vault).ending_of(line, Sureness.LIKELY)):
            standing.setdefault((key_words(line.text) | key_words("" if line.project else line.subject), topic), line)
    return list(standing.values())


def _order(line: Statement, topic: Topic | None) -> tuple[date, float]:
    """Of one day's decisions, the last may undo the first."""
    return line.order[0], line.line if topic is Topic.DECISION else line.worth.score


def _of_a_journal(view: View, note: Note, project: str) -> Iterator[tuple[Statement, Topic | None]]:
    """What a journal only quotes, from a mail, a page or a chat, is no news of its own."""
    vault = view.vault
    marked = {line.line: (line, topic) for line, topic in highlights(vault, [note]).items() if topic in _LABELS}
    names = [project, *(alias for alias, named in vault.aliases.items() if named.name == project)] if project else []
    found: dict[Entry, tuple[Statement, Topic | None]] = {}
    for passage in passages_in(note):
        entry, statement = passage.entry, statement_at(vault, note.path, passage.line)
        if not statement or statement.project != project or statement.voice not in (Voice.OWNER, Voice.AGENT):
            continue
        told = marked.get(entry.line) or _unmarked(passage, statement)
        if told and entry not in found and view.shows(entry):
            found[entry] = replace(told[0], text=_bare(told[0].text, names)), told[1]
    for entry, (statement, topic) in _with_their_lists(view, found, names).items():
        yield from _by_sentence(entry, statement, topic)


def _unmarked(passage: Passage, statement: Statement) -> tuple[Statement, Topic | None] | None:
    """Most lines have no word such as `decided`. Outside a project, only changes and rules are worth the room."""
    if passage.entry.task or passage.introduces or noise(passage.text):
        return None
    is_a_change = any(update.old or update.verb is not Verb.SETS or statement.project for update in statement.updates)
    if statement.worth.is_a_standing_rule or is_a_change:
        return statement, Topic.DECISION
    if not statement.project or passage.text.startswith("**How**"):
        return None
    return statement, Topic.DONE if statement.is_done or statement.ends_a_wait else None


def _with_their_lists(
    view: View, found: dict[Entry, tuple[Statement, Topic | None]], names: list[str]
) -> dict[Entry, tuple[Statement, Topic | None]]:
    """A line of a list that is no news by itself goes with the item above it."""
    whole: dict[Entry, tuple[Statement, Topic | None]] = {}
    for entry, (statement, topic) in found.items():
        top = [entry, *(outer for outer in entry.lineage() if outer.kind is Form.ITEM)][-1]
        words = _bare(top.text, names)
        if not topic and top is not entry and len(key_words(words)) > 1 and view.shows(top):
            head, its_topic = whole.get(top) or (replace(statement, text=words, line=top.line), None)
            joint = " " if head.text.endswith(":") else " · "
            whole[top] = replace(head, text=f"{head.text}{joint}{statement.text}"), its_topic
        else:
            whole[entry] = statement, topic
    return whole


def _bare(text: str, names: list[str]) -> str:
    """Without its time, and without a name of the project as a label."""
    text = _LEAD.sub("", text, count=1)
    return re.sub(rf"(?i)^\**(?:{'|'.join(map(re.escape, names))})\**[:：]\** *", "", text) if names else text


def _by_sentence(entry: Entry, statement: Statement, topic: Topic | None) -> Iterator[tuple[Statement, Topic | None]]:
    """`Finished the importer. Next: the exporter.` is two lines, and each can end by itself."""
    first, *rest = sentences(statement.text) or [""]
    pieces = [(first, topic)]
    for sentence in rest:
        own = stated_topic(replace(entry, text=sentence, tags=frozenset(), task=""))
        if own in (Topic.OPEN, Topic.BLOCKER) or (own is Topic.DECISION and pieces[-1][1] is not own):
            pieces.append((sentence, own))
        else:
            pieces[-1] = f"{pieces[-1][0]} {sentence}", pieces[-1][1]
    for text, its_topic in pieces:
        is_cleared = its_topic is Topic.BLOCKER and says_it_is_unblocked(text)
        yield sentence_of(statement, text, its_topic), Topic.DONE if is_cleared else its_topic

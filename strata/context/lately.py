"""Where the work stands by the journals: what they have decided, finished, blocked and left open, and still holds."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import chain, islice, zip_longest

from msgspec.structs import replace

from strata.context.stock import Item, Section
from strata.language.changes import says_it_is_unblocked
from strata.language.key_words import key_words, size_of
from strata.language.noise import noise
from strata.language.sentences import first_sentence, sentences
from strata.language.topics import Topic, stated_topic
from strata.markdown.pictures import without_picture_data
from strata.markdown.quoting import plain
from strata.markdown.tags import without_bookkeeping
from strata.memory.visibility import View
from strata.model.note import Entry, Form, Note
from strata.model.statement import Statement, Update, Verb, Voice
from strata.model.wording import clipped
from strata.statements.highlights import highlights
from strata.statements.passages import Passage, passages_in
from strata.statements.reading import sentence_of
from strata.statements.store import statement_at, statements_in
from strata.timeline.relations import Sureness
from strata.timeline.timeline import timeline_of
from strata.vault.snapshot import Project, Snapshot

_KEY_WORDS_OF_A_PLAIN_REVERSAL = 7
_DAYS_OF_A_PROJECT = 30
_DAYS_WITH_NO_PROJECT = 5
_DAYS_OF_OTHER_LINES = 3
_DAYS_LOOKED_AT = 120
"""These four count only days with a journal, so that a holiday ages nothing."""
_LONGEST_LINE = 320
_TIME_OR_WHAT = re.compile(r"(?:\d\d?:\d\d(?: ?[ap]m)?[ :–—-]+)?(?:\*\*What\*\*: )?", re.IGNORECASE)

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
    """The latest journal lines about the project or, without one, those that name no project."""
    vault, name = view.vault, project.name if project else ""
    days = [paths for day, paths in vault.journals.items() if day <= vault.today][-_DAYS_LOOKED_AT:]
    by_note = statements_in(vault, chain.from_iterable(days))
    about_it = (
        [path for path in paths if any(line.project == name for line in by_note[path])] for paths in reversed(days)
    )
    read = ([pair for path in paths for pair in _work_lines_in(view, vault.note(path), name)] for paths in about_it)
    latest = list(islice(filter(None, read), _DAYS_OF_A_PROJECT if project else _DAYS_WITH_NO_PROJECT))
    return dict(chain.from_iterable(reversed(latest)))


def items_of(vault: Snapshot, progress: WorkLines, *, remark: str = "") -> Iterator[Item]:
    """Items for what still holds. Topics take turns, newest first, so that many tasks do not crowd decisions out."""
    standing = _still_standing(vault, progress)
    by_topic = ([line for line in standing if progress[line] is topic] for topic in _LABELS)
    in_order = (sorted(alike, key=lambda line: _sort_key(line, progress[line]), reverse=True) for alike in by_topic)
    for line in filter(None, chain.from_iterable(zip_longest(*in_order))):
        text, subject = clipped(without_picture_data(line.text), _LONGEST_LINE), without_bookkeeping(line.subject)
        if subject and not line.project and subject.casefold() not in text.casefold():
            text = f"{subject}: {text}"
        section, label = (Section.LATELY, _LABELS[progress[line]] + remark) if progress[line] else (Section.DIARY, "")
        yield Item(section, label, f"- {line.day} {text}", line.path, (line.line, line.last_line), bool(line.project))


def _still_standing(vault: Snapshot, progress: WorkLines) -> list[Statement]:
    """The lines that nothing later has ended, newest first and each once."""
    last_days = sorted({line.order[0] for line in progress})[-_DAYS_OF_OTHER_LINES:]
    standing: dict[object, Statement] = {}
    for line, topic in reversed(progress.items()):
        may_end = topic not in (None, Topic.DONE)
        if (topic or line.day in last_days) and not (may_end and timeline_of(vault).ending_of(line, Sureness.LIKELY)):
            standing.setdefault((key_words(line.text) | key_words("" if line.project else line.subject), topic), line)
    return list(standing.values())


def _sort_key(line: Statement, topic: Topic | None) -> tuple[date, float]:
    """A sort key: the day, then the score. Decisions go by line instead, since a day's last may undo its first."""
    return line.order[0], line.line if topic is Topic.DECISION else line.worth.score


def _work_lines_in(view: View, note: Note, project: str) -> Iterator[tuple[Statement, Topic | None]]:
    """A journal's lines about the project, with topics. What it only quotes from a mail, page or chat is left out."""
    vault = view.vault
    marked = {line.line: (line, topic) for line, topic in highlights(vault, [note]).items() if topic in _LABELS}
    names = [project, *(alias for alias, named in vault.aliases.items() if named.name == project)] if project else []
    lines: dict[Entry, tuple[Statement, Topic | None]] = {}
    for passage in passages_in(note):
        entry, statement = passage.entry, statement_at(vault, note.path, passage.line)
        if not statement or statement.project != project or statement.voice not in (Voice.OWNER, Voice.AGENT):
            continue
        with_topic = marked.get(entry.line) or _with_implied_topic(passage, statement)
        if with_topic and entry not in lines and view.shows(entry):
            lines[entry] = replace(with_topic[0], text=_without_prefixes(with_topic[0].text, names)), with_topic[1]
    for entry, (statement, topic) in _with_their_lists(view, lines, names).items():
        yield from _by_sentence(entry, statement, topic)


def _with_implied_topic(passage: Passage, statement: Statement) -> tuple[Statement, Topic | None] | None:
    """A topic for a line with no word such as `decided`. Outside a project, only changes and rules are worth room."""
    if passage.entry.task or passage.introduces or noise(passage.text):
        return None
    is_a_change = any(statement.project or _is_worth_telling(statement, update) for update in statement.updates)
    if statement.worth.is_a_standing_rule or is_a_change:
        return statement, Topic.DECISION
    if not statement.project or passage.text.startswith("**How**"):
        return None
    return statement, Topic.DONE if statement.is_done or statement.ends_a_wait else None


def _is_worth_telling(statement: Statement, update: Update) -> bool:
    """True for a change from a named value, and for a reversal that is all the line says."""
    if update.verb is Verb.SETS:
        # Two numbers or paths with no subject are a line of a log.
        return bool(update.old) and (bool(update.subject) or not re.search(r"[\d/]", update.old))
    opens_with_it = key_words(update.subject) & key_words(first_sentence(plain(statement.text)))
    return bool(opens_with_it) and size_of(statement.words) <= _KEY_WORDS_OF_A_PLAIN_REVERSAL


def _with_their_lists(
    view: View, lines: dict[Entry, tuple[Statement, Topic | None]], names: list[str]
) -> dict[Entry, tuple[Statement, Topic | None]]:
    """The lines, with each list item that is no news by itself joined to the outermost item above it."""
    joined: dict[Entry, tuple[Statement, Topic | None]] = {}
    for entry, (statement, topic) in lines.items():
        top = [entry, *(outer for outer in entry.lineage() if outer.kind is Form.ITEM)][-1]
        words = _without_prefixes(top.text, names)
        if not topic and top is not entry and len(key_words(words)) > 1 and view.shows(top):
            head, its_topic = joined.get(top) or (replace(statement, text=words, line=top.line), None)
            joint = " " if head.text.endswith(":") else " · "
            joined[top] = replace(head, text=f"{head.text}{joint}{statement.text}"), its_topic
        else:
            joined[entry] = statement, topic
    return joined


def _without_prefixes(text: str, names: list[str]) -> str:
    """The text without its time, and without a name of the project as a label."""
    text = _TIME_OR_WHAT.sub("", text, count=1)
    return re.sub(rf"(?i)^\**(?:{'|'.join(map(re.escape, names))})\**[:：]\** *", "", text) if names else text


def _by_sentence(entry: Entry, statement: Statement, topic: Topic | None) -> Iterator[tuple[Statement, Topic | None]]:
    """Splits a line such as `Finished the importer. Next: the exporter.`, so that each part can end by itself."""
    first, *rest = sentences(statement.text) or [""]
    pieces = [(first, topic)]
    for sentence in rest:
        stated = stated_topic(replace(entry, text=sentence, tags=frozenset(), task=""))
        if stated in (Topic.OPEN, Topic.BLOCKER) or (stated is Topic.DECISION and pieces[-1][1] is not stated):
            pieces.append((sentence, stated))
        else:
            pieces[-1] = f"{pieces[-1][0]} {sentence}", pieces[-1][1]
    for text, its_topic in pieces:
        is_cleared = its_topic is Topic.BLOCKER and says_it_is_unblocked(text)
        yield sentence_of(statement, text, its_topic), Topic.DONE if is_cleared else its_topic

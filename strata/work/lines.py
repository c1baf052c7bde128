"""The lines in which the journals decide, finish, block and leave open some work, and which of those still hold."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import chain, islice

from msgspec.structs import replace

from strata.language.changes import says_it_is_done, says_it_is_unblocked
from strata.language.key_words import key_words, size_of, topic_words
from strata.language.noise import noise
from strata.language.sentences import first_sentence, sentences
from strata.language.signals import Signal
from strata.language.topics import Topic, not_struck_out, stated_topic, topic_of
from strata.markdown.quoting import plain
from strata.memory.breaks import calendar_days_for
from strata.memory.visibility import View
from strata.model.note import Entry, Form, Note
from strata.model.statement import Kind, Statement, Update, Verb, Voice
from strata.statements.highlights import highlights
from strata.statements.passages import Passage, passages_in
from strata.statements.reading import sentence_of
from strata.statements.store import entry_of, journal_statements, statement_at, statements_in
from strata.timeline.relations import Effect, Sureness
from strata.timeline.timeline import timeline_of
from strata.vault.snapshot import Project, Snapshot, remembered

_KEY_WORDS_OF_A_PLAIN_REVERSAL = 7
_DAYS_OF_A_PROJECT = 30
_DAYS_WITH_NO_PROJECT = 5
_DAYS_OF_OTHER_LINES = 3
_DAYS_LOOKED_AT = 120
"""These four count only days with a journal, so that a holiday ages nothing."""
_FRAMING = Signal("framing_prefix")
_HOW = Signal("how_field")
_OUTCOME = Signal("outcome_field")
_NOT_OVER = Signal("in_progress")
_UNDER_WAY = Signal("under_way")
_FINISHED = Signal("finished")
_TIME_AND_LABELS = re.compile(r"^[\W\d]*(?:x\] )?(?:[\w -]{1,30}[:：] *)*")
_FEWEST_WORDS_OF_SOME_WORK = 2

WorkLines = dict[Statement, Topic | None]
"""Oldest first, each with its text made to stand alone. One with no topic is a plain line about a project."""


def progress_of(view: View, project: Project | None, since: date = date.min) -> WorkLines:
    """The latest journal lines about the project or, without one, those that name no project."""
    vault, name = view.vault, project.name if project else ""
    # No later line ends a step that belongs to no project, so age must.
    first = date.min if project else vault.today - timedelta(calendar_days_for(vault, vault.settings.recent_days))
    days = [paths for day, paths in vault.journals.items() if max(first, since) <= day <= vault.today][
        -_DAYS_LOOKED_AT:
    ]
    by_note = statements_in(vault, chain.from_iterable(days))
    about_it = (
        [path for path in paths if any(line.project == name for line in by_note[path])] for paths in reversed(days)
    )
    read = ([pair for path in paths for pair in _work_lines_in(view, vault.note(path), name)] for paths in about_it)
    latest = list(islice(filter(None, read), _DAYS_OF_A_PROJECT if project else _DAYS_WITH_NO_PROJECT))
    return dict(chain.from_iterable(reversed(latest)))


def still_standing(vault: Snapshot, progress: WorkLines) -> list[Statement]:
    """The lines that nothing later has ended, newest first and each once."""
    last_days = sorted({line.order[0] for line in progress})[-_DAYS_OF_OTHER_LINES:]
    standing: dict[object, Statement] = {}
    for line, topic in reversed(progress.items()):
        may_end = topic not in (None, Topic.DONE)
        if (topic or line.day in last_days) and not (may_end and is_over(vault, line)):
            standing.setdefault((key_words(line.text) | key_words("" if line.project else line.subject), topic), line)
    return list(standing.values())


def is_over(vault: Snapshot, line: Statement) -> bool:
    """True if a later line has ended it. A blocker also ends with the work that it was told with."""
    timeline = timeline_of(vault)
    blocked = _work_told_with(vault, line) if line.kind is Kind.BLOCKER and line.is_of_a_journal else []
    endings = (timeline.ending_of(work, Sureness.LIKELY) for work in blocked)
    is_finished = any(ending and ending.effect is Effect.FINISHES for ending in endings)
    return is_finished or _was_cancelled(vault, line) or bool(timeline.ending_of(line, Sureness.LIKELY))


def quotable_sentences(source: str) -> list[str]:
    """Those of a journal's lines, each without its time and its labels, as a status note or a report would quote it."""
    return [_TIME_AND_LABELS.sub("", sentence) for line in source.splitlines() for sentence in sentences(plain(line))]


def is_under_way(text: str) -> bool:
    """True if all that it says is that some work has begun or goes on."""
    return bool(text) and all(map(_UNDER_WAY.match, sentences(text)))


def _was_cancelled(vault: Snapshot, task: Statement) -> bool:
    """True if a later journal has the task again, struck out or with `-` in its box."""
    words = task.words - key_words(task.project)
    again = (line for line in _by_their_words(vault).get((task.project, words), ()) if line.order > task.order)
    entry = next((entry_of(vault, line) for line in reversed(list(again))), None) if task.is_open_work else None
    return bool(entry and (entry.task == "-" or not key_words(not_struck_out(entry)) - key_words(task.project)))


@remembered
def _by_their_words(vault: Snapshot) -> dict[tuple[str, frozenset[str]], list[Statement]]:
    """The journals' lines that tell of nothing that has happened, by project and key words."""
    lines: dict[tuple[str, frozenset[str]], list[Statement]] = {}
    for line in (line for line in journal_statements(vault) if not line.is_asserted):
        lines.setdefault((line.project, line.words - key_words(line.project)), []).append(line)
    return lines


def is_a_decision(line: Statement) -> bool:
    """True if it says so itself, and is not only a change."""
    return line.kind is Kind.DECISION and line.worth.is_stated


def is_more_than_a_chore(vault: Snapshot, line: Statement) -> bool:
    """True for finished work that is a milestone, has an Outcome or a tick, or is said in so many words to be done."""
    if line.kind is Kind.MILESTONE or line.know_how or _FINISHED.search(first_sentence(plain(line.text))):
        return True
    entry = entry_of(vault, line)
    return bool(entry and entry.task)


def as_a_task(line: Statement, text: str) -> Statement:
    """`Started the importer` as the work to be done, which a report of that work can end."""
    task = sentence_of(line, _UNDER_WAY.removed_from(text).strip(), Topic.OPEN)
    return replace(task, has_a_next_step=False, is_done=False, updates=())


def _work_told_with(vault: Snapshot, blocker: Statement) -> list[Statement]:
    """The work that its own item or the one above tells of, and that which its section has under way and it names."""
    if not (entry := entry_of(vault, blocker)):
        return []
    names = _names_of(vault, blocker.project)
    section = (other for other in vault.note(entry.path).entries if other.headings == entry.headings)
    found = []
    for item in section:
        work = first_sentence(_without_prefixes(item.text, names))
        is_its_label = item is entry.parent_item and len(key_words(work)) >= _FEWEST_WORDS_OF_SOME_WORK
        is_named = item in entry.lineage() or not topic_words(work).isdisjoint(
            blocker.words - key_words(blocker.project)
        )
        if (_UNDER_WAY.match(work) and is_named) or (is_its_label and not says_it_is_done(work)):
            found.append(as_a_task(blocker, work))
    return found


def _names_of(vault: Snapshot, project: str) -> list[str]:
    return [project, *(alias for alias, named in vault.aliases.items() if named.name == project)] if project else []


def _work_lines_in(view: View, note: Note, project: str) -> Iterator[tuple[Statement, Topic | None]]:
    """A journal's lines about the project, with topics. What it only quotes from a mail, page or chat is left out."""
    vault, names = view.vault, _names_of(view.vault, project)
    marked = {line.line: (line, topic) for line, topic in highlights(vault, [note]).items()}
    lines: dict[Passage, tuple[Statement, Topic | None]] = {}
    for passage in passages_in(note):
        entry, statement = passage.entry, statement_at(vault, note.path, passage.line)
        if not statement or statement.project != project or statement.voice not in (Voice.OWNER, Voice.AGENT):
            continue
        if _is_a_field_of_a_record(passage) or not view.shows(entry):
            continue
        known = _with_stated_topic(passage, statement, marked)
        if with_topic := _as_finished_work(view, passage, statement, known) or _with_implied_topic(passage, statement):
            lines[passage] = replace(with_topic[0], text=_without_prefixes(with_topic[0].text, names)), with_topic[1]
    for entry, statement, topic in _with_their_lists(view, lines, names):
        yield from _by_sentence(entry, statement, topic)


def _with_stated_topic(
    passage: Passage, statement: Statement, highlighted: dict[int, tuple[Statement, Topic]]
) -> tuple[Statement, Topic | None] | None:
    """A highlight is of a whole entry, so one with several passages is read line by line. A lesson is not work."""
    if passage.text.startswith(passage.entry.text):
        line, topic = highlighted.get(passage.line) or (statement, None)
    else:
        line, topic = statement, topic_of(replace(passage.entry, text=passage.text))
    return (line, topic) if topic not in (None, Topic.LESSON) else None


def _is_a_field_of_a_record(passage: Passage) -> bool:
    """True for a How or an Outcome, which says nothing without the work that it stands under."""
    is_a_field = _HOW.match(plain(passage.text[:40])) or _OUTCOME.match(plain(passage.text[:40]))
    return bool(is_a_field and passage.entry.parent_item)


def _as_finished_work(
    view: View, passage: Passage, statement: Statement, known: tuple[Statement, Topic | None] | None
) -> tuple[Statement, Topic | None] | None:
    """A record of work, as what it was and what came of it. Any other line stays as it is `known`."""
    fields = [detail for detail in passage.details if _is_a_field_of_a_record(detail) and view.shows(detail.entry)]
    if not fields or statement.is_open_work or (known and known[1] is not Topic.DONE):
        return known
    if is_a_decision(statement):
        return statement, Topic.DECISION
    outcomes = (text[label.end() :] for field in fields if (label := _OUTCOME.match(text := plain(field.text))))
    outcome = next(outcomes, "")
    if _NOT_OVER.search(f"{plain(statement.text)} {outcome}") and not known:
        return None
    what, *steps = re.split(r"(?<=[.!]) (?=Next: |Blocked: )", statement.text)
    text = " ".join([f"{what.rstrip('.。')} — {outcome}" if outcome else what, *steps])
    return replace(statement, text=text, is_done=True), Topic.DONE


def _with_implied_topic(passage: Passage, statement: Statement) -> tuple[Statement, Topic | None] | None:
    """A topic for a line with no word such as `decided`. Outside a project, only changes and rules are worth room."""
    if passage.entry.task or passage.introduces or noise(passage.text):
        return None
    is_a_change = any(statement.project or _is_worth_telling(statement, update) for update in statement.updates)
    if statement.worth.is_a_standing_rule or is_a_change or (statement.project and is_a_decision(statement)):
        return statement, Topic.DECISION
    if not statement.project or _HOW.match(plain(passage.text[:40])):
        return None
    is_finished = statement.is_done or statement.ends_a_wait or statement.kind is Kind.MILESTONE
    return statement, Topic.DONE if is_finished else None


def _is_worth_telling(statement: Statement, update: Update) -> bool:
    """True for a change from a named value, and for a reversal that is all the line says."""
    if update.verb is Verb.SETS:
        # Two numbers or paths with no subject are a line of a log.
        return bool(update.old) and (bool(update.subject) or not re.search(r"[\d/]", update.old))
    opens_with_it = key_words(update.subject) & key_words(first_sentence(plain(statement.text)))
    return bool(opens_with_it) and size_of(statement.words) <= _KEY_WORDS_OF_A_PLAIN_REVERSAL


def _with_their_lists(
    view: View, lines: dict[Passage, tuple[Statement, Topic | None]], names: list[str]
) -> list[tuple[Entry, Statement, Topic | None]]:
    """The lines, with each list item that is no news by itself joined to the outermost item above it."""
    joined: dict[int, tuple[Entry, Statement, Topic | None]] = {}
    for passage, (statement, topic) in lines.items():
        entry = passage.entry
        top = [entry, *(outer for outer in entry.lineage() if outer.kind is Form.ITEM)][-1]
        words = _without_prefixes(top.text, names)
        if not topic and top is not entry and len(key_words(words)) > 1 and view.shows(top):
            _, head, its_topic = joined.get(top.line) or (top, replace(statement, text=words, line=top.line), None)
            joint = " " if head.text.endswith(":") else " · "
            joined[top.line] = top, replace(head, text=f"{head.text}{joint}{statement.text}"), its_topic
        else:
            joined[passage.line] = entry, statement, topic
    return list(joined.values())


def _without_prefixes(text: str, names: list[str]) -> str:
    """The text without its time, and without a name of the project as a label."""
    while prefix := _FRAMING.match(text):
        text = text[prefix.end() :]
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

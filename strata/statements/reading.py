"""Works out the statements of one note."""

from copy import copy
from datetime import date
from functools import lru_cache
from zlib import crc32

from msgspec.structs import replace

from strata.language import facts
from strata.language.changes import is_a_bare_undoing, is_of_the_past, says_a_wait_is_over, says_it_is_done, updates_in
from strata.language.key_words import key_words
from strata.language.noise import noise, shape
from strata.language.sentences import sentences
from strata.language.signals import Signal
from strata.language.topics import Topic, topic_of
from strata.markdown.entries import read_note
from strata.markdown.parts import Part, parts_of
from strata.markdown.quoting import plain
from strata.markdown.tags import source_named
from strata.memory.owner import owners_names
from strata.memory.projects import owner_of
from strata.model.note import Entry, Form, Note, name_of_note
from strata.model.statement import Kind, Statement, Update, Verb, Voice, Worth
from strata.model.suggestion import Place
from strata.records.receipts import receipt_for
from strata.statements.days import day_of
from strata.statements.gate import has_happened, makes_the_cut, why_not_promotable
from strata.statements.kinds import reads_as_a_standing_rule, stated_kind, unstated_kind, voice_of
from strata.statements.know_how import know_how_in
from strata.statements.passages import Passage, passages_in
from strata.statements.scores import scored
from strata.statements.standalone import retold
from strata.statements.subjects import subject_in, subject_of, subject_words
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_IS_OPEN = Signal("is_open")
_OPEN_ITEMS_HEADING = Signal("open_items_heading")
_NEXT_STEP = Signal("next_step")
_NEXT_HEADING = Signal("next_heading")
_COMES_AGAIN = Signal("comes_again")

_LONGEST_TEXT = 1_000
_LONGEST_HEADING = 40
_LINES_OF_ONE_THOUGHT = 2


def read_statements(vault: Snapshot, note: Note, today: date) -> list[Statement]:
    """One for each entry, in the note's order. Of a journal, one for each passage that is not in a saved chat."""
    if note.outline.generated or note.is_a_drawing:
        return []
    if vault.layout.role(note.path) is Role.JOURNAL:
        day = vault.layout.day_of(note.path)
        return _without_undone_updates([statement_of_passage(vault, *pair, day) for pair in scored(note)])
    passages = {passage.entry: passage for passage in reversed(passages_in(note))}
    parts = ((part, part.entry) for part in parts_of(note).walk() if part.entry and part.text)
    return [_of_an_entry(vault, part, entry, passages.get(entry), today) for part, entry in parts]


def statement_of_passage(
    vault: Snapshot, passage: Passage, score: float, day: date | None, *, is_wanted: bool = False
) -> Statement:
    """Of a journal. One that `is_wanted` may rise whatever it scores."""
    above = [*(lead_in.text for lead_in in passage.lead_ins()), *(head.text for head in passage.entry.headings)]
    stated = (
        None if passage.is_from_host else stated_kind(passage, names_a_project=bool(owner_of(vault, passage.entry)))
    )
    statement = _statement(vault, passage, stated, subject_of(passage), above, day)
    return replace(statement, worth=_worth(passage, score, bool(stated), is_wanted, bool(statement.project)))


def statement_of_text(vault: Snapshot, text: str, path: str) -> Statement | None:
    """What these words would be as the only entry of the note at `path`. None if they would be no entry."""
    note = read_note(path, f"- {' '.join(text.split())}\n".encode())
    return next(iter(read_statements(vault, note, vault.today)), None)


def _of_an_entry(vault: Snapshot, part: Part, entry: Entry, first_passage: Passage | None, today: date) -> Statement:
    """An entry leaves its note whole, so it is one statement however many lines it has."""
    passage = copy(first_passage) if first_passage else Passage(entry, "", entry.line, 0)
    passage.text, passage.last_line = entry.text, part.last_line
    outers = [outer for outer in part.ancestors() if outer.text and not outer.is_the_whole]
    names = (outer.entry.title or outer.text if outer.entry else outer.text for outer in outers)
    subject = next((name for name in map(subject_in, names) if subject_words(name)), "")
    table_head = part.source().partition(b"\n")[0].decode() if entry.kind is Form.ROW else ""
    is_a_topic = vault.layout.role(entry.path) is Role.TOPIC
    above = [*(outer.text for outer in outers), table_head, name_of_note(entry.path) if is_a_topic else ""]
    stated = stated_kind(passage, names_a_project=bool(owner_of(vault, entry)))
    statement = _statement(vault, passage, stated, subject, above, day_of(vault, part, today))
    source = source_named(part.note.bytes_of(entry).partition(b"\n")[0])
    path = f"{source}.md" if source else vault.layout.paths.inbox if "recorded" in entry.fields else ""
    receipt = receipt_for(vault, entry.id)
    paths = [path] if path else [source.path for source in receipt.sources] if receipt else []
    return replace(statement, sources=tuple(Place(path, 0) for path in dict.fromkeys(paths)))


def _statement(
    vault: Snapshot, passage: Passage, stated: Kind | None, subject: str, above: list[str], day: date | None
) -> Statement:
    entry, text, project = passage.entry, passage.text[:_LONGEST_TEXT], owner_of(vault, passage.entry)
    voice = voice_of(vault, passage)
    kind = Kind.NOISE if voice is Voice.HOST else _open_work(passage) or _kind(passage, stated)
    is_open = kind in (Kind.TASK, Kind.BLOCKER)
    is_asserted = voice in (Voice.OWNER, Voice.AGENT) and kind is not Kind.TASK and has_happened(passage)
    return Statement(
        path=entry.path,
        line=passage.line,
        last_line=passage.last_line,
        text=text,
        subject=subject,
        project=project,
        day=day,
        kind=kind,
        voice=voice,
        sources=(),
        key_words=" ".join(sorted(key_words(passage.text))),
        setting_words=_words_of_all((*above, project)),
        updates=tuple(_without_the_owner(vault, update) for update in updates_in(text)) if is_asserted else (),
        is_asserted=is_asserted,
        is_of_the_past=voice is not Voice.HOST and is_of_the_past(text),
        is_done=is_asserted and not is_open and (entry.task in ("x", "X") or says_it_is_done(text)),
        ends_a_wait=is_asserted and not is_open and says_a_wait_is_over(text),
        has_a_next_step=voice in (Voice.OWNER, Voice.AGENT) and _has_a_next_step(passage),
        know_how=know_how_in(entry) if passage.line == entry.line else (),
    )


def _without_the_owner(vault: Snapshot, update: Update) -> Update:
    """The owner's name is no other person's, and a memory need not have it."""
    return replace(update, actor="") if update.actor and update.actor.lower() in owners_names(vault) else update


@lru_cache(maxsize=100)
def _words_of_all(texts: tuple[str, ...]) -> str:
    return " ".join(sorted(frozenset[str]().union(*map(key_words, texts))))


def _kind(passage: Passage, stated: Kind | None) -> Kind:
    return stated or (Kind.NOISE if noise(passage.text) else unstated_kind(passage))


def _open_work(passage: Passage) -> Kind | None:
    """TASK or BLOCKER, if its check box, its words or what it stands under make it one. A routine is neither."""
    entry, text = passage.entry, plain(passage.text[:300])
    if entry.task:
        return Kind.TASK if entry.task in " /" else None
    topic = topic_of(entry if passage.text == entry.text else replace(entry, text=passage.text))
    if topic in (Topic.OPEN, Topic.BLOCKER):
        return Kind.TASK if topic is Topic.OPEN else Kind.BLOCKER
    above = plain(passage.lead_in.text if passage.lead_in else entry.section)
    is_listed = len(above) <= _LONGEST_HEADING and _OPEN_ITEMS_HEADING.search(above) and not topic
    is_marked = is_listed or _IS_OPEN.search(text) or _NEXT_STEP.search(text)
    return Kind.TASK if is_marked and "✅" not in text and not _COMES_AGAIN.search(text) else None


def _has_a_next_step(passage: Passage) -> bool:
    """True for `Next: …`, and for a line under such a heading. A task with a check box is no step."""
    entry = passage.entry
    above = entry.parent_item.text if entry.parent_item else entry.section
    is_labelled = any(map(_NEXT_STEP.search, sentences(plain(passage.text[:_LONGEST_TEXT]))))
    return not entry.task and (is_labelled or bool(_NEXT_HEADING.search(plain(above))))


def _without_undone_updates(statements: list[Statement]) -> list[Statement]:
    """What the next lines take back with a bare `so I undid it` is no longer asserted."""
    for position, undoing in enumerate(statements):
        if any(update.verb is Verb.TAKES_BACK for update in undoing.updates) and is_a_bare_undoing(undoing.text):
            for before in range(max(0, position - _LINES_OF_ONE_THOUGHT), position):
                if undoing.line - statements[before].last_line <= _LINES_OF_ONE_THOUGHT:
                    statements[before] = replace(statements[before], updates=(), is_asserted=False, is_done=False)
    return statements


def _worth(passage: Passage, score: float, is_stated: bool, is_wanted: bool, of_a_project: bool) -> Worth:
    """A project may be named only by another journal that repeats it, so here it gets the benefit of the doubt."""
    entry = passage.entry
    is_hopeful = not passage.is_from_host and (is_wanted or is_stated or makes_the_cut(passage, score))
    reads_as_a_fact = not passage.is_from_host and not facts.why_no_fact(entry, names_a_project=True)
    is_sound = (is_hopeful or reads_as_a_fact) and not why_not_promotable(passage)
    retelling = (
        retold(passage, None, of_a_project=of_a_project)
        if is_sound and is_hopeful and not _is_an_item_of_a_rule(passage)
        else None
    )
    heading = entry.headings[-1] if entry.headings else None
    return Worth(
        score=score,
        span=(retelling.line, retelling.last_line) if retelling else (passage.line, passage.last_line),
        section=heading.line if heading else 0,
        lead_in=passage.lead_in.line if passage.lead_in else 0,
        shape=_checksum_of_shape(passage.text),
        heading=_checksum_of_shape(heading.text if heading else ""),
        may_rise=bool(retelling and retelling.is_whole),
        is_stated=is_stated,
        is_a_standing_rule=is_stated and reads_as_a_standing_rule(passage),
        reads_as_a_fact=is_sound and reads_as_a_fact,
    )


def _is_an_item_of_a_rule(passage: Passage) -> bool:
    """True for one item of `Never deploy while:`, which is suggested with its lead-in and not alone."""
    lead_in = passage.lead_in
    if (
        not lead_in
        or not lead_in.introduces
        or why_not_promotable(lead_in)
        or not stated_kind(lead_in, names_a_project=False)
    ):
        return False
    return retold(lead_in, None).is_whole


@lru_cache(maxsize=100)
def _checksum_of_shape(text: str) -> int:
    return crc32(" ".join(sorted(shape(text))).encode())


def sentence_of(statement: Statement, text: str, topic: Topic | None) -> Statement:
    """A statement of its own for some words of another: a sentence of it, or it with its list."""
    kinds = {Topic.OPEN: Kind.TASK, Topic.BLOCKER: Kind.BLOCKER, Topic.DECISION: Kind.DECISION}
    kind = kinds.get(topic, Kind.FACT) if topic else Kind.FACT
    if topic is Topic.DONE and statement.kind is Kind.MILESTONE:
        kind = Kind.MILESTONE
    elif statement.kind is not kind:
        statement = replace(statement, worth=replace(statement.worth, is_stated=False))
    return replace(
        statement, text=text, key_words=" ".join(sorted(key_words(text))), kind=kind, updates=updates_in(text)
    )

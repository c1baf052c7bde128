"""The decision records that later ones reverse, and the record that a line of a status note rests on."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from strata.language.key_words import key_words, share_of, size_of, topic_words
from strata.language.sentences import first_sentence, sentences
from strata.language.signals import Signal
from strata.language.topics import Topic
from strata.language.values import values_in
from strata.markdown.quoting import plain
from strata.memory.anchors import is_pinned
from strata.memory.decisions import record_above, records_of
from strata.memory.lifetimes import lifetimes
from strata.memory.sources import is_filed, receipt_of
from strata.memory.verdicts import verdicts
from strata.memory.visibility import SUGGESTION, View
from strata.model.note import Entry
from strata.model.statement import Statement
from strata.records.history import history_of
from strata.statements.kinds import deciding_sentence
from strata.statements.reading import sentence_of
from strata.statements.store import entry_of, statement_at
from strata.timeline.relate import relate
from strata.timeline.relations import A_THIRD, HALF, Sureness
from strata.vault.snapshot import Project, Snapshot

_GIVES_A_REASON = Signal("gives_a_reason")
_REVERSING = Signal("gives_up"), Signal("takes_back"), Signal("changes_course")
_FEWEST_SHARED_WORDS = 2


class Reversal(NamedTuple):
    old: Entry
    new: Entry
    is_likely: bool
    """Otherwise it is only possible, and is for the owner to say."""


def reversals(vault: Snapshot, project: Project) -> Iterator[Reversal]:
    """Each standing decision that Strata recorded, with the later record that may end it."""
    standing, ended = _standing(vault, project), set()
    for position, (new, later) in enumerate(standing):
        earlier = [
            (old, _in_brief(old, statement))
            for old, statement in standing[:position]
            if old not in ended and statement.order[0] <= later.order[0] and _may_be_marked(vault, old)
        ]
        found = [
            Reversal(old, new, is_likely=True) for old, brief in earlier if _ends_in_so_many_words(brief, new, later)
        ]
        for reversal in found or _by_its_matter([old for old, _ in earlier], new, key_words(project.name)):
            ended.add(reversal.old)
            yield reversal


def gist_of(decision: Entry) -> str:
    """The sentence that says what was decided. A capture starts with it, and a journal may tell a story first."""
    text = plain(decision.text)
    sentence = "" if "recorded" in decision.fields else deciding_sentence(text)
    reason = _GIVES_A_REASON.search(sentence)
    what = sentence[: reason.start()] if reason else sentence
    leans_on_the_story = len(key_words(what)) < _FEWEST_SHARED_WORDS or re.search(r"\b(?:it|that|this)\W*$", what)
    return first_sentence(text) if leans_on_the_story else sentence


def record_behind(vault: Snapshot, project: Project, line: Statement) -> Entry | None:
    """The standing decision that the same item of the journal gave, or else the latest on the line's matter."""
    source, standing = entry_of(vault, line), [entry for entry, _ in _standing(vault, project)]
    for entry in standing:
        receipt = receipt_of(vault, entry)
        if source and receipt and source.id in {cited.id for cited in receipt.sources}:
            return entry
    words = topic_words(line.text) - key_words(project.name)
    shared = {entry: words & key_words(gist_of(entry)) for entry in reversed(standing)}
    return next((entry for entry in shared if size_of(shared[entry]) >= _FEWEST_SHARED_WORDS), None)


def _in_brief(decision: Entry, statement: Statement) -> Statement:
    """What was decided, without its story and its reason, of which most would still hold."""
    gist = gist_of(decision)
    reason = _GIVES_A_REASON.search(gist)
    return sentence_of(statement, gist[: reason.start()] if reason else gist, Topic.DECISION)


def _ends_in_so_many_words(earlier: Statement, new: Entry, later: Statement) -> bool:
    relation = relate(earlier, sentence_of(later, gist_of(new), Topic.DECISION))
    return bool(relation and relation.is_an_ending and relation.sureness >= Sureness.LIKELY)


def _by_its_matter(earlier: list[Entry], new: Entry, given: frozenset[str]) -> list[Reversal]:
    """If the new one gives something up or sets another price, the record whose title it has most of."""
    told = sentences(plain(new.text))
    ends = [place for place, sentence in enumerate(told) if any(signal.search(sentence) for signal in _REVERSING)]
    words = key_words(" ".join(told[: ends[0] + 1]) if ends else new.text) - given
    earlier = earlier if ends else [old for old in earlier if _sets_another_price(_title_of(old), gist_of(new))]
    # `Night setback: drop the heating` may be known by its label alone.
    titles = [
        (old, topic_words(name) - given)
        for old in earlier
        for name in (_title_of(old), _title_of(old).partition(": ")[0])
    ]
    old, title = max(reversed(titles), key=lambda pair: share_of(pair[1], words), default=(None, frozenset[str]()))
    if not old or share_of(title, words) < A_THIRD:
        return []
    return [Reversal(old, new, size_of(title & words) >= _FEWEST_SHARED_WORDS and share_of(title, words) >= HALF)]


def _sets_another_price(title: str, gist: str) -> bool:
    old, new = ({value.key for value in values_in(text) if value.type == "money"} for text in (title, gist))
    return bool(old and new) and old.isdisjoint(new)


def _title_of(decision: Entry) -> str:
    heading = record_above(decision)
    return heading.text.partition(": ")[2] if heading else ""


def _may_be_marked(vault: Snapshot, decision: Entry) -> bool:
    is_stratas = is_filed(vault, decision) or "recorded" in decision.fields
    is_held = "subject" in decision.fields or is_pinned(decision, vault.settings)
    return is_stratas and not is_held and not _was_kept(vault, decision)


def _standing(vault: Snapshot, project: Project) -> list[tuple[Entry, Statement]]:
    """The first entry of each record that holds, in the core's order."""
    view = View(vault, SUGGESTION)
    records = records_of(vault.note(project.core)) if project.core else []
    entries = (record.entries[0] for record in records if record.entries and view.shows(record.entries[0]))
    return [(entry, statement) for entry in entries if (statement := statement_at(vault, entry.path, entry.line))]


def _was_kept(vault: Snapshot, entry: Entry) -> bool:
    """True if the owner has rejected its ending, or has undone that."""
    return verdicts(vault).keeps([entry], "superseded") or not history_of(vault).spared.isdisjoint(
        lifetimes(vault).ids(entry)
    )

"""The decision records that later ones reverse, and the record that a line of a status note rests on."""

import re
from collections.abc import Iterator
from functools import lru_cache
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


class _Markable(NamedTuple):
    """A record that may yet be marked. Each later one is held against it, so it is read just once."""

    entry: Entry
    brief: Statement
    titles: tuple[frozenset[str], ...]
    """The words of each name that it may go by."""
    prices: set[str]


def reversals(vault: Snapshot, project: Project) -> Iterator[Reversal]:
    """Each standing decision that Strata recorded, with the later record that may end it."""
    above, given = dict[Entry, _Markable](), key_words(project.name)
    for new, statement in _standing(vault, project):
        earlier = [old for old in above.values() if old.brief.order[0] <= statement.order[0]]
        later = sentence_of(statement, gist_of(new), Topic.DECISION)
        found = [
            Reversal(old.entry, new, is_likely=True) for old in earlier if _ends_in_so_many_words(old.brief, later)
        ]
        for reversal in found or _by_its_matter(earlier, new, given):
            del above[reversal.old]
            yield reversal
        if _may_be_marked(vault, new):
            above[new] = _Markable(new, _in_brief(new, statement), _titles_of(new, given), _prices_in(_title_of(new)))


def gist_of(decision: Entry) -> str:
    """The sentence that says what was decided. A capture starts with it, and a journal may tell a story first."""
    text = plain(decision.text)
    return first_sentence(text) if "recorded" in decision.fields else _gist_of_a_story(text)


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


@lru_cache(maxsize=2_000)
def _gist_of_a_story(text: str) -> str:
    sentence = deciding_sentence(text)
    what = _without_its_reason(sentence)
    leans_on_the_story = len(key_words(what)) < _FEWEST_SHARED_WORDS or re.search(r"\b(?:it|that|this)\W*$", what)
    return first_sentence(text) if leans_on_the_story else sentence


def _without_its_reason(sentence: str) -> str:
    reason = _GIVES_A_REASON.search(sentence)
    return sentence[: reason.start()] if reason else sentence


def _in_brief(decision: Entry, statement: Statement) -> Statement:
    """What was decided, without its story and its reason, of which most would still hold."""
    return sentence_of(statement, _without_its_reason(gist_of(decision)), Topic.DECISION)


def _ends_in_so_many_words(earlier: Statement, later: Statement) -> bool:
    relation = relate(earlier, later)
    return bool(relation and relation.is_an_ending and relation.sureness >= Sureness.LIKELY)


def _by_its_matter(earlier: list[_Markable], new: Entry, given: frozenset[str]) -> list[Reversal]:
    """If the new one gives something up or sets another price, the record whose title it has most of."""
    told = sentences(plain(new.text))
    ends = [place for place, sentence in enumerate(told) if any(signal.search(sentence) for signal in _REVERSING)]
    words = key_words(" ".join(told[: ends[0] + 1]) if ends else new.text) - given
    if not ends:
        earlier = [old for old in earlier if old.prices and _sets_another_price(new, old.prices)]
    titles = [(old.entry, title) for old in earlier for title in old.titles]
    old, title = max(reversed(titles), key=lambda pair: share_of(pair[1], words), default=(None, frozenset[str]()))
    if not old or share_of(title, words) < A_THIRD:
        return []
    return [Reversal(old, new, size_of(title & words) >= _FEWEST_SHARED_WORDS and share_of(title, words) >= HALF)]


def _sets_another_price(decision: Entry, old_prices: set[str]) -> bool:
    prices = _prices_in(gist_of(decision))
    return bool(prices) and prices.isdisjoint(old_prices)


def _prices_in(text: str) -> set[str]:
    return {value.key for value in values_in(text) if value.type == "money"}


def _titles_of(decision: Entry, given: frozenset[str]) -> tuple[frozenset[str], ...]:
    # `Night setback: drop the heating` may be known by its label alone.
    title = _title_of(decision)
    return topic_words(title) - given, topic_words(title.partition(": ")[0]) - given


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

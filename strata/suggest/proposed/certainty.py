"""Whether a model's retirement may be applied with nobody looking: only where Strata sees nothing against it."""

from datetime import date

from strata.language.compare import Comparison, compare
from strata.language.key_words import key_words, share_of, size_of
from strata.language.literals import literals_not_in
from strata.language.noise import noise
from strata.language.signals import Signal
from strata.markdown.quoting import plain
from strata.memory.clauses import clauses_of
from strata.model.statement import Statement
from strata.statements.kinds import gives_a_rule, has_an_end, is_the_owners_rule
from strata.statements.store import journal_statements
from strata.statements.subjects import subject_words
from strata.statements.voices import is_anothers_word
from strata.suggest.outdated.expired import past_plan
from strata.suggest.outdated.survey import Memory
from strata.suggest.proposed.quotations import Quotation
from strata.suggest.proposed.subjects import name_that_opens, owners_words
from strata.timeline.relate import relate
from strata.timeline.relations import Sureness
from strata.timeline.timeline import timeline_of
from strata.vault.snapshot import Snapshot

_SETS_A_CONDITION = Signal("sets_a_condition")
_CHANGES_NOTHING = Signal("changes_nothing")

_LONGEST_CERTAIN_ENTRY = 300
"""A longer entry says more than one thing, and the rest may still hold."""


def is_sure(vault: Snapshot, memory: Memory, kind: str, quotation: Quotation | None) -> bool:
    if len(memory.text) > _LONGEST_CERTAIN_ENTRY or memory.part.children or b"```" in memory.part.source():
        return False
    if kind == "junk":
        return bool(noise(memory.entry.text)) and not gives_a_rule(memory.text)
    if kind == "expired":
        return not memory.entry.task and bool(past_plan(memory, vault.today))
    if not quotation or not quotation.is_a_fact_in_its_own_words:
        return False
    return _is_a_copy(memory, quotation) if kind == "duplicate" else _is_ended_by(vault, memory, kind, quotation)


def _is_a_copy(memory: Memory, quotation: Quotation) -> bool:
    """True if its twin is in the same note, under no other subject, and says all that it does."""
    twin, statement = quotation.passage, memory.statement
    if twin.entry.path != statement.path or literals_not_in(statement.text, quotation.grounds):
        return False
    is_of_its_subject = subject_words(statement.subject) - statement.words <= quotation.words
    return is_of_its_subject and compare(twin.text, memory.text) in (Comparison.SAME, Comparison.SAYS_MORE)


def _is_ended_by(vault: Snapshot, memory: Memory, kind: str, quotation: Quotation) -> bool:
    """True if the quoted news ends the entry's one statement, is recent, and still stands."""
    passage, statement, news = quotation.passage, memory.statement, quotation.statement
    if not news or not quotation.is_recent or news.project not in ("", statement.project):
        return False
    if len(clauses_of(vault, memory.entry)) > 1 or not _shares_its_matter(vault, memory, quotation):
        return False
    # Only the owner ends a rule, and the passage may be written in the entry's place.
    is_the_owners = is_the_owners_rule(passage) and not is_anothers_word(vault, passage)
    if (gives_a_rule(memory.text) or gives_a_rule(passage.text)) and not is_the_owners:
        return False
    # A new rule can end an old one without saying so, but it ends no fact.
    is_rule_for_rule = is_the_owners and gives_a_rule(memory.text) and size_of(statement.words & quotation.words) >= 2
    if not (is_rule_for_rule or _tells_of_an_end(memory, kind, news)) or _subjects_differ(vault, memory, quotation):
        return False
    is_overturned = timeline_of(vault).ending_of(news, Sureness.POSSIBLE)
    return not has_an_end(passage) and not is_overturned and not _is_mentioned_after(vault, statement, news)


def _tells_of_an_end(memory: Memory, kind: str, news: Statement) -> bool:
    """True if the news says that something is done, over or different. A shared word only shows a shared topic."""
    text, statement = plain(news.text), memory.statement
    conditions = (match[match.lastindex or 0] for match in _SETS_A_CONDITION.matches(text))
    if any(not key_words(condition) <= statement.words | statement.setting for condition in conditions):
        return False
    if news.is_done and (kind == "finished" or memory.entry.task):
        return True
    if memory.entry.task or _CHANGES_NOTHING.search(text):
        return False
    relation = relate(statement, news)
    return relation.is_an_ending if relation else bool(news.updates) or news.ends_a_wait


def _is_mentioned_after(vault: Snapshot, statement: Statement, news: Statement) -> bool:
    """True if a journal of a later day has most of its words, whatever it says of them."""
    later = (other for other in journal_statements(vault) if (other.day or date.min) > (news.day or date.min))
    return any(share_of(statement.words, other.words) > 2 / 3 for other in later)


def _subjects_differ(vault: Snapshot, memory: Memory, quotation: Quotation) -> bool:
    """True if either opens with a name, not the owner's, that the other does not have."""
    owner, statement = owners_words(vault), memory.statement
    ours, theirs = name_that_opens(memory.text) - owner, name_that_opens(plain(quotation.passage.text)) - owner
    return not ours <= quotation.words or not theirs <= statement.words | statement.setting


def _shares_its_matter(vault: Snapshot, memory: Memory, quotation: Quotation) -> bool:
    """True if the quoted lines have a word of it, other than whom or which project it is about."""
    who = owners_words(vault) | key_words(memory.statement.project)
    shared = (memory.statement.words & key_words(quotation.lines)) - who
    opening = key_words(memory.text.partition(" ")[0]) if not memory.entry.title else frozenset()
    return size_of(shared) >= 2 or size_of(shared - opening) >= 1

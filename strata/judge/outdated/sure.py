"""Whether a model's retirement may be applied with nobody looking: only where Strata sees nothing against it."""

from strata.judge.from_journals import why_overturned
from strata.judge.kinds import gives_a_rule, has_an_end, is_the_owners_rule
from strata.judge.outdated.claims import Claim
from strata.judge.outdated.expired import past_plan
from strata.judge.outdated.later import is_said_again
from strata.judge.proposed.quotations import Quotation
from strata.judge.proposed.subjects import name_that_opens, owners_words
from strata.judge.voices import is_anothers_word
from strata.language.changes import says_it_is_done, tells_of_a_change
from strata.language.compare import Relation, compare
from strata.language.key_words import key_words, size_of
from strata.language.literals import literals_not_in
from strata.language.noise import noise
from strata.language.signals import Signal
from strata.markdown.quoting import plain
from strata.memory.projects import project_of
from strata.memory.statements import statements_of

_SETS_A_CONDITION = Signal("sets_a_condition")
_ENDS_A_THING = Signal("ends_a_thing")
_CHANGES_NOTHING = Signal("changes_nothing")

_LONGEST = 300
"""A longer entry says more than one thing, and the rest may still hold."""


def is_sure(claim: Claim, kind: str, quotation: Quotation | None) -> bool:
    if len(claim.text) > _LONGEST or claim.part.children or b"```" in claim.part.source():
        return False
    if kind == "junk":
        return bool(noise(claim.entry.text)) and not gives_a_rule(claim.text)
    if kind == "expired":
        return not claim.entry.task and bool(past_plan(claim))
    if not quotation or not quotation.is_a_fact_in_its_own_words:
        return False
    return _is_a_copy(claim, quotation) if kind == "duplicate" else _is_ended_by(claim, kind, quotation)


def _is_a_copy(claim: Claim, quotation: Quotation) -> bool:
    """Its twin is in the same note, under no other subject, and says all that it does."""
    twin, grounds = quotation.passage, quotation.grounds
    if twin.entry.path != claim.entry.path or literals_not_in(claim.entry.text, grounds):
        return False
    is_of_its_subject = claim.subject - claim.words <= quotation.words
    return is_of_its_subject and compare(twin.text, claim.text) in (Relation.SAME, Relation.SAYS_MORE)


def _is_ended_by(claim: Claim, kind: str, quotation: Quotation) -> bool:
    """The news must end the entry's one statement, must be recent, and must still stand."""
    vault, passage, day = claim.vault, quotation.passage, quotation.day
    if not day or not quotation.is_recent or project_of(vault, passage.entry) not in (None, claim.project):
        return False
    if len(statements_of(vault, claim.entry)) > 1 or not _shares_its_matter(claim, quotation):
        return False
    # Only the owner ends a rule, and the passage may be written in the entry's place.
    is_the_owners = is_the_owners_rule(passage) and not is_anothers_word(vault, passage)
    if (gives_a_rule(claim.text) or gives_a_rule(passage.text)) and not is_the_owners:
        return False
    # A new rule can end an old one without saying so, but it ends no fact.
    is_rule_for_rule = is_the_owners and gives_a_rule(claim.text) and size_of(claim.words & quotation.words) >= 2
    if not (is_rule_for_rule or _tells_of_an_end(claim, kind, quotation)) or _is_of_another(claim, quotation):
        return False
    return not has_an_end(passage) and not why_overturned(vault, passage) and not is_said_again(claim, day)


def _tells_of_an_end(claim: Claim, kind: str, quotation: Quotation) -> bool:
    """A shared word only shows a shared topic. The news must also say that something is done, over or different."""
    news = plain(quotation.passage.text)
    conditions = (found[found.lastindex or 0] for found in _SETS_A_CONDITION.matches(news))
    if any(not key_words(condition) <= claim.words | claim.setting for condition in conditions):
        return False
    if says_it_is_done(news) and (kind == "finished" or claim.entry.task):
        return True
    if claim.entry.task or _CHANGES_NOTHING.search(news):
        return False
    return (
        tells_of_a_change(news) or bool(_ENDS_A_THING.search(news)) or compare(news, claim.text) is Relation.CONFLICTS
    )


def _is_of_another(claim: Claim, quotation: Quotation) -> bool:
    """True if either opens with a name, not the owner's, that the other does not have."""
    owner = owners_words(claim.vault)
    ours, theirs = name_that_opens(claim.text) - owner, name_that_opens(plain(quotation.passage.text)) - owner
    return not ours <= quotation.words or not theirs <= claim.words | claim.setting


def _shares_its_matter(claim: Claim, quotation: Quotation) -> bool:
    """True if the quoted lines have a word of it, other than whom or which project it is about."""
    who = owners_words(claim.vault) | key_words(claim.project.name if claim.project else "")
    shared = (claim.words & key_words(quotation.lines)) - who
    opening = key_words(claim.text.partition(" ")[0]) if not claim.entry.title else frozenset()
    return size_of(shared) >= 2 or size_of(shared - opening) >= 1

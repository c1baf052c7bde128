"""Whether a model's retirement may be applied with nobody looking: only where Strata sees nothing against it."""

from strata.judge.from_journals import why_overturned
from strata.judge.kinds import gives_a_rule, has_an_end, is_the_owners_rule
from strata.judge.outdated.claims import Claim
from strata.judge.outdated.expired import past_plan
from strata.judge.outdated.later import is_said_again
from strata.judge.proposed.quotations import Quotation
from strata.judge.voices import is_anothers_word
from strata.language.compare import Relation, compare
from strata.language.key_words import key_words, size_of
from strata.language.literals import literals_not_in
from strata.language.noise import noise
from strata.memory.lookup import statements_in
from strata.memory.owner import owners_names
from strata.memory.projects import project_of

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
    return _is_a_copy(claim, quotation) if kind == "duplicate" else _is_ended_by(claim, quotation)


def _is_a_copy(claim: Claim, quotation: Quotation) -> bool:
    """Its twin is in the same note, under no other subject, and says all that it does."""
    twin, grounds = quotation.passage, quotation.grounds
    if twin.entry.path != claim.entry.path or literals_not_in(claim.entry.text, grounds):
        return False
    is_of_its_subject = claim.subject - claim.words <= quotation.words
    return is_of_its_subject and compare(twin.text, claim.text) in (Relation.SAME, Relation.SAYS_MORE)


def _is_ended_by(claim: Claim, quotation: Quotation) -> bool:
    """The news must be about the entry's one statement, must be recent, and must still stand."""
    vault, passage, day = claim.vault, quotation.passage, quotation.day
    if not day or not quotation.is_recent or project_of(vault, passage.entry) not in (None, claim.project):
        return False
    if len(statements_in(claim.entry.text)) > 1 or not _shares_its_matter(claim, quotation):
        return False
    # Only the owner ends a rule, and the passage may be written in the entry's place.
    is_the_owners = is_the_owners_rule(passage) and not is_anothers_word(vault, passage)
    if (gives_a_rule(claim.text) or gives_a_rule(passage.text)) and not is_the_owners:
        return False
    return not has_an_end(passage) and not why_overturned(vault, passage) and not is_said_again(claim, day)


def _shares_its_matter(claim: Claim, quotation: Quotation) -> bool:
    """True if the quoted lines have a word of it, other than whom or which project it is about."""
    who = [*owners_names(claim.vault), "owner user", claim.project.name if claim.project else ""]
    shared = (claim.words & key_words(quotation.lines)) - key_words(" ".join(who))
    opening = key_words(claim.text.partition(" ")[0]) if not claim.entry.title else frozenset()
    return size_of(shared) >= 2 or size_of(shared - opening) >= 1

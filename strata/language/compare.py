"""How one statement stands to another. Nothing else in Strata decides that."""

from enum import Enum
from functools import lru_cache

from strata.language.difference import Difference, Side, weight
from strata.language.key_words import key_words, value_words
from strata.language.terms import LONGEST, Term, TermRole, terms_of_text
from strata.language.vocabulary import vocabulary
from strata.markdown.secrets import MASK


class Comparison(Enum):
    SAME = "same"
    """Either can go for the other. It lets `forget` and `erase` remove things, so it is never a guess."""
    SAYS_MORE = "more"
    SAYS_LESS = "less"
    CONFLICTS = "conflicts"
    UNRELATED = "unrelated"
    """Neither implies nor contradicts the other, as when one thing is said of two subjects."""
    UNSURE = "unsure"
    """Probably one fact in other words. Enough to keep quiet about it, and never enough to remove it."""


_MIRRORED = {Comparison.SAYS_MORE: Comparison.SAYS_LESS, Comparison.SAYS_LESS: Comparison.SAYS_MORE}
AGREEING = (Comparison.SAME, Comparison.SAYS_MORE, Comparison.SAYS_LESS, Comparison.UNSURE)


@lru_cache(maxsize=10_000)
def compare(first: str, second: str, *, given: tuple[str, ...] = ()) -> Comparison:
    """How the first stands to the second. `given` names what both are about, and need not be said: a project."""
    if first > second:
        mirrored = compare(second, first, given=given)
        return _MIRRORED.get(mirrored, mirrored)
    relation = Comparison.SAME if first == second else _by_terms(first, second, given)
    if relation is not Comparison.SAME:
        return relation
    if _has_other_code(first, second) or _has_other_code(second, first):
        return Comparison.UNRELATED
    # What is masked, or lies past the end of what is read, may differ.
    is_partly_unseen = MASK in first or (first != second and max(len(first), len(second)) > LONGEST)
    return Comparison.UNSURE if is_partly_unseen else Comparison.SAME


def have_two_subjects(first: str, second: str) -> bool:
    """Whether they are unrelated for that reason: `The staging server is …` and `The production server is …`."""
    return Difference(terms_of_text(first).terms, terms_of_text(second).terms).has_two_subjects


def are_one_fact(first: str, second: str, *, given: tuple[str, ...] = ()) -> bool:
    """Whether they agree, and neither is only a small part of the other. It is too loose to remove anything by."""
    known, first_words, second_words = key_words(" ".join(given)), key_words(first), key_words(second)
    if known:
        first_words, second_words = first_words - known, second_words - known
    if not 0 < max(len(first_words), len(second_words)) <= 2 * len(first_words & second_words):
        return False
    # Journals are full of lines that differ in a number, and those need not be parsed to be told apart.
    first_values, second_values = value_words(first) - known, value_words(second) - known
    if first_values - second_values and second_values - first_values:
        return False
    return compare(first, second, given=given) in AGREEING


def _by_terms(first: str, second: str, given: tuple[str, ...]) -> Comparison:
    if _share_too_few_words(first, second):
        return Comparison.UNRELATED
    difference = Difference(_terms(first, given), _terms(second, given))
    if difference.shared and difference.is_only_form:
        return Comparison.SAME
    has_one_label = (
        terms_of_text(first).is_labelled and terms_of_text(second).is_labelled and difference.has_one_subject
    )
    if not difference.shared or (difference.shared < difference.shorter / 2 and not has_one_label):
        return Comparison.UNRELATED
    if difference.has_two_subjects:
        return Comparison.UNRELATED
    if difference.is_denied or difference.has_two_values or difference.is_swapped:
        return Comparison.CONFLICTS if _are_at_odds(difference) else Comparison.UNRELATED
    if weight(difference.first.own) and weight(difference.second.own):
        return _where_each_has_words_of_its_own(difference, has_one_label)
    return _where_one_has_all_of_the_other(difference)


def _share_too_few_words(first: str, second: str) -> bool:
    """Most pairs end here, unparsed. In a short statement, a few spellings could be all that differs."""
    first_words, second_words = key_words(first), key_words(second)
    fewer = min(len(first_words), len(second_words))
    return fewer > 5 and len(first_words & second_words) < fewer / 3


def _has_other_code(one: str, other: str) -> bool:
    """In code, every character counts."""
    return any(code not in other for code in one.split("`")[1::2])


def _terms(markdown: str, given: tuple[str, ...]) -> list[Term]:
    """Without a given name where it stands, whole, in the subject."""
    terms = list(terms_of_text(markdown).terms)
    for name in given:
        keys = [term.key for term in terms_of_text(name).terms]
        for start in range(sum(term.in_subject for term in terms)):
            if [term.key for term in terms[start : start + len(keys)]] == keys:
                del terms[start : start + len(keys)]
                break
    return terms


def _are_at_odds(difference: Difference) -> bool:
    """`is not on port 80` agrees with `is on port 443`, and `starts at 2` with `ends at 4`."""
    if difference.is_hedged or difference.may_have_two_subjects or (difference.is_denied and difference.has_two_values):
        return False
    return max(difference.first.share_of_words, difference.second.share_of_words) >= 0.8


def _where_each_has_words_of_its_own(difference: Difference, has_one_label: bool) -> Comparison:
    if difference.is_parallel:
        # Those words are the point, and nothing says whether they are synonyms.
        is_at_odds = not difference.is_hedged and _is_another_value(difference, has_one_label)
        return Comparison.CONFLICTS if is_at_odds else Comparison.UNRELATED
    if difference.first.has_values_of_its_own and difference.second.has_values_of_its_own:
        return Comparison.UNRELATED
    mostly_shared = difference.shared >= max(3, 0.7 * difference.shorter, 0.5 * difference.longer)
    return Comparison.UNSURE if mostly_shared else Comparison.UNRELATED


def _is_another_value(difference: Difference, has_one_label: bool) -> bool:
    """Of one word in place of another: `safe` and `unsafe`, or at the end `runs on postgres` and `runs on sqlite`."""
    old, new = (terms[-1] for terms in difference.replacements[-1])
    shorter, longer = sorted((old.form, new.form), key=len)
    if longer.removesuffix(shorter) in vocabulary().opposite_prefixes:
        return True
    # One shared word is too little: a server can be both `slow` and `old`.
    is_one_matter = has_one_label or difference.shared > 1
    if difference.may_have_two_subjects:
        return False
    return is_one_matter and _ends_its_clause(old, difference.first) and _ends_its_clause(new, difference.second)


def _ends_its_clause(term: Term, side: Side) -> bool:
    later = side.required[side.required.index(term) + 1 :]
    return not any(other.role is TermRole.WORD and other.clause == term.clause for other in later)


def _where_one_has_all_of_the_other(difference: Difference) -> Comparison:
    first, second = difference.first, difference.second
    if any(side.is_hedged or side.denies_less or side.extends_its_subject for side in (first, second)):
        return Comparison.UNRELATED
    if difference.shorter == difference.longer:
        return Comparison.UNSURE
    if difference.is_in_one_order:
        return Comparison.SAYS_MORE if weight(first.own) else Comparison.SAYS_LESS
    return Comparison.UNSURE if difference.shorter >= difference.longer / 2 else Comparison.UNRELATED

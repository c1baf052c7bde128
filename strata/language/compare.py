"""How the wording of one text stands to that of another, term by term."""

from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from enum import Enum
from functools import cached_property, lru_cache
from itertools import pairwise, product

from strata.language.changes import updates_in
from strata.language.key_words import key_words, value_words
from strata.language.terms import LONGEST, Term, TermRole, terms_of_text
from strata.language.vocabulary import vocabulary
from strata.markdown.secrets import MASK

_WHEN = ("date", "time", "weekday", "frequency", "daytime")
_LONGEST_SWAP = 6
_DIRECTIONS = ("direction", "side")
# Aligning is cubic at worst.
_MOST_ALIGNED = 120


class Side:
    """One statement, as against the other."""

    def __init__(self, terms: Sequence[Term], others: Sequence[Term]) -> None:
        self.terms = terms
        self.required = [term for term in _with_the_time_last(terms) if term.role is not TermRole.OPTIONAL]
        self.optional = {term.key for term in terms if term.role is TermRole.OPTIONAL}
        self.own: list[Term] = []
        """Those that the other lacks."""
        self.shared: list[Term] = []
        unmatched = Counter(term.key for term in others)
        for term in terms:
            unmatched[term.key] -= 1
            (self.shared if unmatched[term.key] >= 0 else self.own).append(term)

    def own_between(self, start: int, end: int) -> list[Term]:
        """Those of this stretch that the other lacks, as far as one clause goes."""
        own_keys = {term.key for term in self.own if term.weight}
        terms = [term for term in self.required[start:end] if term.key in own_keys]
        return [term for term in terms if term.clause == terms[0].clause]

    def own_of(self, role: TermRole) -> list[Term]:
        return [term for term in self.own if term.role is role]

    @property
    def telling_marks(self) -> list[str]:
        """`Mon–Fri` is not `Mon, Fri`, and in accounts `(400)` is not `400`. Other punctuation says nothing."""
        return [
            later.mark
            for earlier, later in pairwise(self.required)
            if earlier.role is later.role is TermRole.VALUE or (later.group == "number" and later.mark == "(")
        ]

    @property
    def share_of_words(self) -> float:
        """How much of it the other has too, values aside."""
        words = weight(term for term in self.terms if term.role is TermRole.WORD)
        return 1 - weight(self.own_of(TermRole.WORD)) / words if words else 1

    @property
    def is_hedged(self) -> bool:
        """Whether it says what the two share only of another time, of some cases, or as a guess."""
        clauses = {term.clause for term in self.shared if term.weight}
        return bool(self.own_of(TermRole.CONDITION)) or any(
            term.clause in clauses for term in self.own_of(TermRole.HEDGE)
        )

    @property
    def denies_less(self) -> bool:
        """`Do not deploy on Fridays` has more words than `Do not deploy`, and does not imply it."""
        clauses = {term.clause for term in self.shared if term.weight and term.denied}
        return any(term.weight and term.denied and term.clause in clauses for term in self.own)

    @property
    def extends_its_subject(self) -> bool:
        """`The database replica is …` is not about the database, though `The old database is …` may be."""
        return any(term.heads_subject for term in self.own) and any(
            term.in_subject and term.weight for term in self.shared
        )

    @property
    def has_values_of_its_own(self) -> bool:
        return any(term.group != "name" for term in self.own_of(TermRole.VALUE))

    def keys(self, *, denied: bool) -> set[str]:
        return {term.key for term in self.terms if term.weight and term.denied == denied}

    @property
    def opening_denial(self) -> set[tuple[str, str]]:
        """If its first clause denies something: each word of the subject, paired with the first word denied."""
        opening = [term for term in self.terms if term.weight and term.clause == 0]
        denied = [term.key for term in opening if term.denied]
        return {(term.key, first) for term in opening if term.in_subject and not term.denied for first in denied[:1]}


class Difference:
    def __init__(self, first: Sequence[Term], second: Sequence[Term]) -> None:
        self.first = Side(first, second)
        self.second = Side(second, first)
        self.shared = min(weight(self.first.shared), weight(self.second.shared))
        self.shorter, self.longer = sorted((weight(first), weight(second)))

    @property
    def is_only_form(self) -> bool:
        """Term for term, in one order."""
        first, second = self.first, self.second
        return (
            len(first.required) == len(second.required)
            and all(map(_are_one_term, first.required, second.required))
            and first.telling_marks == second.telling_marks
            and (first.optional <= second.optional or second.optional <= first.optional)
        )

    @property
    def may_have_two_subjects(self) -> bool:
        return all(any(term.in_subject and term.weight for term in side.own) for side in (self.first, self.second))

    @property
    def has_two_subjects(self) -> bool:
        """In one place of the subject, each has another word."""
        return self.may_have_two_subjects and any(
            old[0].in_subject and new[0].in_subject and max(weight(old), weight(new)) <= 3
            for old, new in self.replacements
        )

    @property
    def is_hedged(self) -> bool:
        return self.first.is_hedged or self.second.is_hedged

    @property
    def has_one_subject(self) -> bool:
        first, second = ([term.key for term in side.terms if term.in_subject] for side in (self.first, self.second))
        return bool(first) and first == second

    @cached_property
    def is_denied(self) -> bool:
        """Whether one only denies a term that the other only affirms."""
        disputed = {
            key
            for one, other in ((self.first, self.second), (self.second, self.first))
            for key in (one.keys(denied=True) - one.keys(denied=False))
            & (other.keys(denied=False) - other.keys(denied=True))
        }
        if self.first.opening_denial & self.second.opening_denial:
            # `The two keys are not valid` and `The two are not valid keys` differ only in what stands before the `not`.
            disputed &= {term.key for side in (self.first, self.second) for term in side.terms if term.clause}
        return bool(disputed)

    @cached_property
    def has_two_values(self) -> bool:
        """Capitals are also a matter of style, and a unit may be left out, so those count only in one place."""
        both = _groups(self.first.own) & _groups(self.second.own)
        if both and both <= {"name", "unit"}:
            return any(both & _groups(old) & _groups(new) for old, new in self.replacements)
        return bool(both)

    @property
    def is_parallel(self) -> bool:
        """Whether one is the other with a word or two in place of others, and perhaps with more besides."""
        if not self.replacements or any(weight(terms) > 2 for pair in self.replacements for terms in pair):
            return False
        olds, news = zip(*self.replacements, strict=True)
        is_all_that_differs = sum(map(weight, olds)) == weight(self.first.own) or sum(map(weight, news)) == weight(
            self.second.own
        )
        first, second = (_keys(term for term in side.shared if term.weight) for side in (self.first, self.second))
        return is_all_that_differs and first == second

    @property
    def is_in_one_order(self) -> bool:
        """Whether the shorter is a subsequence of the longer, wherever each says when."""
        first, second = (
            [term.key for term in side.terms if term.weight and term.group not in _WHEN]
            for side in (self.first, self.second)
        )
        shorter, longer = sorted((first, second), key=len)
        rest = iter(longer)
        return all(key in rest for key in shorter)

    @property
    def is_swapped(self) -> bool:
        """As `from mysql to postgres` and `from postgres to mysql` are."""
        first, second = (
            [term for term in side.shared if term.role is not TermRole.OPTIONAL] for side in (self.first, self.second)
        )
        moved = [
            position for position, (one, other) in enumerate(zip(first, second, strict=False)) if one.key != other.key
        ]
        if not moved or len(first) != len(second):
            return False
        before, after = first[moved[0] : moved[-1] + 1], second[moved[0] : moved[-1] + 1]
        return _ends_are_exchanged(before, after)

    @cached_property
    def replacements(self) -> list[tuple[list[Term], list[Term]]]:
        """Where each has words of its own in the same place."""
        first, second = self.first, self.second
        first_keys, second_keys = _keys(first.required[:_MOST_ALIGNED]), _keys(second.required[:_MOST_ALIGNED])
        changes = SequenceMatcher(None, first_keys, second_keys, autojunk=False).get_opcodes()
        pairs = (
            (first.own_between(first_start, first_end), second.own_between(second_start, second_end))
            for change, first_start, first_end, second_start, second_end in changes
            if change == "replace"
        )
        return [pair for pair in pairs if all(pair)]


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
    if compare(first, second, given=given) not in AGREEING:
        return False
    # `Moved the account from the bank` has the words of `The account is at the bank`, and ends it.
    return bool(updates_in(first)) == bool(updates_in(second))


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


def weight(terms: Iterable[Term]) -> float:
    return sum(term.weight for term in terms)


def _groups(terms: Iterable[Term]) -> set[str]:
    return {term.group for term in terms if term.group}


def _keys(terms: Iterable[Term]) -> list[str]:
    return [term.key for term in terms]


def _ends_are_exchanged(before: list[Term], after: list[Term]) -> bool:
    for head, tail in product(range(1, _LONGEST_SWAP + 1), repeat=2):
        middle = before[head:-tail]
        if middle and _keys(after) == _keys(before[-tail:] + middle + before[:head]) and _assigns_roles(middle):
            return True
    return False


def _assigns_roles(between: list[Term]) -> bool:
    """A verb or a `to` does. An `and`, a `with` or another item of a list does not."""
    if between[-1].group == "logic" or all(term.mark == "," for term in between):
        return False
    return any(term.weight or term.role is TermRole.DENIAL or term.group in _DIRECTIONS for term in between)


def _are_one_term(one: Term, other: Term) -> bool:
    """A plural is the same word. Other endings can change the time, and in what may be a name any letter counts."""
    if one.key != other.key or one.denied != other.denied:
        return False
    shorter, longer = sorted((one.form, other.form), key=len)
    is_plural = longer == f"{shorter}s" and len(shorter) > 2 and not (one.is_capital and other.is_capital)
    return shorter == longer or is_plural


def _with_the_time_last(terms: Sequence[Term]) -> Sequence[Term]:
    """`On Fridays we deploy` is `We deploy on Fridays`. Of two times, or in two clauses, the place matters."""
    times = [term for term in terms if term.group in _WHEN]
    others = [term for term in terms if term not in times and term.role is not TermRole.OPTIONAL]
    if len(times) != 1 or len({term.clause for term in others}) > 1:
        return terms
    position = terms.index(times[0])
    # With no `on` or `at` before it, it may be an adjective: `the Friday backups`.
    if not position or terms[position - 1].role is not TermRole.OPTIONAL:
        return terms
    return [*terms[:position], *terms[position + 1 :], *times]

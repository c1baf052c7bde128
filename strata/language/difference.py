"""Two statements laid side by side: what they share, and each way in which they differ."""

from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise, product

from strata.language.terms import Term, TermRole

_WHEN = ("date", "time", "weekday", "frequency", "daytime")
_LONGEST_SWAP = 6
_DIRECTIONS = ("direction", "side")
# Aligning is cubic at worst.
_MOST_ALIGNED = 120


def weight(terms: Iterable[Term]) -> float:
    return sum(term.weight for term in terms)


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
        return any(
            (one.keys(denied=True) - one.keys(denied=False)) & (other.keys(denied=False) - other.keys(denied=True))
            for one, other in ((self.first, self.second), (self.second, self.first))
        )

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

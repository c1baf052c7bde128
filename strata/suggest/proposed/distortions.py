"""How a model's words may say something else than the sentence that they restate. Then they wait for a person."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from typing import Literal, NamedTuple

from strata.language.compare import Comparison, compare
from strata.language.key_words import denied_words, key_words, size_of, value_words
from strata.language.sentences import sentences
from strata.language.signals import Signal
from strata.language.words import CJK, CJK_RUN, stem
from strata.markdown.quoting import excerpt, plain
from strata.memory.owner import owners_names
from strata.suggest.proposed.quotations import Quotation, passage_with_context
from strata.vault.snapshot import Snapshot

_SETS_A_CONDITION = Signal("sets_a_condition")
_LIMITS_WHAT_WENT_BEFORE = Signal("limits_what_went_before")
_IS_NOT_SO_NOW = Signal("is_not_so_now")
_IS_NEGATIVE = Signal("is_negative")
_EXCEPTS = re.compile(r"(?i)\b(?:unless|except|apart from|other than|but|not|otherwise)\b|除")
_NARROWS_A_SUBJECT = re.compile(r"(?i)\W*(?:the|our|my) \w+ $")
_NARROWS_A_CLAUSE = re.compile(r"(?i) (?:in|on|for|at|with|without|from|before|after|within) (?!\d{4}-)")

_NAMES_A_PERSON = Signal("names_a_person")
_IS_A_BARE_SUBJECT = Signal("is_a_bare_subject")
_OPENS_WITH_A_NAME = Signal("opens_with_a_name")
_LABEL = re.compile(r"^[^:：,]{1,40}(?::\s|：)")
_WORD_OR_CJK_RUN = rf"[{CJK}]+|[^\W_{CJK}]+"
_LATIN_AMONG_CHINESE = rf"(?<=[{CJK}]) ?([a-z]{{3,}}) ?(?=[{CJK}])"
"""Slow to compile, so that is left until it is used."""
_THE_OWNER = frozenset(map(stem, ("owner", "user", "用户")))

END_OF_A_CLAUSE = re.compile(r"[,;:]\s|[()]| [-–—] | (?:and|but|while|whereas|because|so|since|which) |[，：（）]")

_WORD = rf"[{CJK}]|[^\W_{CJK}]+(?:[.:]\d+)*"
"""Slow to compile, so that is left until it is used."""
_FEWEST_WORDS_RESTATED = 2
_MOST_WORDS_OF_A_SMALL_DIFFERENCE = 2
_Position = Literal["start", "middle", "end"]


class Stretch(NamedTuple):
    """What the sentence (`said`) and its source (`meant`) have at one place. Either may be nothing."""

    said: str
    meant: str
    place: _Position

    def within_its_clause(self) -> "Stretch":
        """The difference, cut to the clause of the shared words that follow it or, at the end, that precede it."""
        clause = 0 if self.place == "end" else -1
        said, meant = (END_OF_A_CLAUSE.split(words)[clause] for words in (self.said, self.meant))
        return Stretch(said, meant, self.place)

    @property
    def is_small(self) -> bool:
        return max(size_of(key_words(words)) for words in (self.said, self.meant)) <= _MOST_WORDS_OF_A_SMALL_DIFFERENCE


@dataclass
class Restatement:
    sentence: str
    source: str

    @cached_property
    def own_words(self) -> frozenset[str]:
        """The key words that the source does not have."""
        return key_words(self.sentence) - key_words(self.source)

    @property
    def only_shortens(self) -> bool:
        """True if it has no word of its own. Chinese goes by characters, since a cut makes a new pair."""
        return all(not word.isascii() and set(word) <= set(self.source) for word in self.own_words)

    def starts(self) -> tuple[str, str]:
        """What stands in the sentence and in the source before the longest row of words that the two share."""
        rows = self._matcher.get_matching_blocks()[:-1]
        if not rows:
            return "", ""
        # A row that opens both, such as `The neighbour's`, may be part of the subject.
        row = max(rows, key=lambda row: (bool(row.a or row.b), row.size))
        return self.sentence[: self._ours[row.a].start()], self.source[: self._theirs[row.b].start()]

    def differences(self) -> Iterator[Stretch]:
        steps = self._matcher.get_opcodes()
        ends: dict[int, _Position] = {len(steps) - 1: "end", 0: "start"}  # An only step is the start.
        for number, (kind, start, end, their_start, their_end) in enumerate(steps):
            if kind != "equal":
                said = _between(self.sentence, self._ours, start, end)
                meant = _between(self.source, self._theirs, their_start, their_end)
                yield Stretch(said, meant, ends.get(number, "middle")).within_its_clause()

    @cached_property
    def _ours(self) -> list[re.Match[str]]:
        return list(re.finditer(_WORD, self.sentence))

    @cached_property
    def _theirs(self) -> list[re.Match[str]]:
        return list(re.finditer(_WORD, self.source))

    @cached_property
    def _matcher(self) -> SequenceMatcher[str]:
        ours, theirs = ([stem(word[0].lower()) for word in words] for words in (self._ours, self._theirs))
        return SequenceMatcher(None, ours, theirs, autojunk=False)


def why_doubtful(text: str, quotation: Quotation) -> str:
    """What the text may have changed, as the end of the sentence `It …`. Or nothing."""
    passages = (part for passage in quotation.passages for part in passage_with_context(passage))
    sources = [sentence for passage in passages for sentence in sentences(passage.text)]
    lead_ins = [plain(lead_in.text) for lead_in in quotation.passage.lead_ins() if lead_in.introduces]
    if stranger := stranger_in(text, quotation):
        return f"speaks of “{excerpt(stranger, 60)}”, which its source does not"
    for restated in restatements(text, sources):
        if _reverses_its_source(restated):
            return "may deny what its source says, or give another value"
        if has_another_subject(restated, text, quotation):
            return "may be about someone or something else than its source"
        after = sources[sources.index(restated.source) + 1 :][:1]
        limiting = [restated.source, *lead_ins, *filter(_LIMITS_WHAT_WENT_BEFORE.search, after)]
        losses = [*_conditions_lost(text, limiting), *_hedges_lost(text, restated), *_words_cut(text, restated)]
        losses += names_lost(restated, text, quotation)
        if losses:
            return f"leaves out “{excerpt(losses[0], 60)}”"
    return ""


def _reverses_its_source(restated: Restatement) -> bool:
    """True if it drops a denial, if only one of the two denies what both go on with, or if one word reverses it."""
    sentence, source, differences = restated.sentence, restated.source, list(restated.differences())
    denied = denied_words(source)
    if not _is_negative(sentence) and 2 * size_of(denied & key_words(sentence)) > size_of(denied):
        return True
    small = [diff for diff in differences if diff.is_small]
    if any(_is_negative(diff.said) != _is_negative(diff.meant) for diff in small if diff.place != "end"):
        return True
    if len(differences) != 1 or not small or (_is_negative(sentence) and _is_negative(source)):
        return False
    return _is_negative(sentence) or compare(sentence, source) is Comparison.CONFLICTS


def _is_negative(text: str) -> bool:
    return bool(_IS_NEGATIVE.search(text))


def _conditions_lost(text: str, sources: list[str]) -> Iterator[str]:
    """The sources' conditions of which the text lacks over half the words, a value, or that they are exceptions."""
    words = key_words(text)
    for match in (match for source in sources for match in _SETS_A_CONDITION.matches(source)):
        clause = match[match.lastindex or 0]
        needed = key_words(clause)
        is_an_exception = _EXCEPTS.match(clause) and not _EXCEPTS.search(text)
        if is_an_exception or 2 * size_of(needed & words) < size_of(needed) or value_words(clause) - words:
            yield clause


def _hedges_lost(text: str, restated: Restatement) -> list[str]:
    """What puts the source in the past or in doubt, if nothing does that in the text."""
    hedge = _IS_NOT_SO_NOW.search(restated.source)
    return [hedge[0]] if hedge and not _IS_NOT_SO_NOW.search(text) else []


def _words_cut(text: str, restated: Restatement) -> Iterator[str]:
    """The narrowing words that a mere shortening cuts out of a clause that it keeps. It may drop whole clauses."""
    if not restated.only_shortens:
        return
    for said, cut, place in restated.differences():
        narrowing = _NARROWS_A_SUBJECT if place == "start" else _NARROWS_A_CLAUSE
        narrows = place == "middle" or narrowing.match(cut)
        if narrows and not said.strip() and key_words(f"the {cut}") - key_words(text):
            yield cut.strip(" .")


def has_another_subject(restated: Restatement, text: str, quotation: Quotation) -> bool:
    """True if sentence and source differ in subject: what stands in the clause before the words that they share."""
    vault, starts = quotation.view.vault, [_LABEL.sub("", start) for start in restated.starts()]
    said, meant = (END_OF_A_CLAUSE.split(start)[-1].strip() for start in starts)
    lost = key_words(meant) - with_the_owners_names(vault, key_words(text))
    if lost & _person_at_the_end_of(meant, quotation):
        return True
    if not lost or not key_words(said) - with_the_owners_names(vault, key_words(meant)):
        return False
    # Further on in a sentence, another word is mostly a synonym.
    both_open_their_sentences = not any(map(END_OF_A_CLAUSE.search, starts))
    is_swapped = both_open_their_sentences and all(_IS_A_BARE_SUBJECT.search(subject) for subject in (said, meant))
    return is_swapped or key_words(said) <= _person_at_the_end_of(said, quotation)


def names_lost(restated: Restatement, text: str, quotation: Quotation) -> Iterator[str]:
    """The stretches of the source, within what is restated, that name someone or something that the text does not."""
    is_chinese = bool(CJK_RUN.search(restated.source))
    words = with_the_owners_names(quotation.view.vault, key_words(text))
    # `Postgres` is short for `PostgreSQL`.
    starts = {word[:4] for word in words}
    for _, meant, _ in restated.differences():
        if any(name[:4] not in starts for name in _names_in(meant, quotation, is_chinese=is_chinese)):
            yield meant.strip(" .")


def stranger_in(text: str, quotation: Quotation) -> str:
    """A word for a person, or in Chinese a word in Latin letters, that the grounds do not have. Or nothing."""
    words, vault = plain(text), quotation.view.vault
    roles = [match[0] for match in map(_NAMES_A_PERSON.search, re.findall(_WORD_OR_CJK_RUN, words)) if match]
    foreign = re.findall(_LATIN_AMONG_CHINESE, words)
    known = quotation.words | owners_words(vault) | {"他", "她"}
    grounds = quotation.grounds.lower()
    return next((word for word in (*roles, *foreign) if key_words(word) - known and word.lower() not in grounds), "")


def name_that_opens(sentence: str) -> frozenset[str]:
    """The key word of the name in `Jack lives here`, or of the noun in `Invoices are due`."""
    match = _OPENS_WITH_A_NAME.search(_LABEL.sub("", sentence))
    return key_words(match[match.lastindex or 0]) if match else frozenset()


def with_the_owners_names(vault: Snapshot, words: frozenset[str]) -> frozenset[str]:
    """The words, with all of the owner's names if they have one of them."""
    owner = owners_words(vault)
    return words | owner if words & owner else words


def owners_words(vault: Snapshot) -> frozenset[str]:
    return _THE_OWNER | frozenset(map(stem, owners_names(vault)))


def _person_at_the_end_of(subject: str, quotation: Quotation) -> frozenset[str]:
    """The names among its last two words. Any word has a capital at a sentence's start, so there it must be alone."""
    words = re.findall(_WORD_OR_CJK_RUN, subject)
    return _names_in(" ".join(words[1:][-2:] or words), quotation, is_chinese=False)


def _names_in(text: str, quotation: Quotation, *, is_chinese: bool) -> frozenset[str]:
    """The key words of its names and words for a person. A name has a capital wherever its note writes it."""
    note = quotation.view.vault.note(quotation.passage.entry.path).data
    words = re.findall(_WORD_OR_CJK_RUN, text)
    names = [
        word
        for word in words
        if (is_chinese and word.isascii() and word.isalpha())
        or (word[0].isupper() and not word.endswith("ed") and f" {word.lower()} ".encode() not in note)
    ]
    roles = [match[0] for match in map(_NAMES_A_PERSON.search, words) if match]
    return key_words(" ".join([*names, *roles]))


def _between(text: str, words: list[re.Match[str]], start: int, end: int) -> str:
    """The text of `words[start:end]`, with the spaces and marks around them."""
    if start == end:
        return ""
    return text[words[start - 1].end() if start else 0 : words[end].start() if end < len(words) else len(text)]


def restatements(text: str, sources: Sequence[str]) -> Iterator[Restatement]:
    """Each sentence of the text with the source that has most of its words, if any has enough."""
    for sentence in sentences(text):
        words = key_words(sentence)
        source = max(sources, key=lambda source: size_of(key_words(source) & words), default="")
        if len(key_words(source) & words) >= _FEWEST_WORDS_RESTATED:
            yield Restatement(sentence, source)

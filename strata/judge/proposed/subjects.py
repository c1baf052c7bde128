"""Whether a model says of one person or thing what its source says of another.

There is no parser. Each sentence's subject is what stands in its clause before the longest row of words that the two share.
"""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from strata.judge.proposed.quotations import Quotation
from strata.language.key_words import key_words, size_of
from strata.language.signals import Signal
from strata.language.words import stem
from strata.memory.owner import owners_names

_NAMES_A_PERSON = Signal("names_a_person")
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+(?:[.:]\d+)*")
_END_OF_A_CLAUSE = re.compile(r"[,:]\s| (?:and|but|while|whereas) |[，：]")
_THE_OWNER = frozenset(map(stem, ("owner", "user", "用户")))
_MOST_WORDS_OF_A_SUBJECT = 2
_WORDS_OF_A_CLOSE_COPY = 3


class _Subject(NamedTuple):
    text: str
    opens_its_sentence: bool

    @property
    def words(self) -> frozenset[str]:
        return key_words(self.text)


def has_another_subject(sentence: str, source: str, text: str, quotation: Quotation) -> bool:
    """The sentence is one of the model's text, and restates the source, which is one of the quotation's."""
    ours, theirs = list(_WORD.finditer(sentence)), list(_WORD.finditer(source))
    our_stems, their_stems = ([stem(word[0].lower()) for word in words] for words in (ours, theirs))
    start, their_start, length = SequenceMatcher(None, our_stems, their_stems, autojunk=False).find_longest_match()
    if not length:
        return False
    said, meant = _subject_in(sentence[: ours[start].start()]), _subject_in(source[: theirs[their_start].start()])
    lost = meant.words - _with_the_owners_names(key_words(text), quotation)
    if lost & _people_in(meant.text, quotation):
        return True
    put_in = said.words - _with_the_owners_names(key_words(source), quotation)
    if not lost or not put_in:
        return False
    # Further on in a sentence, another word is mostly a synonym, unless all that follows is copied.
    shared = key_words(sentence[ours[start].start() : ours[start + length - 1].end()])
    is_in_its_place = (said.opens_its_sentence and meant.opens_its_sentence) or size_of(
        shared
    ) >= _WORDS_OF_A_CLOSE_COPY
    is_short = max(size_of(lost), size_of(put_in)) <= _MOST_WORDS_OF_A_SUBJECT
    return (is_in_its_place and is_short) or said.words <= _people_in(said.text, quotation)


def _subject_in(start_of_a_sentence: str) -> _Subject:
    *earlier, last = _END_OF_A_CLAUSE.split(start_of_a_sentence)
    return _Subject(last.strip(), opens_its_sentence=not earlier)


def _with_the_owners_names(words: frozenset[str], quotation: Quotation) -> frozenset[str]:
    """Whoever has one name of the owner has them all."""
    owner = _THE_OWNER | frozenset(map(stem, owners_names(quotation.view.vault)))
    return words | owner if words & owner else words


def _people_in(subject: str, quotation: Quotation) -> frozenset[str]:
    """The key words that stand for a person. A name has a capital, and its note never writes it without one."""
    note = quotation.view.vault.note(quotation.passage.entry.path).data
    words = re.findall(r"[^\W_]+", subject)
    # Any word has a capital at the start of a sentence, so there it must be all of the subject.
    with_a_capital = (word for word in words[len(words) > 1 :] if word.istitle())
    names = [word for word in with_a_capital if f" {word.lower()} ".encode() not in note]
    roles = [found[0] for found in map(_NAMES_A_PERSON.search, words) if found]
    return key_words(" ".join([*names, *roles]))

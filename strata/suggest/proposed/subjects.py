"""Whom or what a sentence is about, as far as that shows without a parser."""

import re
from collections.abc import Iterator

from strata.language.key_words import key_words
from strata.language.signals import Signal
from strata.language.words import CJK, CJK_RUN, stem
from strata.markdown.quoting import plain
from strata.memory.owner import owners_names
from strata.suggest.proposed.quotations import Quotation
from strata.suggest.proposed.restatements import END_OF_A_CLAUSE, Restatement
from strata.vault.snapshot import Snapshot

_NAMES_A_PERSON = Signal("names_a_person")
_IS_A_BARE_SUBJECT = Signal("is_a_bare_subject")
_OPENS_WITH_A_NAME = Signal("opens_with_a_name")
_LABEL = re.compile(r"^[^:：,]{1,40}(?::\s|：)")
_WORD_OR_CJK_RUN = rf"[{CJK}]+|[^\W_{CJK}]+"
_LATIN_AMONG_CHINESE = rf"(?<=[{CJK}]) ?([a-z]{{3,}}) ?(?=[{CJK}])"
"""Slow to compile, so that is left until it is used."""
_THE_OWNER = frozenset(map(stem, ("owner", "user", "用户")))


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

"""How a model's words may say something else than the sentence that they restate. Then they wait for a person."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from strata.judge.proposed.quotations import Quotation, with_its_context
from strata.language.changes import sentences
from strata.language.compare import Relation, compare
from strata.language.key_words import denied_words, key_words, size_of, value_words
from strata.language.signals import Signal
from strata.language.words import stem
from strata.markdown.quoting import excerpt, plain
from strata.memory.owner import owners_names
from strata.vault.snapshot import Snapshot

_SETS_A_CONDITION = Signal("sets_a_condition")
_NAMES_A_PERSON = Signal("names_a_person")
_EXCEPTS = re.compile(r"(?i)\b(?:unless|except|apart from|other than|but|not|otherwise)\b|除")
_WORD = re.compile(r"[^\W_]+(?:[.:]\d+)*")
_END_OF_A_CLAUSE = re.compile(r"[,:]\s| (?:and|but|while|whereas) |[，：]")
_THE_OWNER = frozenset(map(stem, ("owner", "user")))
_FEWEST_WORDS_RESTATED = 2


def why_doubtful(vault: Snapshot, text: str, quotation: Quotation) -> str:
    """What the text may have changed, as the end of the sentence `It …`. Or nothing."""
    own = quotation.passage.text
    if _turns_it_round(text, own):
        return "may deny what its source says, or give another value"
    passages = (part for passage in quotation.passages for part in with_its_context(passage))
    sources = [sentence for passage in passages for sentence in sentences(passage.text)]
    for sentence in sentences(text):
        source = max(sources, key=lambda source: len(key_words(source) & key_words(sentence)), default="")
        if size_of(key_words(source) & key_words(sentence)) < _FEWEST_WORDS_RESTATED:
            continue
        if _has_another_subject(vault, sentence, source, text, quotation):
            return "may be about someone or something else than its source"
        lead_ins = (plain(lead_in.text) for lead_in in quotation.passage.lead_ins() if lead_in.introduces)
        if lost := next(_conditions_lost(text, [source, *lead_ins]), ""):
            return f"leaves out “{excerpt(lost, 60)}”"
    return ""


def _turns_it_round(text: str, passage: str) -> bool:
    """True if it drops a denial, adds one and nothing else, or gives another value."""
    words, denied, was_denied = key_words(text), denied_words(text), denied_words(passage)
    if (words & was_denied and not denied) or (denied and not was_denied and words <= key_words(passage)):
        return True
    return compare(plain(text), plain(passage)) is Relation.CONFLICTS


def _conditions_lost(text: str, sources: list[str]) -> Iterator[str]:
    """Those of which it has under half the words, or has the words and not that they are an exception."""
    words = key_words(text)
    for found in (found for source in sources for found in _SETS_A_CONDITION.matches(source)):
        clause = found[found.lastindex or 0]
        needed = key_words(clause)
        is_an_exception = _EXCEPTS.match(clause) and not _EXCEPTS.search(text)
        if is_an_exception or 2 * size_of(needed & words) < size_of(needed) or value_words(clause) - words:
            yield clause


def _has_another_subject(vault: Snapshot, sentence: str, source: str, text: str, quotation: Quotation) -> bool:
    """Each one's subject is what stands in its clause before the longest row of words that the two share."""
    ours, theirs = list(_WORD.finditer(sentence)), list(_WORD.finditer(source))
    our_stems, their_stems = ([stem(word[0].lower()) for word in words] for words in (ours, theirs))
    shared = SequenceMatcher(None, our_stems, their_stems, autojunk=False).find_longest_match()
    if not shared.size:
        return False
    said, meant = (
        _END_OF_A_CLAUSE.split(words[: row[at].start()])[-1].strip()
        for words, row, at in ((sentence, ours, shared.a), (source, theirs, shared.b))
    )
    owner = _THE_OWNER | frozenset(map(stem, owners_names(vault)))

    def people(words: frozenset[str]) -> frozenset[str]:
        return words | owner if words & owner else words

    missing = key_words(meant) - people(key_words(text))
    if not missing:
        return False
    is_of_a_person = any(_is_a_person(word, meant) for word in _WORD.findall(meant) if key_words(word) & missing)
    # Words of its own in their place: `the production database`, where the source has `the staging database`.
    is_at_the_start = len(missing) <= 2 and len(key_words(said) & key_words(meant)) <= 1
    is_replaced = is_at_the_start and bool(key_words(said) - people(quotation.words))
    return is_of_a_person or is_replaced or (bool(key_words(said) - key_words(meant)) and _is_a_person(said, said))


def _is_a_person(word: str, subject: str) -> bool:
    """Any word has a capital at the start of a sentence, so there it must be all of the subject."""
    is_a_name = word[:1].isupper() and " " not in word and (word == subject or not subject.startswith(word))
    return is_a_name or bool(_NAMES_A_PERSON.search(word))

"""How a model's words may say something else than the sentence that they restate. Then they wait for a person."""

import re
from collections.abc import Iterator

from strata.judge.proposed.quotations import Quotation, with_its_context
from strata.judge.proposed.subjects import has_another_subject
from strata.language.changes import sentences
from strata.language.compare import Relation, compare
from strata.language.key_words import denied_words, key_words, size_of, value_words
from strata.language.signals import Signal
from strata.markdown.quoting import excerpt, plain

_SETS_A_CONDITION = Signal("sets_a_condition")
_EXCEPTS = re.compile(r"(?i)\b(?:unless|except|apart from|other than|but|not|otherwise)\b|除")
_FEWEST_WORDS_RESTATED = 2


def why_doubtful(text: str, quotation: Quotation) -> str:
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
        if has_another_subject(sentence, source, text, quotation):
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

"""How a model's words may say something else than the sentence that they restate. Then they wait for a person."""

import re
from collections.abc import Iterator

from strata.language.compare import Comparison, compare
from strata.language.key_words import denied_words, key_words, size_of, value_words
from strata.language.sentences import sentences
from strata.language.signals import Signal
from strata.markdown.quoting import excerpt, plain
from strata.suggest.proposed.quotations import Quotation, passage_with_context
from strata.suggest.proposed.restatements import Restatement, restatements
from strata.suggest.proposed.subjects import has_another_subject, names_lost, stranger_in

_SETS_A_CONDITION = Signal("sets_a_condition")
_LIMITS_WHAT_WENT_BEFORE = Signal("limits_what_went_before")
_IS_NOT_SO_NOW = Signal("is_not_so_now")
_IS_NEGATIVE = Signal("is_negative")
_EXCEPTS = re.compile(r"(?i)\b(?:unless|except|apart from|other than|but|not|otherwise)\b|除")
_NARROWS_A_SUBJECT = re.compile(r"(?i)\W*(?:the|our|my) \w+ $")
_NARROWS_A_CLAUSE = re.compile(r"(?i) (?:in|on|for|at|with|without|from|before|after|within) (?!\d{4}-)")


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

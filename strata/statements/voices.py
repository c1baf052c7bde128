"""Whose words a passage gives: the journal's own or the owner's, or somebody else's."""

import re
from functools import lru_cache

from strata.language.sentences import sentences
from strata.language.signals import Signal
from strata.language.words import STOP_WORDS, tokens
from strata.markdown.quoting import plain
from strata.memory.owner import owners_names
from strata.statements.passages import Passage
from strata.vault.snapshot import Snapshot

_FROM_OUTSIDE = Signal("from_outside")
_OUTSIDE_HEADING = Signal("outside_heading")
_OPENS_OUTSIDE_TEXT = Signal("opens_outside_text")
_REPORTS_SPEECH = Signal("reports_speech")
_REPORTS_A_WISH = Signal("reports_a_wish")
_THE_OWNER = Signal("the_owner")
_IN_A_GROUP = Signal("in_a_group")
_NAMES_A_PERSON = Signal("names_a_person")
_ASIDE = re.compile(r" \([^()]*\)$|, [^,]*,$")
_LAST_NAME = re.compile(r"(?:(?:^|(?<= ))@?[^\W\d_a-z][\w.-]* ?)+$|@\w+$")
_THE_WRITER = ("i", "we", "me", "是", "我", "我们")
_PRONOUNS = ("he", "she", "they", "他", "她")
_OPENERS = frozenset(tokens("today yesterday later finally update note rule lesson decision decided important new"))


@lru_cache(maxsize=50)
def is_from_outside(passage: Passage) -> bool:
    """True if the journal only quotes it: from a mail, a page or a tool."""
    if passage.is_pasted or _FROM_OUTSIDE.search(plain(passage.text[:1_000])):
        return True
    return any(map(_heads_outside_words, _texts_above(passage)))


@lru_cache(maxsize=50)
def _heads_outside_words(markdown: str) -> bool:
    text = plain(markdown[:1_000])
    return any(signal.search(text) for signal in (_FROM_OUTSIDE, _OUTSIDE_HEADING, _OPENS_OUTSIDE_TEXT))


def is_unquoted(passage: Passage) -> bool:
    """True if neither the passage nor its details or followers are quoted."""
    parts = (passage, *passage.details[:20], *passage.followers())
    return not any(part.entry.quoted or is_from_outside(part) for part in parts)


def is_anothers_word(vault: Snapshot, passage: Passage) -> bool:
    """True if it, or a text above or under it, tells what someone other than the owner said or wants."""
    names = owners_names(vault)
    texts_below = (part.text for part in (*passage.details[:20], *passage.followers()))
    texts = [*reversed(_texts_above(passage)), passage.text, *texts_below]
    is_about_the_owner, said_before = False, ""
    for sentence in (sentence for text in texts for sentence in sentences(plain(text[:1_000]))):
        speaker = _first_speaker(sentence)
        words = tokens(speaker)
        is_a_pronoun = bool(words) and words[-1] in _PRONOUNS
        if words and not (is_about_the_owner if is_a_pronoun else _is_the_owner_or_the_writer(speaker, names)):
            return True
        if _is_a_user_in_a_group(speaker, said_before + sentence):
            return True
        said_before += f"{sentence} "
        is_about_the_owner |= not {*names, "user", "owner"}.isdisjoint(tokens(sentence))
    return False


def _is_a_user_in_a_group(speaker: str, text: str) -> bool:
    """True if the speaker is a `user` in a group, where anyone is one. The group must be named before they speak."""
    if not speaker.lower().endswith(("user", "用户")):
        return False
    return bool(_IN_A_GROUP.search(text[: text.rindex(speaker) + len(speaker)]))


def _texts_above(passage: Passage) -> list[str]:
    """The texts of its lead-ins and headings, the nearest first."""
    headings = (heading.text for heading in reversed(passage.entry.headings))
    return [*(lead_in.text for lead_in in passage.lead_ins()), *headings]


def _first_speaker(sentence: str) -> str:
    """The words before the first `said` or `wants`. Anyone named later is named within that speech."""
    wishes = (report for report in _REPORTS_A_WISH.matches(sentence) if _is_a_person(_speaker_in(report)))
    reports = filter(None, [_REPORTS_SPEECH.search(sentence), next(wishes, None)])
    first = min(reports, key=lambda report: report.end(), default=None)
    return _speaker_in(first) if first else ""


def _speaker_in(report: re.Match[str]) -> str:
    return report[report.lastindex or 0]


def _is_a_person(words: str) -> bool:
    words = _ASIDE.sub("", words)
    return bool(_NAMES_A_PERSON.search(words) or _name_at_the_end_of(words))


def _name_at_the_end_of(words: str) -> list[str]:
    """The words of the capitalised name that ends the text, less those that only start a sentence."""
    name = _LAST_NAME.search(words)
    return [word for word in tokens(name[0]) if word not in _OPENERS and word not in STOP_WORDS] if name else []


def _is_the_owner_or_the_writer(speaker: str, names: frozenset[str]) -> bool:
    words = _ASIDE.sub("", speaker)
    last = tokens(words)[-1:]
    # In `Called the bank and asked`, the writer is the subject still.
    if _THE_OWNER.search(speaker) or not last or last[0] in (*_THE_WRITER, "and", "was", "were", "as"):
        return True
    if any(words.endswith(name) for name in names if not name.isascii()):
        return True
    return (_name_at_the_end_of(words) or last)[0] in names

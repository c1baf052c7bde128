"""What a passage is about, by the headings above it or by its own first words."""

import re
from functools import lru_cache

from strata.language.key_words import key_words
from strata.language.signals import Signal
from strata.markdown.dates import dates_in
from strata.markdown.quoting import plain
from strata.markdown.secrets import MASK
from strata.model.note import Heading
from strata.statements.passages import Passage

_NO_SUBJECT = Signal("names_no_subject")
_NEEDS_ITS_SUBJECT = Signal("needs_its_subject")
_ANY_SECTION = Signal("section_of_any_memory")

_DATE = r"(?<![Vv])\d{4}[-/.年]\d\d?[-/.月]\d\d?日?"
_TIME = r"~?\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm]\b)?(?: (?:[A-Z]{1,3}T|UTC|WIB)(?:[+-]\d[\d:]*)?\b)?"
_WHEN = re.compile(rf"[(（\[][^()（）\[\]]*(?:{_DATE}|{_TIME})[^()（）\[\]]*[)）\]]|{_DATE}|{_TIME}")
_NUMBERED = "part|step|task|phase|session|warning|issue|problem|bug|option"
_NUMBERING = re.compile(
    rf"^\W*(?:(?:(?:{_NUMBERED}) )?#?\d{{1,3}}[.):、]|[一二三四五六七八九十]{{1,3}}、)\s*(?!\d)", re.IGNORECASE
)
_ORNAMENT = re.compile(r"[\u2600-\u27bf\u2b00-\u2bff\u23e0-\u23ff\ufe0f\u200d\U0001f000-\U0001faff]|(?<!\S)#\S+")
_EDGE = " \t-–—:：|·,，.。!！~"
_END_OF_A_NAME = re.compile(r" [-–—→|=] |[:：(（,，—]")
_LONGEST_SUBJECT = 80
_MOST_WORDS_IN_A_NAME = 4


def subject_of(passage: Passage) -> str:
    """The subject of the nearest heading that has one. `Root cause`, `Morning` and the day's title have none."""
    headings = (heading for heading in reversed(passage.entry.headings) if not _is_the_days_title(heading))
    return next(filter(None, (subject_in(heading.text) for heading in headings)), "")


def needs_its_subject(passage: Passage) -> bool:
    return bool(_NEEDS_ITS_SUBJECT.match(plain(passage.text[:100])))


def _is_the_days_title(heading: Heading) -> bool:
    return heading.level == 1 and bool(dates_in(heading.text))


@lru_cache(maxsize=2_000)
def subject_in(heading: str) -> str:
    """A heading or a lead-in without its time, number and ornaments, or nothing if no subject is left."""
    text = _ORNAMENT.sub(" ", _WHEN.sub(" ", plain(heading[:400])))
    text = " ".join(_NUMBERING.sub("", text.strip(_EDGE)).split()).strip(_EDGE)
    parts = [part.strip(_EDGE) for part in re.split(r" [-–—] |[:：]", text)]
    while parts and not _names_something(parts[0]):
        text = text[text.index(parts[0]) + len(parts.pop(0)) :].strip(_EDGE)
    return text if parts and MASK not in text and len(text) <= _LONGEST_SUBJECT else ""


def name_for_a_note(heading: str) -> str:
    """A note's name from the heading's subject, or else from its words less their time. Nothing for a bare date."""
    words = _NUMBERING.sub("", _ORNAMENT.sub(" ", _WHEN.sub(" ", plain(heading[:400]))).strip(_EDGE))
    names = (
        part.strip(_EDGE + ")）")
        for part in _END_OF_A_NAME.split(re.sub(r"^[【\[][^】\]]*[】\]](?=.*\w)", "", subject_in(heading) or words))
    )
    name = next((name for name in names if any(not word.isdigit() for word in key_words(name))), "")
    return " ".join(name.split()[: _MOST_WORDS_IN_A_NAME + 1]) if MASK not in name else ""


def _names_something(text: str) -> bool:
    return any(not word.isdigit() for word in key_words(_NO_SUBJECT.removed_from(text)))


@lru_cache(maxsize=2_000)
def subject_words(subject: str) -> frozenset[str]:
    """The key words of a statement's subject, less those that could head anything in a memory."""
    return key_words(_ANY_SECTION.removed_from(subject)) if subject else frozenset()

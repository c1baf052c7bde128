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
_KIND_OF_WORK = Signal("kind_of_work")
_ANY_SECTION = Signal("section_of_any_memory")
_SUBJECT_OF_A_SENTENCE = Signal("subject_of_a_sentence")

_DATE = r"(?<![Vv])\d{4}[-/.年]\d\d?[-/.月]\d\d?日?"
_TIME = r"~?\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm]\b)?(?: [A-Z]{2,3}T\b| UTC\b| WIB\b)?"
_WHEN = re.compile(rf"[(（\[][^()（）\[\]]*(?:{_DATE}|{_TIME})[^()（）\[\]]*[)）\]]|{_DATE}|{_TIME}")
_NUMBERED = "part|step|task|phase|session|warning|issue|problem|bug|option"
_NUMBERING = re.compile(
    rf"^\W*(?:(?:(?:{_NUMBERED}) )?#?\d{{1,3}}[.):、]|[一二三四五六七八九十]{{1,3}}、)\s*(?!\d)", re.IGNORECASE
)
_ORNAMENT = re.compile(r"[\u2600-\u27bf\u2b00-\u2bff\u23e0-\u23ff\ufe0f\u200d\U0001f000-\U0001faff]|(?<!\S)#\S+")
_EDGE = " \t-–—:：|·,，.。!！~"
_DIVISION = re.compile(r" [-–—&+→|/] |[:：(（,，—]")
_END_OF_A_NAME = re.compile(r" [-–—→|=] |[:：(（,，—]")
_NAME = re.compile(r"(?<![A-Za-z0-9])[A-Z][A-Za-z0-9]{2,}(?:-[A-Za-z0-9]+)*")
_LONGEST_SUBJECT = 80
_FEWEST_BYTES_IN_A_NAME = 3
_MOST_BYTES_IN_A_NAME = 36
"""In UTF-8, which is 12 Chinese characters."""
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


def topic_name(passage: Passage) -> str:
    """A name for the note in which the passage belongs, or nothing."""
    lead_ins = [lead_in.text for lead_in in passage.lead_ins()]
    sentence = _SUBJECT_OF_A_SENTENCE.match(plain(passage.text))
    sentence_subjects = [sentence[sentence.lastindex or 0]] if sentence else []
    subject = subject_of(passage)
    names = [
        _as_a_name(subject),
        _proper_name(subject, passage),
        *map(_as_a_name, [*reversed(lead_ins), *sentence_subjects]),
    ]
    return next((name for name in names if _is_a_real_name(name, passage)), "")


def _is_a_real_name(name: str, passage: Passage) -> bool:
    """True if it can name a note. One word of a heading, such as `Outstanding`, must be in the section's text too."""
    if len(name.encode()) < _FEWEST_BYTES_IN_A_NAME:
        return False
    return len(key_words(name)) > 1 or any(name.casefold() in other.text.casefold() for other in passage.section[:20])


def _proper_name(subject: str, passage: Passage) -> str:
    """The first capitalised name in the subject that the section's text has too, or nothing. For long headings."""
    text = " ".join(other.text for other in passage.section[:20])
    names = (name for name in _NAME.findall(subject) if _names_something(name))
    return next((name for name in names if re.search(rf"(?<![A-Za-z]){re.escape(name)}(?![a-z])", text)), "")


def _as_a_name(text: str) -> str:
    """The short name in a text, or nothing: `Backup` for `Backup fixes - done`."""
    for part in _DIVISION.split(subject_in(text)):
        name = part.strip(_EDGE + ")）")
        while (work := _KIND_OF_WORK.search(name)) and work[0]:
            name = (name[: work.start()] + name[work.end() :]).strip(_EDGE)
        if _names_something(name):
            if len(name.encode()) > _MOST_BYTES_IN_A_NAME or len(name.split()) > _MOST_WORDS_IN_A_NAME:
                return ""
            return name.capitalize() if name.islower() and name.replace(" ", "").isalpha() else name
    return ""


def _names_something(text: str) -> bool:
    return any(not word.isdigit() for word in key_words(_NO_SUBJECT.removed_from(text)))


@lru_cache(maxsize=2_000)
def subject_words(subject: str) -> frozenset[str]:
    """The key words of a statement's subject, less those that could head anything in a memory."""
    return key_words(_ANY_SECTION.removed_from(subject)) if subject else frozenset()

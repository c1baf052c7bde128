"""A statement's text, cut into words, values and marks, each in one spelling."""

import re
import unicodedata
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from strata.language.vocabulary import vocabulary
from strata.language.words import CJK_RUN
from strata.markdown.dates import with_iso_dates


class Shape(Enum):
    STAMP = auto()
    """When it was written down."""
    DATE = auto()
    TIME = auto()
    NUMBER = auto()
    CODE = auto()
    """An address, a path, a flag, a version or another name that is no word."""
    TAG = auto()
    WORD = auto()
    BREAK = auto()
    SIGN = auto()


class Token(NamedTuple):
    shape: Shape
    text: str


_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "’′″−。、￥", "''\"-;,¥", "\ufe0f"
)
_MARKUP = (
    # A link says where it leads, whatever its label.
    (re.compile(r"!?\[\[([^\[\]|]*)\|([^\[\]]*)\]\]"), r"\2 \1"),
    (re.compile(r"!?\[([^\[\]]*)\]\((\S+)\)"), r"\1 \2"),
    (re.compile(r"<([a-z]+://[^\s<>]+)>"), r"\1"),
    (re.compile(r"~~(\S[^~]*)~~"), r", not \1,"),
    (re.compile(r"(?<![\w*/])(\*{1,2}|_{1,2})(?=[^\s*_./])([^*_]*[^\s*_/])\1(?![A-Za-z0-9])"), r"\2"),
    (re.compile(r"\*\*([^*]+)\*\*"), r"\1"),
    (re.compile(r"\\(?=[!-/:-@\[-`{-~])|\[\[|\]\]|`"), ""),
    (re.compile(r"(?i)\b(?!can't|won't)([a-z]+)n't\b"), r"\1 not"),
    (re.compile(r"([$€£¥]) ?(\d[\d,.]*\d|\d)"), r"\2 \1"),
)
_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f\u0900-\u0dff])"
"""With the combining marks of Latin and Indic scripts."""
_QUOTES = "\"'“”‘„«»「」『』《》"
# A tag can be spelled in these letters too, as #bad and #facade are. But few have a digit, a triple letter or capitals.
_COLOUR = (
    r"#(?=\w*(?:\d|[A-F]{3})|aaa|bbb|ccc|ddd|eee|fff|\w*ff)"
    r"(?!\d{3,4}\b)(?:[\dA-Fa-f]{3,4}|[\dA-Fa-f]{6}|[\dA-Fa-f]{8})(?![\w/-])"
)
_GROUPED_DIGITS = re.compile(r"-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_NUMERALS = "零一二三四五六七八九"


def tokens_of(markdown: str) -> Iterator[Token]:
    text = unicodedata.normalize("NFC", markdown).translate(_HALF_WIDTH)
    for pattern, replacement in _MARKUP:
        text = pattern.sub(replacement, text)
    words = vocabulary()
    text = words.phrases.sub(
        lambda phrase: words.spellings.get(phrase[0].lower(), phrase[0]), with_iso_dates(text).strip()
    )
    text = CJK_RUN.sub(_set_apart, _frame().sub(r"\1", text))
    for found in _token().finditer(text):
        shape, typed = Shape[str(found.lastgroup)], found[0]
        if shape is Shape.WORD and CJK_RUN.match(typed):
            yield from _unspaced(typed)
        elif shape is Shape.TIME:
            yield Token(shape, _on_the_24_hour_clock(typed))
        elif shape is Shape.NUMBER and _GROUPED_DIGITS.fullmatch(typed):
            yield Token(shape, typed.replace(",", ""))
        else:
            yield Token(shape, typed)


def _set_apart(run: re.Match[str]) -> str:
    """So that Chinese cannot run on into a path or a name. A tag in Chinese stays one."""
    return f"{run[0]} " if run.string.endswith("#", 0, run.start()) else f" {run[0]} "


def _unspaced(run: str) -> Iterator[Token]:
    """Known words, numerals, and else one character at a time."""
    for word, numeral, character in _unspaced_token().findall(run):
        yield Token(Shape.NUMBER, _in_digits(numeral)) if numeral else Token(Shape.WORD, word or character)


@cache
def _unspaced_token() -> re.Pattern[str]:
    return re.compile(f"({vocabulary().unspaced_words})|([{_NUMERALS}两十][{_NUMERALS}两十百千]*)|(.)")


@cache
def _frame() -> re.Pattern[str]:
    """Only `… that`, or what a mark sets off: `Note the port` is an order."""
    frames = vocabulary().frames
    return re.compile(rf"(?i)^([\d:\- ]*)(?:(?:{frames})(?:(?<=that) | ?[:,] *))+")


@cache
def _token() -> re.Pattern[str]:
    date, clock = r"\d{4}-\d\d-\d\d", r"\d\d?:\d\d(?::\d\d)?"
    moment = rf"(?:{date}(?:[ T]{clock})?|{clock}(?: ?[ap]m)?)"
    sign = r"(?:(?<![\w)])[-+]|(?<=UTC|GMT)[-+])"
    codes = [
        _COLOUR,  # #fc0, #E8D5B7
        r"[a-z]+://\S*[^\s.,;:)]",  # https://example.com/a
        r"(?<!\S)--?[A-Za-z][\w-]*",  # --force
        r"(?:(?<!\w)[~.]*[/.@$])?\w++(?:[./:@\\]+\w++)+/?",  # ~/notes/a.md, ops@example.com, 192.0.2.1
        r"(?<!\w)[~.]*[/.@$]\w+/?",  # /tmp, .env, $HOME
        r"(?=[^\W\d_]*+[\d_])\w+",  # db01, max_size
        r"\w+(?:\+\+|#)",  # C++, C#
    ]
    feet_or_inches = r"(?<=\d)['\"](?=\s*\w)"
    shapes = {
        "STAMP": rf"^{moment}(?=:? +(?!is |was )\S)|(?i:{vocabulary().stamps}) *{date}",
        "DATE": rf"{date}(?!\w)",
        "TIME": rf"(?i:(?:{clock}|\d\d?) ?[ap]\.?m\b\.?)|{clock}(?![\d:])",
        "NUMBER": rf"{sign}?\d++(?:,\d++)*+(?:\.\d++)?+(?![./:_@]\w|[^\W\d]++\d)",
        "TAG": rf"(?<!\S)(?!{_COLOUR})#[^\W\d][\w/-]*",
        "CODE": "|".join(codes),
        "WORD": rf"(?i:[ldnjcs]|qu)'(?=\w)|°[CFcf]|{_LETTER}+(?:'{_LETTER}+)?",
        "BREAK": r"[.,;:!()\[\]|—–…·•](?!=)|(?<!\S)-(?!\S)",
        "SIGN": rf"[-=]>|[<>!]=|{feet_or_inches}|(?<!\w)-|-(?!\w)|[^\s{_QUOTES}-]",
    }
    return re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in shapes.items()))


def _on_the_24_hour_clock(typed: str) -> str:
    hour, *rest = re.findall(r"\d+", typed)
    if half := re.search("[ap]", typed.lower()):
        hour = int(hour) % 12 + (12 if half[0] == "p" else 0)
    return ":".join([f"{int(hour):02}", *(rest or ["00"])])


def _in_digits(numeral: str) -> str:
    """`三十` is 30. One that only lists digits, as a year does, keeps them."""
    digits = numeral.replace("两", "二").translate(str.maketrans(_NUMERALS, "0123456789"))
    if digits.isdecimal():
        return digits
    # `一百五` is short for 150, so a last digit counts as ones only after tens or a zero.
    if not (found := re.fullmatch(r"(?:(\d)千)?0?(?:(\d)百)?0?(?:(\d?)十)?(?:(?<=[十0])(\d))?", digits)):
        return numeral
    thousands, hundreds, tens, ones = found.groups("0")
    return str(int(thousands + hundreds + (tens or "1") + ones))

"""A text as `compare` sees it: cut into words, values and marks in one spelling, each with the role that it plays."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from enum import Enum, auto
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple
from unicodedata import category

from msgspec import Struct

from strata.language.vocabulary import vocabulary
from strata.language.words import CJK_RUN, stem
from strata.markdown.dates import MONTHS, with_iso_dates

LONGEST = 2_000
"""How many characters of a statement are read."""

_UNIT_SYMBOL = re.compile("[b-z]|[A-Za-z]?[A-Z]")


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


class TermRole(Enum):
    WORD = auto()
    VALUE = auto()
    """A number, a unit, a date, a name, a colour or the like."""
    DENIAL = auto()
    HEDGE = auto()
    """With it, a clause is not asserted to be true now."""
    CONDITION = auto()
    SMALL = auto()
    """It makes a rewording, and adds no fact."""
    OPTIONAL = auto()
    """One of two statements that say the same may leave it out."""


class Term(Struct, eq=False, gc=False):
    key: str
    """Equal for all forms of one word."""
    form: str
    role: TermRole
    weight: float
    """How much it says."""
    group: str
    """One thing cannot have two terms of one group at once."""
    clause: int
    mark: str
    """The comma or the like that stands before it."""
    is_capital: bool = False
    denied: bool = False
    in_subject: bool = False
    heads_subject: bool = False
    """It is the last word before the verb."""


class Terms(Struct, frozen=True):
    terms: tuple[Term, ...]
    is_labelled: bool
    """It has the form `Subject: value`."""


@lru_cache(maxsize=5_000)
def terms_of_text(markdown: str) -> Terms:
    return _Reader(list(tokens_of(markdown[:LONGEST]))).read()


class _Reader:
    def __init__(self, tokens: list[Token]) -> None:
        self._words = vocabulary()
        self._tokens = tokens
        self._terms: list[Term] = []
        self._clause = 0
        self._mark = ""
        self._label_end = 0
        self._verb: int | None = None
        """How many terms stand before the first clause's verb."""

    def read(self) -> Terms:
        edge = Token(Shape.BREAK, "")
        padded = [edge, *self._tokens, edge]
        for position, token in enumerate(self._tokens):
            before, after = padded[position], padded[position + 2]
            if token.shape is Shape.BREAK:
                self._take_break(token.text)
            elif token.shape in (Shape.WORD, Shape.SIGN):
                if not self._took_unit(token.text, before) and not self._only_locates(position):
                    self._take_word(token.text, before, after)
            elif token.shape is Shape.TAG:
                # In `post it to #ops` the tag is what is said.
                if before.text == ":" or before.text.lower() in self._words.small | self._words.verbs | {"on"}:
                    self._add(token.text.lower(), TermRole.VALUE, "tag")
                else:
                    self._add(token.text.lower(), TermRole.OPTIONAL)
            elif token.shape is Shape.STAMP:
                self._add(token.text.lower(), TermRole.SMALL)
            else:
                self._take_value(token)
        self._mark_subject()
        self._mark_denied()
        return Terms(tuple(self._terms), is_labelled=bool(self._label_end))

    def _add(self, key: str, role: TermRole, group: str = "", form: str = "") -> None:
        self._terms.append(Term(key, form or key, role, _weight(key, role), group, self._clause, self._mark))
        self._mark = ""

    def _take_break(self, mark: str) -> None:
        if not any(term.weight or term.role is TermRole.DENIAL for term in self._terms):
            return
        if mark != ":":
            self._clause += 1
            self._mark = mark
        elif not self._clause and self._verb is None:
            self._label_end = len(self._terms)

    def _take_value(self, token: Token) -> None:
        if token.shape is not Shape.CODE:
            self._add(token.text, TermRole.VALUE, token.shape.name.lower())
            return
        scheme, _, name = token.text.rpartition("://")
        if scheme:
            self._add(scheme, TermRole.OPTIONAL, "scheme")
        if not name.strip("v0123456789."):
            self._add(name.removeprefix("v"), TermRole.VALUE, "number")
        elif "/" in name or name.startswith(("-", "$")):
            # Capitals count in a path or a flag. `./a/` may be `a`, but need not be.
            self._add(name.removeprefix("./").removesuffix("/"), TermRole.VALUE, "address", name)
        else:
            self._add(name.lower(), TermRole.VALUE, "address", name.lower() if name.isalnum() else name)

    def _took_unit(self, typed: str, before: Token) -> bool:
        words = self._words
        if before.shape is not Shape.NUMBER and before.text.lower() not in words.numbers:
            return False
        if unit := words.units.get(typed) or words.units.get(typed.lower()):
            self._add(unit, TermRole.VALUE, "unit")
            return True
        if not (seconds := words.seconds.get(typed.lower())):
            # `5m` is not `5M`, nor `5 mW` `5 MW`.
            if is_symbol := bool(_UNIT_SYMBOL.fullmatch(typed)):
                self._add(typed, TermRole.VALUE, "unit")
            return is_symbol
        amount = self._terms[-1]
        try:
            amount.key = amount.form = f"{(Decimal(amount.key) * Decimal(seconds)).normalize():f} s"
        except InvalidOperation:
            self._add(f"{seconds} s", TermRole.VALUE, "unit")
        return True

    def _only_locates(self, position: int) -> bool:
        """True for a verb that says no more than `is`: `listens on port 80`, `lives at /mnt`, not `lives in Berlin`."""
        words = self._words
        if self._tokens[position].text.lower() not in words.locating_verbs or not self._terms:
            return False
        first, second, *_ = [*(token.text.lower() for token in self._tokens[position + 1 : position + 3]), "", ""]
        is_an_address = second in words.places or second.startswith(("/", "~/", "http"))
        if first not in words.places and not (first in words.optional and is_an_address):
            return False
        self._note_verb()
        return True

    def _take_word(self, typed: str, before: Token, after: Token) -> None:
        words = self._words
        follows_a_mark = before.shape in (Shape.BREAK, Shape.STAMP, Shape.SIGN)
        starts_a_sentence = follows_a_mark and before.text not in (",", ":", "–")
        is_capital = typed[0].isupper() and not starts_a_sentence and typed != "I"
        for word in words.spellings.get(typed.lower(), typed.lower()).split():
            if word in words.joiners:
                self._clause += 1
            if word in words.verbs or self._ends_like_a_verb(word, is_capital):
                self._note_verb()
            # `Plan A` and `turn it on` end in a word that elsewhere says little.
            stands_out = (is_capital and typed.isupper()) or (after.shape is Shape.BREAK and word.isascii())
            if word not in words.fillers or stands_out:
                self._add_word(word, is_capital, stands_out)
                self._terms[-1].is_capital = typed[0].isupper()

    def _add_word(self, word: str, is_capital: bool, stands_out: bool) -> None:
        words = self._words
        group = words.contrasts.get(word, "")
        if word in words.numbers:
            self._add(words.numbers[word], TermRole.VALUE, "number")
        elif word in words.denials:
            self._add("not", TermRole.DENIAL, form=word)
        elif is_capital and word in MONTHS:
            self._add(word, TermRole.VALUE, "name")
        elif word in words.hedges:
            self._add(word, TermRole.HEDGE, group)
        elif word in words.conditions:
            self._add(word, TermRole.CONDITION)
        elif word in words.optional and not stands_out:
            self._add(word, TermRole.OPTIONAL, group)
        elif word in words.small or (category(word[0]) == "So" and not group):
            self._add(word, TermRole.SMALL, group)
        elif group or is_capital:
            self._add(stem(word), TermRole.VALUE, group or "name", word)
        else:
            self._add(stem(word), TermRole.WORD, form=word)

    def _ends_like_a_verb(self, word: str, is_capital: bool) -> bool:
        has_subject = any(term.weight for term in self._terms[self._label_end :])
        return has_subject and not is_capital and len(word) > 3 and word.endswith(("s", "ed")) and word[-2] not in "sui"

    def _note_verb(self) -> None:
        if self._verb is None and not self._clause:
            self._verb = len(self._terms)

    def _mark_subject(self) -> None:
        """Marks the terms before the verb, or else those of the label, or else the first third."""
        end = self._verb
        if end is None:
            end = self._label_end or max(1, len(self._terms) // 3)
        for term in self._terms[:end]:
            term.in_subject = True
        if self._verb and (subject := [term for term in self._terms[self._label_end : end] if term.weight]):
            subject[-1].heads_subject = True

    def _mark_denied(self) -> None:
        """Marks what a denial covers: the rest of its clause or, if it comes last, all of it."""
        for _, terms in groupby(self._terms, lambda term: term.clause):
            clause = list(terms)
            denials = [position for position, term in enumerate(clause) if term.role is TermRole.DENIAL]
            if denials:
                rest = clause[denials[0] + 1 :]
                covered = rest if any(term.weight for term in rest) else clause
                for term in covered:
                    term.denied = True


def _weight(key: str, role: TermRole) -> float:
    """How much a term says. A Chinese character counts half, since a word has about two."""
    if role not in (TermRole.WORD, TermRole.VALUE):
        return 0
    return 0.5 if len(key) == 1 and CJK_RUN.match(key) else 1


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

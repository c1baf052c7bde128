"""A turn as a note has it: on one line, with no credential and little of what was pasted."""

import re
from collections.abc import Set
from itertools import groupby

from strata.language.sentences import sentences
from strata.language.signals import Signal
from strata.markdown.quoting import inert, one_line, plain
from strata.markdown.secrets import MASK
from strata.markdown.suspects import redact_on_suspicion
from strata.model.wording import clipped
from strata.records.conversations import LINE_BREAK

_OPENS_OUTSIDE_TEXT = Signal("opens_outside_text")
_PRIVATE_SPAN = re.compile(r"(?is)<private>.*?(?:</private>|\Z)")
_PRIVATE_TAG = re.compile(r"(?i)(?<![a-z\d&/])#private(?![a-z\d_-])")
_FENCE = re.compile(r"\s*(?:```|~~~)[^`]*$")
_ASKS_FOR_A_SECRET = re.compile(
    r"(?i)\b(?:pass(?:word|wort|phrase|code)|pin|token|secret|(?:api|access|licen[cs]e|private) key|mot de passe|"
    r"(?:verification|2fa|security|one-time) code|contraseña)\b|密[码碼钥]|令牌|验证码|парол|パスワード"
)
_VALUE = re.compile(r"""[^\s=:,;'"`\x7f-\U0010ffff]{4,}(?<!\.)""")
_MAY_BE_A_SECRET = re.compile(r"(?=.*[A-Za-z])(?=.*\d)[^/]{6,}|\d{4,}|[a-z]+[A-Z].{4,}")
_SHORTEST_PLAIN_PASSWORD = 10
_LONGEST_TURN = 1_000
_LONGEST_PASTE = 240
_LONGEST_REPLY = 300
_SHARE_OF_THE_START = 0.65
_FEWEST_LINES_OF_A_PASTE = 2


def is_marked_private(typed: str) -> bool:
    return bool(_PRIVATE_TAG.search(typed) or _PRIVATE_SPAN.search(typed))


def masked(typed: str, question: str) -> tuple[str, set[str]]:
    """Without credentials and the words in `<private>`; and the values that were masked, which a reply may repeat."""
    text = _PRIVATE_SPAN.sub(" (private) ", typed).replace("\r\n", "\n").replace("\r", "\n").replace("\0", " ")
    values = set(_VALUE.findall(text))
    text = redact_on_suspicion(text)
    hidden = values - set(_VALUE.findall(text))
    # The label may be in the question that it answers.
    if len(text) <= _LONGEST_REPLY and _ASKS_FOR_A_SECRET.search(" ".join(sentences(question[-_LONGEST_REPLY:])[-2:])):
        is_all = values == {text} and len(text) >= _SHORTEST_PLAIN_PASSWORD
        hidden |= {value for value in values if is_all or _MAY_BE_A_SECRET.fullmatch(value)}
    return without_values(text, hidden), hidden


def without_values(text: str, values: Set[str]) -> str:
    return (
        _VALUE.sub(lambda value: MASK if value[0].strip("*()") in values or value[0] in values else value[0], text)
        if values
        else text
    )


def own_and_pasted(text: str) -> tuple[str, str]:
    """The owner's own words, and the code, quotes and mails among them."""
    own, pasted = [], []
    for is_pasted, lines in groupby(_lines_of(text), lambda line: line[1]):
        words = LINE_BREAK.join(line for line, _ in lines)
        pasted += [words] if is_pasted else []
        own.append("(pasted)" if is_pasted else words)
    tag = " #private" if _PRIVATE_TAG.search(text) else ""
    return inert(_its_ends(LINE_BREAK.join(own), _LONGEST_TURN)) + tag, inert(
        _its_ends(LINE_BREAK.join(pasted), _LONGEST_PASTE)
    )


def end_of(reply: str) -> str:
    """It starts with a sentence, if one starts early in it."""
    lines = redact_on_suspicion(_PRIVATE_SPAN.sub(" ", reply)[-3 * _LONGEST_REPLY :]).splitlines()
    text = LINE_BREAK.join(filter(None, (plain(line).lstrip("# ") for line in lines if not _FENCE.match(line))))
    if len(text) > _LONGEST_REPLY:
        text = text[-_LONGEST_REPLY:]
        start = re.search(rf"[.!?] |[。！？]|{LINE_BREAK}", text[: _LONGEST_REPLY // 2]) or re.search(" ", text[:30])
        text = "…" + text[start.end() if start else 0 :].removeprefix(LINE_BREAK.lstrip())
    return inert(text)


def _lines_of(text: str) -> list[tuple[str, bool]]:
    """Each with whether it was pasted. Nothing shows where a mail or a tool's output ends."""
    lines, is_fenced, is_outside = [], False, False
    every = text.split("\n")
    for number, line in enumerate(every, 1):
        if _FENCE.match(line):
            # A fence shows the end after all.
            is_fenced, is_outside = not is_fenced, False
        elif words := one_line(line):
            lines.append((words, is_fenced or is_outside or words.startswith(">")))
            has_more = len(every) - number >= (
                _FEWEST_LINES_OF_A_PASTE if number == 1 and words[-1] not in ":：" else 1
            )
            is_outside |= has_more and not is_fenced and bool(_OPENS_OUTSIDE_TEXT.search(words[:300]))
    return lines


def _its_ends(text: str, room: int) -> str:
    """People say what they want before a long paste, or after it."""
    if len(text) <= room:
        return text
    start = clipped(text, int(room * _SHARE_OF_THE_START))
    end = text[len(start) - room :]
    return f"{start} {end.partition(' ')[2] if ' ' in end[:30] else end}"

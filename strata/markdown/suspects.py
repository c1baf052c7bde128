"""What may be a credential. A finding needs certainty, but suspicion is enough not to copy or send a value.

A value is suspect by its shape, if a word such as `password` stands on its line, or heads its list or
its column. With no such word, only a `user:password` pair or a long random token is.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from strata.markdown.lines import Span, as_meant, merged, with_plain_spaces
from strata.markdown.secrets import MASK, Secret, find_secrets, is_a_stand_in, is_silenced, masked, readable

_PASSWORD = (
    r"pass(?:w(?:or)?ds?|wort|phrase|code)|"
    r"(?<![a-z])(?:pwd?|pin|creds|credentials?|log(?:ged)?[ -]?ins?|sign(?:ed)?[ -]in|sshpass)(?![a-z])|"
    r"(?<![a-z])pass(?=\W{0,3}[:=|])|contraseña|mot de passe|密[码碼]|口令|授[权權][码碼]|凭[据证]|憑[據證]|"
    r"пароль|パスワード|비밀번호"
)
_KEY = r"token|secret|(?<!session)(?<!session[ _])keys?(?![a-z])|bearer|cookie|(?<![a-z])auth(?![a-z])|[钥鑰]|令牌"
_TECHNICAL_NAME = r"(?:sha|aes|rsa|ed|base|utf|oauth|argon|office|http|iso|rfc|auth)-?\d+\w{0,2}|1password|fail2ban"
_PATTERNS = {
    "password": _PASSWORD,
    "key": _KEY,
    "label at the end": rf"(?:{_PASSWORD}|{_KEY})(?:[^\n.:：]{{0,30}}[:：=]| is)?[\s*_`]*$",
    "fence or blank": r"[\s>]*(?:(?:```|~~~)\w*\s*)?",
    "list item": r"^[\s>]*(?:[-*+]|\d+[.)]) ",
    "tight colon": r":[^\s/:]{8}",
    "table rule": r"[\s>|]*:?-[\s|:-]*",
    "word": r"""[^\s`"'=:,;|()\[\]{}<>\\\x00-\x1f\x7f-\U0010ffff]{4,}""",
    # Where the label points straight at it, any one word is the value.
    "pointed at": rf"(?:{_PASSWORD})[*_`]*+(?: (?:for|of) [^:=.]{{1,30}}?)?"
    r"(?:[*_]*+ ?(?:[:=：]|is(?: now)?\b|was\b|(?:changed|set|reset) to\b)[\s*_]*+|(?= [`\"'])\s)"
    r"""(?:[`"'](?P<quoted>[^`"']{4,80})[`"']|(?P<bare>[\w!@#$%^&+?~-]{4,80}+)"""
    r"(?=[.,;)]?\s*$|[.,;)]\s| [(|]|[，。；]))",
    "in fours": r"pass\w+\W{1,6}(?:is |to )?\W{0,2}(?P<value>(?-i:[a-z]{4}(?:[ -][a-z]{4}){3}))(?![\w-]| [a-z]{4}\b)",
    "digits": r"(?<![a-z])(?:pin|passcode|password|密[码碼])\b[^\d.]{0,20}?"
    r"(?<![\w#:/-])(?P<value>\d{4,12})(?![\w:/-]|\.\d)",
    "further on": rf"(?:{_PASSWORD})[^.;:]{{0,100}}? (?:is|to|was|now) [`\"']?"
    r"(?P<value>(?=[\w!@#$%^&+?~-]*\d)[a-z][\w!@#$%^&+?~-]{5,80}+)(?![/:]|\.\w)",
    "option": r"\b(?:(?:mysql|mariadb)[^`|;]{0,80}? -p|(?:sshpass|docker login)[^`|;]{0,80}? -p ?|"
    r"""redis-cli[^`|;]{0,80}? -a )["']?(?P<value>[^\s`"'$<-][^\s`"']{3,80})""",
    "phrase": r"(?:pass ?phrase|(?:seed|recovery) (?:phrase|words)|mnemonic)\W{0,3}(?:is|are|:)\W{1,3}"
    r"(?!(?:in|on|at|an?|the|not|now|kept|\w+ed)\b)(?P<value>[a-z]{2,12}(?: [a-z]{2,12}){2,23})",
    "quoted secret": r"\bsecret(?: \w+){0,2}[:=]? ?[`\"'](?P<value>(?=[\w-]*\d)(?![A-Z_\d]+[`\"'])[\w-]{8,80})[`\"']",
    "code": r"(?:(?:door|gate|alarm|safe|lock|access|backup|recovery|2fa) codes?|门禁码)\W{0,3}(?:is |are |是)?\W{0,2}"
    r"(?P<value>\d[\d-]{3,20}(?:(?:,| and) ?\d[\d-]{3,20})*)",
    "login": r"""(?:^|(?<=[\s`"'(]))"""
    r"""(?:[\w.@-]{2,40}:|(?:admin|root|wi-?fi\W[^/]{1,40}|[\w.+-]{1,40}@[\w.-]{1,40})`? / `?)"""
    r"(?P<value>[\w!@#$%^&+?~-]{8,80}+)(?![/:]|\.\w)",
    # What is said of a password, in place of one.
    "state": r"[a-z]+(?:ed|ing|ly|able)|none|null|empty|blank|same|true|false|unknown|wrong|(?:in)?valid|"
    r"(?:in)?correct|secret|password|token|safe|weak|strong|ready|done|fine|good|okay|optional|default|reset|"
    r"sent|lost|gone|here|there|above|below|"
    r"complete|active|broken|down|todo|manual|success\w*|google|github|oauth|keychain|bitwarden|"
    r"(?-i:[A-Z]+(?:_[A-Z\d]+)+=?.*)|.*[/$<].*|.*\.[a-z]{2,5}",
    # Words with digits that are names, versions, measures or places.
    "ordinary": r"[\d\W_]*|.*/.*|[#@$~.-].*|.*\.[a-z]{2,5}|.*@.*\..*|"
    r"[a-z]?[\d.,-]+(?:[a-z-]{0,10}|t[\d.z+-]*)\+?|"
    r"(?-i:[a-z]+|[A-Z]+|(?:[A-Z][a-z]+)+)\d?|"
    r"(?!(?-i:[A-Z][a-z]+)[_.-]\d{4,}$)(?=.*[_.&+-])(?:(?:[a-z]++\d{0,2}+|[a-z]?\d++[a-z]{0,2}+)(?:[_.&+-]++|$))++|"
    r"(?-i:[\da-f]{7,8})|.*(?:\.\.|…|\*\*).*|" + _TECHNICAL_NAME,
    "a name": _TECHNICAL_NAME,
    "names a thing": r"(?:(?<![a-z])|(?-i:(?=[A-Z])))(?:ids?|commit|hash|sha\d*|doc\w*|sheet|folder|"
    r"address|wallet|mint|contract|tx|public|pub|cache|session|file|wiki|node|app_token|文[档件]|表格|[节節][点點]|ssh-\w+)"
    r"(?:\W?(?:token|key))?(?: is)?[\s\W_]{0,8}$",
}
_SHAPES = ("in fours", "digits", "option", "phrase", "quoted secret", "code")
"""Each has its own label, and its value needs no further test."""
_CLUES = (
    *("pass", "pw", "pin", "cred", "login", "log-in", "contrase", "token", "secret", "key", "bearer", "cookie", "auth"),
    *("log in", "logged in", "sign", "mysql", "mariadb", "redis-cli", "phrase", "words", "mnemonic", "code"),
    *("пароль", "パスワード", "비밀번호"),
    *"码碼令凭憑钥鑰",
)
"""Every label has one. Most lines have none, and a plain search is many times faster than an expression."""
_LONG_RUN = re.compile(r"[A-Za-z0-9]{16}")
_SHORTEST_PASSWORD = 6
_SHORTEST_KEY = 16
_SHORTEST_WITH_NO_LABEL = 24
_LONGEST_LEAD = 80


def find_suspects(data: bytes) -> list[Secret]:
    """What may be a credential in UTF-8 text whose lines end in LF."""
    suspects, offset = [], 0
    reader = _LineReader()
    for number, raw in enumerate(data.split(b"\n"), 1):
        line = raw.decode()
        spans = list(reader.suspects_in(with_plain_spaces(line)))
        for start, end in merged(spans) if spans and not is_silenced(line) else ():
            suspects.append(Secret("Suspect", number, *(offset + len(line[:at].encode()) for at in (start, end))))
        offset += len(raw) + 1
    return suspects


def without_suspects(note: bytes, text: str) -> str:
    """Text from this note, with each value masked that is suspect there. Its label may be in another entry."""
    return _without(text, _suspects_of(note))


def without_labelled_suspects(note: bytes, text: str) -> str:
    """The same, less the tokens with no label. In a memory those are mostly ids, which its agent needs."""
    return _without(text, [value for value in _suspects_of(note) if not _is_an_unlabelled_token(note, value)])


@lru_cache(maxsize=128)
def _suspects_of(note: bytes) -> list[str]:
    """The longest first."""
    data = as_meant(note.decode(errors="replace").encode())
    values = {data[suspect.start : suspect.end].decode() for suspect in find_suspects(data)}
    return sorted(values, key=len, reverse=True)


def _is_an_unlabelled_token(note: bytes, value: str) -> bool:
    start = note.find(value.encode())
    near = note[max(0, start - 2 * _LONGEST_LEAD) : start].decode(errors="ignore")
    return _is_a_token_anywhere(value) and not _has("key", near) and not _has("password", near)


def _without(text: str, values: list[str]) -> str:
    for value in (value for value in values if value in text):
        text = re.sub(rf"(?:(?<![A-Za-z\d])|(?<= -p)){re.escape(value)}(?![A-Za-z\d])", MASK, text)
    return text


def redact_on_suspicion(text: str) -> str:
    """The text with each credential masked, and each value that may be one."""
    data = text.encode(errors="replace")
    return readable(masked(data, [*find_secrets(data), *find_suspects(data)]))


class _LineReader:
    """Is given a note's lines in order, and keeps the labels that speak for later lines."""

    def __init__(self) -> None:
        self._above = ""
        self._list_label = ""
        self._heading = ""
        self._column_heads: list[str] = []

    def suspects_in(self, line: str) -> Iterator[Span]:
        if _is("fence or blank", line):
            self._column_heads = []
            return
        above, self._above = self._above, line
        if "|" in line and _is("table rule", line):
            self._column_heads = above.strip("|> \t\r").split("|")
            return
        yield from _in_text(line)
        if line.startswith("#"):
            self._heading = line if _has_a_clue(line) and _has("password", line) else ""
        elif self._heading:
            yield from (span for span in _shaped_for(line, self._heading) if _is_strong(line[slice(*span)]))
        ending = above[-_LONGEST_LEAD:]
        if _has_a_clue(ending) and (label := _pattern("label at the end").search(ending)):
            yield from _under_a_label(line, label[0], is_its_value=not above.lstrip().startswith("#"))
            self._list_label = label[0] if _has("password", label[0]) else ""
        elif self._list_label and _has("list item", line):
            yield from _shaped_for(line, self._list_label)
        else:
            self._list_label = ""
        cells = re.finditer(r"[^|]+", line) if self._column_heads and "|" in line else ()
        for head, cell in zip(
            self._column_heads, (cell for cell in cells if cell.start() or cell[0].strip("> \t")), strict=False
        ):
            found = _under_a_label(cell[0], head, is_its_value=True)
            yield from ((cell.start() + start, cell.start() + end) for start, end in found)


def _in_text(line: str) -> Iterator[Span]:
    has_a_label = _has_a_clue(line)
    if has_a_label or _LONG_RUN.search(line):
        yield from _shaped_for(line)
    if has_a_label and _has("password", line):
        for found in _pattern("pointed at").finditer(line):
            if not _is_no_value(found[found.lastgroup or 0]):
                yield found.span(found.lastgroup or 0)
    if has_a_label:
        yield from (found.span("value") for name in _SHAPES for found in _pattern(name).finditer(line))
        further_on = _pattern("further on").finditer(line)
        yield from (found.span("value") for found in further_on if not _is("a name", found["value"]))
    if "(admin/" in line:
        yield from (pair.span(1) for pair in re.finditer(r"\(admin/([\w!@#$%^&+?~-]{4,40})\)", line))
    if " / " in line or (":" in line and _has("tight colon", line)):
        pairs = _pattern("login").finditer(line)
        yield from (pair.span("value") for pair in pairs if _is_strong(pair["value"]) or _follows_an_address(pair))


def _follows_an_address(pair: re.Match[str]) -> bool:
    """True for one long word after `name@host / `, with nothing after it. It need not be strong to be a password."""
    is_alone = not re.match(r" \w", pair.string[pair.end() :]) and len(pair["value"]) >= 2 * _SHORTEST_PASSWORD
    return is_alone and bool(re.search(r"@\S+ / ", pair[0])) and not _is_no_value(pair["value"])


def _under_a_label(text: str, label: str, *, is_its_value: bool) -> Iterator[Span]:
    """One word that stands alone there is the value, whatever its shape."""
    yield from _shaped_for(text, label)
    if is_its_value and _has("password", label):
        alone = re.fullmatch(r"[\s>*`-]*+([^\s`*]{4,80}|[a-z]{4}(?: [a-z]{4}){3})[\s*`]*", text)
        if alone and alone[1].isascii() and not _is_no_value(alone[1]):
            yield alone.span(1)


def _shaped_for(text: str, label: str = "") -> Iterator[Span]:
    """The words that look like what this label names, or like what one near them does."""
    for word in _pattern("word").finditer(text):
        value = word[0].lstrip("*_").rstrip("*_.?")
        if len(value) < _SHORTEST_PASSWORD or value.isalpha() or not re.search(r"[\d!@#$%^]", value):
            continue
        start = word.start() + word[0].index(value)
        end, lead = start + len(value), text[max(0, start - _LONGEST_LEAD) : start]
        near = f"{label} {lead} {text[end : end + _LONGEST_LEAD // 3]}"
        is_a_password = _has("password", near) and _could_be_a_password(value)
        is_a_key = _is_random(value) and (_has("key", near) or _is_a_token_anywhere(value))
        if (is_a_password or is_a_key) and not is_a_stand_in(value) and not _has("names a thing", lead):
            yield start, end


def _could_be_a_password(word: str) -> bool:
    return len(word) <= 200 and bool(re.search(r"\d|[!@#$%^]\w", word)) and not _is("ordinary", word)


def _is_strong(word: str) -> bool:
    """Both cases and a digit, as few names have."""
    has_all = all(re.search(kind, word) for kind in ("[a-z]", "[A-Z]", r"\d"))
    return has_all and _could_be_a_password(word)


def _is_random(word: str) -> bool:
    """Letters and digits take turns in a long run. A path or a file's name is none."""
    if len(word) < _SHORTEST_KEY or re.search(r"^[/~.]|/.*/.*/|\.[a-z]{2,5}(?:/|$)|\.\.", word):
        return False
    runs = re.findall(r"[A-Za-z\d]{8,}", word)
    return any(len(re.findall(r"\d[A-Za-z]|[A-Za-z]\d", run)) >= 3 for run in runs)


def _is_a_token_anywhere(word: str) -> bool:
    """A hash has one case only."""
    return len(word) >= _SHORTEST_WITH_NO_LABEL and any(
        run not in (run.lower(), run.upper()) for run in re.findall(r"[A-Za-z\d]{16,}", word)
    )


@lru_cache(maxsize=2)
def _has_a_clue(text: str) -> bool:
    return any(map(text.lower().__contains__, _CLUES))


def _is_no_value(word: str) -> bool:
    return _is("state", word) or is_a_stand_in(word)


def _is(form: str, text: str) -> bool:
    return bool(_pattern(form).fullmatch(text))


def _has(form: str, text: str) -> bool:
    return bool(_pattern(form).search(text))


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(_PATTERNS[name], re.IGNORECASE | re.ASCII)

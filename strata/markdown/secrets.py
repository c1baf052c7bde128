"""Credentials in text, known by their form. No entropy is guessed at, and no service is asked."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

from strata.markdown.lines import with_plain_spaces
from strata.markdown.secret_labels import labelled
from strata.model.finding import Code
from strata.model.note import Problem

MASK = "[secret]"
_SILENCER = re.compile(r"not[- ]a[- ]secret|pragma: ?allowlist secret", re.IGNORECASE)

# Every pattern below needs one of these, or a long run with a digit or a capital,
# so most lines, and most runs, never load the library.
_SUSPECT_FORMS = [
    re.compile(form) for form in (rb"://[^\s/:]*+:[^\s/@]++@", b"PRIVATE KEY|PuTTY", b"curl ", rb"[\"'][\w+/]{40}[\"']")
]
_LONG_RUN = re.compile(b"a" * 20 + b"a*")
_DIGIT_OR_CAPITAL = re.compile(rb"[\dA-Z]")
_CLUES = [b"@", b"curl ", b"private key", b"putty"]
# A short value has no long run, so its label is the clue. Each pattern begins with plain text, which keeps it fast.
_THEN_A_VALUE = rb"(?=[^\n]{0,40}?[:=|/(`]| (?:with|as|using) )[^\n]{0,100}?(?:[a-z][\d!@#$%^]|\d[a-z]|[ :_-]\d{4})"
_LABEL_CLUES = [
    rb"pass(?:w|ph|code|[*`\"']{0,4} ?[:=\xef])",
    rb"secret(?:=|\"|[^\n]{0,40}?[\w+/]{40})",
    *(word + _THEN_A_VALUE for word in (b"pw", b"log.?in", b"cred", b"admin", b"root", b"@")),
]
_CHINESE_CLUES = "密码 密碼 口令 授权码 授權碼 账 帐 帳 用户 用戶 登 凭 憑".encode().split()
# Turns each character that a token can have into `a`, so that a plain search finds a long run of them.
_TOKEN_CHARACTERS = re.sub(rb"[\w+=-]", b"a", bytes(range(256)))
_LONGEST_STRETCH = 2_000

# The detect-secrets plugins whose patterns ordinary words, hashes and ids do not match.
_DETECTORS = {
    "aws": "AWSKeyDetector",
    "azure_storage_key": "AzureStorageKeyDetector",
    "basic_auth": "BasicAuthDetector",
    "discord": "DiscordBotTokenDetector",
    "github_token": "GitHubTokenDetector",
    "gitlab_token": "GitLabTokenDetector",
    "mailchimp": "MailchimpDetector",
    "npm": "NpmDetector",
    "openai": "OpenAIDetector",
    "private_key": "PrivateKeyDetector",
    "pypi_token": "PypiTokenDetector",
    "sendgrid": "SendGridDetector",
    "slack": "SlackDetector",
    "square_oauth": "SquareOAuthDetector",
    "stripe": "StripeDetector",
    "telegram_token": "TelegramBotTokenDetector",
}
# How the keys of other services begin.
_PREFIXES = (
    *("tvly-", "nvapi-", "pplx-", "xai-", "gsk_", "r8_", "csk-", "jina_", "sk_(?!live_)", "sk-(?:cp|api|sp|kimi)-"),
    *("ntn_", "lin_api_", "sbp_", "sb_secret_", "whsec_", "dop_v1_", "shpat_", "nfp_", "vcp_", "apify_api_"),
    *("GOCSPX-", r"ya29\.", "xapp-", "tskey-", "dckr_pat_"),
)
# Keys that agents handle and the library does not know.
_OWN_PATTERNS = {
    "Model API key": r"\bsk-(?:(?:ant|proj|svcacct|or)-[\w-]{30,}|(?=[a-z]*\d)[a-z0-9]{32,})",
    "GitHub Token": r"\bgithub_pat_\w{40,}",
    "Google API key": r"\b(?-i:AIza)[\w-]{35}",
    "Hugging Face token": r"\bhf_[a-z0-9]{34}",
    "npm token": r"\bnpm_(?=[a-z]*\d)[a-z0-9]{36}",
    "Bearer token": r"\bauthorization\W{1,4}bearer (?P<value>(?=[a-z_.+/-]*\d)[a-z0-9][\w.+/=-]{19,})",
    "Login": r"(?:://|\bcurl .{0,200}?(?<= )(?:-u|--user) [\"']?[\w.@-]+):"
    r"(?P<value>(?=[a-z]*\d)[a-z0-9][\w!#%^&+=?-]{7,})(?=[@\s\"'`]|$)",
    "JSON Web Token": r"\b(?-i:eyJ[\w-]{10,}\.eyJ[\w-]{10,})\.[\w-]{10,}",
    "Service key": rf"(?<![\w/-])(?-i:{'|'.join(_PREFIXES)})(?=[a-z_-]{{0,40}}\d)(?=[\w-]{{0,40}}[a-z0-9]{{12}})"
    r"[\w-]{20,}+(?!\.\.|…|\*{3}|\.[a-z]{2,4}\b)",
    "Webhook": r"(?:discord(?:app)?\.com/api/webhooks/\d+|/open-apis/bot/v2/hook)/(?P<value>[\w-]{30,})",
}
_PLACEHOLDER = (
    r"(?i)x{6}|\*{3}|\.{3}|example$|your[_-]|changeme|redacted|placeholder|^[<{%]|"
    r"^(?:pass(?:word|wd)?|pwd?|secret|token|x+)$|"
    # Where or how a password is kept.
    r"^(?:1password|argon2(?:id?|d)?|(?:aes|sha|rsa|pbkdf2|x?chacha20|base64)(?:-(?:\d+|[a-z]{3,7}\d*))+)$"
)
_TOKEN_TAIL = re.compile(r"[\w+=-]*", re.ASCII)
_KEY_BODY = re.compile(
    rb"[^\n]*(?:\n[ \t>]*(?:[\w+/=]{1,100}|[\w-]+: [^\n]*)?[ \t]*\r?(?=\n|\Z))*+(?:\n[^\n]*END [^\n]*)?"
)


class Secret(NamedTuple):
    kind: str
    line: int
    start: int
    end: int

    @property
    def problem(self) -> Problem:
        advice = "Revoke it and remove it, or add <!-- not-a-secret --> to the line."
        return Problem(Code.SECRET_FOUND, self.line, f"This line holds a credential ({self.kind}). {advice}")


def find_secrets(data: bytes) -> list[Secret]:
    """The credentials in UTF-8 text whose lines end in LF."""
    secrets: list[Secret] = []
    line, position = 1, 0
    for start, end in _suspect_lines(data):
        line += data.count(b"\n", position, start)
        position = start
        for kind, first, last in _in_line(data[start:end].decode()):
            secret = Secret(kind, line, start + first, start + last)
            if kind == "Private Key" and (body := _KEY_BODY.match(data, secret.start)):
                if not re.search(rb"[\w+/]{40}", body[0]):
                    continue
                secret = secret._replace(end=body.end())
            secrets.append(secret)
    return secrets


def masked(data: bytes, secrets: list[Secret]) -> bytes:
    """The same offsets and lines, with every byte of a secret set to zero."""
    result = bytearray(data)
    for secret in secrets:
        result[secret.start : secret.end] = re.sub(rb"[^\r\n]", b"\0", data[secret.start : secret.end])
    return bytes(result)


def readable(shown: bytes) -> str:
    text = shown.decode(errors="replace")
    return re.sub("\0+", MASK, text) if "\0" in text else text


def redact(text: str) -> str:
    data = text.encode(errors="replace")
    return readable(masked(data, find_secrets(data)))


def is_silenced(line: str) -> bool:
    """True if its owner has marked the line as holding no credential."""
    return bool(_SILENCER.search(line))


def is_a_stand_in(value: str) -> bool:
    """True for a placeholder, a starred-out value, or the name of what keeps a password."""
    return bool(re.search(_PLACEHOLDER, value))


def _suspect_lines(data: bytes) -> list[tuple[int, int]]:
    """Plain searches for the clues come first, being many times faster than any expression."""
    lowered = data.lower()
    lines = _lines_with(data.translate(_TOKEN_CHARACTERS), [b"a" * 20]) | _lines_with(lowered, _CLUES)
    suspects = {line for line in lines if _has_a_suspect_form(data[slice(*line)])}
    # One byte is found far faster than a word, and rules out most notes that are not in Chinese.
    suspects |= _lines_with(data, [clue for clue in _CHINESE_CLUES if clue[0] in data])
    for pattern in _label_clues():
        end = 0
        while found := pattern.search(lowered, end):
            start, end = _line_at(data, found.start())
            suspects.add((start, end))
    return sorted(suspects)


def _has_a_suspect_form(line: bytes) -> bool:
    runs = _LONG_RUN.finditer(line.translate(_TOKEN_CHARACTERS))
    return any(_DIGIT_OR_CAPITAL.search(line, *run.span()) for run in runs) or any(
        form.search(line) for form in _SUSPECT_FORMS
    )


def _lines_with(text: bytes, clues: list[bytes]) -> set[tuple[int, int]]:
    lines = set()
    for clue in clues:
        end = 0
        while (found := text.find(clue, end)) >= 0:
            start, end = _line_at(text, found)
            lines.add((start, end))
    return lines


def _line_at(text: bytes, position: int) -> tuple[int, int]:
    return text.rfind(b"\n", 0, position) + 1, text.find(b"\n", position) + 1 or len(text)


def _in_line(line: str) -> Iterator[tuple[str, int, int]]:
    """Each credential's kind and byte span, once even if several patterns know it."""
    if is_silenced(line):
        return
    reached = counted = offset = 0
    for start, end, kind in sorted(_matches(with_plain_spaces(line)), key=lambda match: (match[0], -match[1])):
        if end > reached:
            if tail := _TOKEN_TAIL.match(line, end):
                end = tail.end()
            offset += len(line[counted:start].encode())
            counted, reached = start, end
            yield kind, offset, offset + len(line[start:end].encode())


def _matches(line: str) -> Iterator[tuple[int, int, str]]:
    if _has_a_suspect_form(line.encode()):
        yield from _by_form(line)
    yield from ((start, end, kind) for start, end, kind in labelled(line) if not is_a_stand_in(line[start:end]))


def _by_form(line: str) -> Iterator[tuple[int, int, str]]:
    # Some patterns are quadratic, so a very long line is searched in overlapping stretches.
    for first in range(0, len(line), _LONGEST_STRETCH // 2):
        for kind, pattern in _patterns():
            for found in pattern.finditer(line, first, first + _LONGEST_STRETCH):
                group = _value_group(kind, pattern)
                if not is_a_stand_in(found[group]):
                    yield *found.span(group), kind


def _value_group(kind: str, pattern: re.Pattern[str]) -> int:
    return 1 if kind == "Basic Auth Credentials" else pattern.groupindex.get("value", 0)


@cache
def _label_clues() -> list[re.Pattern[bytes]]:
    return [re.compile(clue) for clue in _LABEL_CLUES]


@cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    detectors = [
        getattr(import_module(f"detect_secrets.plugins.{module}"), name)() for module, name in _DETECTORS.items()
    ]
    theirs = [(detector.secret_type, pattern) for detector in detectors for pattern in detector.denylist]
    ours = [(kind, re.compile(pattern, re.IGNORECASE | re.ASCII)) for kind, pattern in _OWN_PATTERNS.items()]
    return theirs + ours

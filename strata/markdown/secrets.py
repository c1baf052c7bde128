"""Credentials in text, known by their form. No entropy is guessed at, and no service is asked."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

from strata.model.finding import Code
from strata.model.note import Problem

MASK = "[secret]"
_SILENCER = re.compile(r"not[- ]a[- ]secret|pragma: ?allowlist secret", re.IGNORECASE)

# Every pattern below needs one of these, so most lines, and most runs, never load the library.
_SUSPECT = re.compile(
    rb"(?<![\w+=-])(?=[A-Za-z_+=-]*+\d|[a-z\d_+=-]*+[A-Z])[\w+=-]{20}|://[^\s/:]*+:[^\s/@]++@|PRIVATE KEY|PuTTY|"
    rb"curl |[Pp]ass(?:w|ph)|PASS(?:W|PH)|" + "密码".encode()
)
_CLUES = [b"@", b"curl ", b"private key", b"putty", b"passw", b"passph", "密码".encode()]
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
# Keys that agents handle and the library does not know, and passwords in prose rather than in code.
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
    "Password": r"(?:pass(?:word|wd|phrase)|密码)(?: \w+){0,2}?[\"'*]*\s*"
    r"(?:[:=：]|\bis\b|是|[`(\"'](?![a-f\d]+\b))[\s*`\"']*"
    r"(?P<value>(?=[^\s`\"']*\d)(?=[^\s`\"']*[a-z])[a-z0-9][\w!@#%^&+=?-]{7,})(?![\w/(-]|\.\w)",
    "API key": r"(?:api[ _-]?key|secret(?:[ _-]access)?(?:[ _-]key)?|(?:access|auth|api|bot)[ _-]?token)"
    r"[\"'*]*\s*[:=：][\s*`\"']*(?P<value>(?=[a-z_+/-]*\d)[a-z0-9][\w+/=-]{19,})(?!\w|\.\w)",
}
_PLACEHOLDER = re.compile(
    r"x{6}|\*{3}|\.{3}|example$|your[_-]|changeme|redacted|placeholder|^[<{%]|"
    r"^(?:pass(?:word|wd)?|pwd?|secret|token|x+)$|"
    # Where or how a password is kept.
    r"^(?:1password|argon2(?:id?|d)?|(?:aes|sha|rsa|pbkdf2|x?chacha20|base64)(?:-(?:\d+|[a-z]{3,7}\d*))+)$",
    re.IGNORECASE,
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


def _suspect_lines(data: bytes) -> list[tuple[int, int]]:
    """Plain searches for the clues come first, being many times faster than any expression."""
    lines = set()
    for text, clues in ((data.translate(_TOKEN_CHARACTERS), [b"a" * 20]), (data.lower(), _CLUES)):
        for clue in clues:
            end = 0
            while (found := text.find(clue, end)) >= 0:
                end = data.find(b"\n", found) + 1 or len(data)
                lines.add((data.rfind(b"\n", 0, found) + 1, end))
    return sorted(line for line in lines if _SUSPECT.search(data, *line))


def _in_line(line: str) -> Iterator[tuple[str, int, int]]:
    """Each credential's kind and byte span, once even if several patterns know it."""
    if _SILENCER.search(line):
        return
    reached = counted = offset = 0
    for start, end, kind in sorted(_matches(line), key=lambda match: (match[0], -match[1])):
        if end > reached:
            offset += len(line[counted:start].encode())
            counted, reached = start, end
            yield kind, offset, offset + len(line[start:end].encode())


def _matches(line: str) -> Iterator[tuple[int, int, str]]:
    # Some patterns are quadratic, so a very long line is searched in overlapping stretches.
    for first in range(0, len(line), _LONGEST_STRETCH // 2):
        for kind, pattern in _patterns():
            for found in pattern.finditer(line, first, first + _LONGEST_STRETCH):
                group = _value_group(kind, pattern)
                if not _PLACEHOLDER.search(found[group]):
                    tail = _TOKEN_TAIL.match(line, found.end(group))
                    yield found.start(group), tail.end() if tail else found.end(group), kind


def _value_group(kind: str, pattern: re.Pattern[str]) -> int:
    return 1 if kind == "Basic Auth Credentials" else pattern.groupindex.get("value", 0)


@cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    detectors = [
        getattr(import_module(f"detect_secrets.plugins.{module}"), name)() for module, name in _DETECTORS.items()
    ]
    theirs = [(detector.secret_type, pattern) for detector in detectors for pattern in detector.denylist]
    ours = [(kind, re.compile(pattern, re.IGNORECASE | re.ASCII)) for kind, pattern in _OWN_PATTERNS.items()]
    return theirs + ours

"""Credentials known by what they are called: `Token: …`, `密码：…`, `Login: user / …`, `?key=…`.

A pattern finds a label and its value. The words before the label and the value's form then say whether it is one.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

# Labels. One may end a longer name, as in `client_secret`, `botToken` and `API密钥`.
_WORD_START = r"(?:(?<![a-z])|(?-i:(?<=[a-z])(?=[A-Z])))"
_KEY = rf"token|secret|api-?key|{_WORD_START}(?:(?:app|access|secret)?key|pat|cookie)|[密秘私][钥鑰]|金[钥鑰]|令牌|權杖"
_PASSWORD = rf"pass(?:word|wort|wd|phrase|code)|{_WORD_START}(?:pass|pwd?)|密[码碼]|口令|授[权權][码碼]"
_LOGIN = r"\b(?:log[ -]?in|credentials?|creds)|登[录錄入]|凭[据证]|憑[據證]"
_ACCOUNT = r"\b(?:account|user(?:name)?|admin|sign[ -]?in|auth)|[账帐帳][号號户戶]|用[户戶]名?"
# A line without one of these is spared the slower patterns.
_KEY_HINT = r"token|secret|key|pat(?![a-z])|cookie|[钥鑰牌杖]"
_PASSWORD_HINT = r"pass|pw|[码碼令]"
_PAIR_HINT = rf"log.?in|sign.?in|cred|auth|account|user|admin|[登凭憑账帐帳户戶]|{_PASSWORD_HINT}"

# Between a label and its value.
_MARKUP = r"""[\s*_`"'“”「」\\]{0,12}+"""
_ASIDE = rf"(?:{_MARKUP}[(（][^()（）]{{1,40}}+[)）])?"
_CHANGED = (
    r"(?: (?:value|updated|rotated|changed|fixed|set|stored|saved|for [\w.@-]{1,40}+)(?: to \S{0,20}\.env)?"
    r"| ?已?(?:更新|更换|配置|设置|保存|准备好))?"
)
_SIGN = r"(?:=>|[:=：|→—–是为為][:：]?|(?<= )-(?= )|\b(?:is(?: now)?|(?<=ed )to|(?<=set )to)\b:?)"
_STARRED_OUT = r"(?:\s|(?<==))\*{3,}\s"
_GAP = rf"{_ASIDE}{_MARKUP}(?P<sign>{_SIGN})(?!{_STARRED_OUT}){_MARKUP}"

# Values. Each is taken whole or not at all, so that a path, a call or a truncated key gives none.
_WHOLE = r"(?![\w/(…@]|\.[\w.]|:\S|\*{3}|\[redacted)"
_KEY_VALUE = rf"(?P<value>[a-z0-9](?:[\w+/~-]|\.(?=[\w-])|(?<=\d{{8}}):(?=\w)){{11,}}+={{0,2}}+){_WHOLE}"
_NOT_A_WORD = r"(?=[a-z_.*-]{0,200}+[\d!@#$%^&+=?~])"
_PASSWORD_VALUE = rf"{_NOT_A_WORD}(?P<value>[a-z0-9!@#](?:[\w!@#$%^&+=?~-]|[.*](?=\w)){{5,200}}+){_WHOLE}"
_USER = rf"(?P<user>[\w.@+-]{{2,80}}+){_MARKUP}"
# A meeting's link carries `?pwd=`, and is made to be passed on.
_NOT_AN_INVITATION = r"(?!(?<=[?&])pwd=)"

_PATTERNS = {
    "key": rf"(?P<label>{_KEY}){_CHANGED}(?:{_GAP}|(?: \(?|\*\* )`){_KEY_VALUE}",
    # In a command, a setting's name or an option has its value after a space.
    "argument": rf"""(?:(?<=\w[._])|(?<=--)|(?<=set ))[\w-]{{0,30}}?(?P<label>{_KEY}) +["']?{_KEY_VALUE}""",
    "query": rf"[?&#](?P<label>[\w-]{{0,20}}?(?:token|key|secret))={_KEY_VALUE}",
    "password": rf"{_NOT_AN_INVITATION}(?P<label>{_PASSWORD})(?P<words>(?: \w{{1,30}}+){{0,2}}?)"
    rf"""(?:{_GAP}|\*{{0,2}} ?[`("']{_MARKUP}| ?){_PASSWORD_VALUE}""",
    # In quotes, a password can hold what would end one elsewhere.
    "quoted": rf"""(?:{_PASSWORD}){_GAP}(?<=[`"'])(?P<value>[a-z0-9][^\s`"']{{7,200}}+)[`"']""",
    "letters": rf"""(?:{_PASSWORD})(?:{_GAP}| [`"'])"""
    rf"(?P<value>(?-i:[a-z]{{16,64}}+|[a-z]{{4}}(?: [a-z]{{4}}){{3}})){_WHOLE}",
    "pair": rf"(?:(?P<login>{_LOGIN}|{_PASSWORD})|{_ACCOUNT})(?: (?:details|info|for \w{{1,30}}+)|信息)?"
    rf"(?:{_GAP}| (?:with|as|using):?{_MARKUP}){_USER}(?P<joint>[/:／]){_MARKUP}{_PASSWORD_VALUE}",
    # The words before a label. These keys and tokens name a thing, and open nothing.
    "names": rf"(?:{_WORD_START}(?:public|pub|publishable|site|host|ssh|gpg|pgp|cache|session(?=.?key)|idempotency|"
    r"dedupe?|primary|foreign|partition|sort|row|object|s3|storage|state|config|translation|lookup|unique|uuid|id|"
    r"issue|project|item|record|message|thread|chat|image|img|file|folder|doc|docx|document|wiki|node|obj|parent|space|"
    r"sheet|spreadsheet|table|bitable|base|page|next|sync|cursor|continuation|contract|mint)|"
    r"文[档件檔]夹?|表格?|[节節][点點]|知识库|目录|[缓緩]存|公[开開共]|合[约約]|代[币幣])"
    rf"{_MARKUP}[.-]?(?:token|key|令牌|[密金][钥鑰])$|app_token$",
    # These leave no doubt, whatever the value looks like.
    "certain": r"(?:api|access|auth|bot|refresh|bearer|gateway|secret|private|client|app(?!.?token)|webhook|admin)"
    r"[ _.-]?(?:key|token|secret|[密秘金][钥鑰]|令牌)$|(?-i:_(?:TOKEN|SECRET))$",
    "not a password": r"\b(?:hash|id|file|name|path|policy|length|commit|bug|fix|issue|ticket|manager|field|reset$)\b",
    "user before": r"(?:\b(?:user(?:name)?|login|e-?mail)\b.*|^[\s>*`-]*|[a-z0-9]_)$",
    "field ends": r"""[*`"']*+(?:\s*+(?:$|[|(（<])|[.,;](?:\s|$)|[，。；])|[`"']""",
    # The forms of values.
    "uuid": r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
    # Letters and digits that take turns, or a long run of both cases, as no name has.
    "generated": r"(?<![a-z0-9])(?=[a-z0-9]{8})[a-z]*+\d++[a-z]++\d|(?<![a-z0-9])(?=[a-z]*+\d)[a-z0-9]{16}",
    # A variable, a file, a path or a setting.
    "reference": r"(?-i:[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+=?|[\w.-]+\.[a-z_]+|[a-z_.]+\.[A-Z\d_]+|"
    r"[a-z][a-z_.-]*\d?/[\w./-]+)|[\w.+-]*@[\w-]+\.[\w.]+",
    "public": r"0x[0-9a-f]{40}|(?:pk|pub)[_.-].*|(?:ssh|sha\d+)-.*|id_(?:rsa|ed25519|ecdsa).*",
    # What a bare `Token` or `Key` also labels: a Feishu document, chat or user, and a Solana or Tron address.
    "id": r"(?-i:[A-Za-z0-9]{27}|(?:dox|doc|fld|sht|wik|bas|box)cn\w+|(?:oc|ou|om|cli)_\w+|"
    r"[1-9A-HJ-NP-Za-km-z]{43,44}|T[1-9A-HJ-NP-Za-km-z]{33})",
    # What is said of a password: its length, its date, its ticket, or a way to keep or to replace it.
    "remark": r"\d+\+?-?(?:char|digit|bit|byte|word|day|hour|min|month)[a-z-]*|\d{4}-\d\d-\d\d.*|20\d{6}|"
    r"(?-i:(?:[A-Z]{2,}-)+\d+)|[#@]\w+|[a-z]+\d+(?:\.\d+)+|[a-z-]*[2m]fa|(?:office|microsoft)365|"
    r"(?:oauth2?|auth0|fido2|saml2|[2m]fa|1password|keepass2|base64|ed25519|(?:sha|aes|rsa|bcrypt)\d+)(?:-[a-z]+)*",
}
_LONGEST_LEAD = 60
_SHORTEST_KEY = 20


@lru_cache(maxsize=1_000)
def is_a_label(name: str) -> bool:
    """Of a field, such as `db_password` or `tokens`."""
    return bool(re.fullmatch(rf"(?i)[\w -]{{0,30}}?(?:{_KEY}|{_PASSWORD})s?", name))


def labelled(line: str) -> Iterator[tuple[int, int, str]]:
    """The span and kind of each value that its label shows to be a credential."""
    rules = (
        ("key", _KEY_HINT, "API key", _is_key),
        ("argument", _KEY_HINT, "API key", _is_key),
        ("query", _KEY_HINT, "Token in a URL", _is_query_key),
        ("password", _PASSWORD_HINT, "Password", _is_password),
        ("quoted", _PASSWORD_HINT, "Password", _is_quoted_password),
        ("letters", _PASSWORD_HINT, "Password", _is_letters_password),
        ("pair", _PAIR_HINT, "Login", _is_login),
    )
    lowered = line.lower()
    for name, hint, kind, holds in rules:
        if re.search(hint, lowered):
            yield from ((*found.span("value"), kind) for found in _pattern(name).finditer(line) if holds(found))


def _is_key(found: re.Match[str]) -> bool:
    value, label = found["value"], _lead(found) + found.string[found.start() : found.end("label")]
    if _is("reference", value) or _is("public", value) or _has("names", label) or not re.search(r"\d", value):
        return False
    # As a setting's value, a secret may be a short phrase; in prose, such a phrase is its name.
    if found[0].lower().startswith(('secret"', "secret=")):
        return True
    if len(value) < _SHORTEST_KEY:
        return False
    if _has("certain", label):
        return True
    if _is("uuid", value):
        return found["label"].lower() != "key" or label.endswith("_KEY")
    may_be_id = found["label"].lower() in ("key", "token") and _is("id", value)
    return _has("generated", value) and not may_be_id


def _is_query_key(found: re.Match[str]) -> bool:
    value = found["value"]
    return len(value) >= _SHORTEST_KEY and _has("generated", value) and not _has("names", found["label"])


def _is_password(found: re.Match[str]) -> bool:
    value, label = found["value"], found["label"].lower()
    if _has("not a password", found["words"]) or (label == "pass" and not _passes_as_label(found)):
        return False
    if found["sign"] and not found["words"]:
        return _could_be_password(value) or (value.isdigit() and _ends_field(found) and not _is("remark", value))
    # With no sign straight after the label, it may be a commit or a name.
    if len(value) < 8 or not _could_be_password(value) or (not found["sign"] and re.fullmatch(r"[a-f\d]+", value)):
        return False
    gap = found.string[found.end("words") : found.start("value")]
    if found["sign"] or gap.strip():
        return True
    if found["words"]:
        return False
    return not label.isascii() or (bool(gap) and (_is_mixed(value) or _lead(found).endswith("--")))


def _passes_as_label(found: re.Match[str]) -> bool:
    """`Pass` is more often a test's result or a round of work."""
    is_name = bool(re.search(r"[_-]|^[a-f\d]+$", found["value"]))
    lead = _lead(found)
    return found["sign"] in (":", "=", "：") and _has("user before", lead) and (lead.endswith("_") or not is_name)


def _is_quoted_password(found: re.Match[str]) -> bool:
    value = found["value"]
    has_both = re.search(r"\d", value) and re.search(r"[!@#$%^&]", value)
    is_code = re.search(r"://|\$[{(]|=|@.*[.:]", value)
    return bool(has_both) and not is_code and _could_be_password(value) and not _is_bare_pass(found)


def _is_bare_pass(found: re.Match[str]) -> bool:
    return bool(re.match(r"pass(?![wpc])", found[0], re.IGNORECASE))


def _is_letters_password(found: re.Match[str]) -> bool:
    """Mail providers issue passwords of sixteen letters, at times in fours. Four short words are a sentence."""
    if " " in found["value"] and not _lead(found).lower().rstrip(" _-").endswith(("app", "specific", "应用专用")):
        return False
    is_sentence = bool(re.search(r"\b(?:with|from|kept|same|your|last|this|that|xxxx)\b", found["value"]))
    return not is_sentence and not _is_bare_pass(found) and _ends_field(found)


def _is_login(found: re.Match[str]) -> bool:
    user, value = found["user"], found["value"]
    if not _could_be_password(value) or _is("uuid", value):
        return False
    is_person = bool(re.fullmatch(r".+@.+\..+|\+?\d{11,}|admin|root", user, re.IGNORECASE))
    # `vendor/model-4`, `vault:item-2` and `name / id` are written the same way.
    if not found["login"]:
        return is_person and not re.search(r"[_-]", value)
    is_spaced = found.string[found.end("joint")] == " "
    is_name = bool(re.fullmatch(r"[a-z\d]+(?:[_.-][a-z\d]+)+", value))
    is_path = found["joint"] == "/" and not is_spaced and not _is_mixed(value) and not user[-1].isdigit()
    return is_person or not (is_name or is_path)


def _could_be_password(value: str) -> bool:
    """Letters with a digit, or with a symbol that no word has."""
    varied = re.search(r"[A-Za-z]", value) and re.search(r"\d|[@#$%^]|!\w", value)
    return bool(varied) and not _is("reference", value) and not _is("remark", value)


def _is_mixed(value: str) -> bool:
    return value not in (value.lower(), value.upper()) and not re.search(r"[_.-]", value)


def _lead(found: re.Match[str]) -> str:
    return found.string[max(0, found.start() - _LONGEST_LEAD) : found.start()]


def _ends_field(found: re.Match[str]) -> bool:
    return bool(_pattern("field ends").match(found.string, found.end()))


def _is(form: str, text: str) -> bool:
    return bool(_pattern(form).fullmatch(text))


def _has(form: str, text: str) -> bool:
    return bool(_pattern(form).search(text))


@cache
def _pattern(name: str) -> re.Pattern[str]:
    """Compiled on first use, since most runs meet no suspect line."""
    return re.compile(_PATTERNS[name], re.IGNORECASE | re.ASCII)

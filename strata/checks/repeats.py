import re
from collections.abc import Callable, Iterator

from strata.language.claims import claim_of
from strata.language.words import CJK, normal, phrase_key, stem
from strata.markdown.quoting import plain
from strata.memory.facts import is_current
from strata.memory.lookup import name_of
from strata.model.finding import Code, Finding, Severity
from strata.model.note import Entry, Kind, Note
from strata.model.wording import listed
from strata.vault.layout import LIVE, STRATA, Role
from strata.vault.snapshot import Snapshot, remembered

_LABEL = re.compile(
    r" (?:status|date|decision|context|consequences?|why|what|how|outcome|reason|rationale|notes?|goal|next|result|"
    r"problem|"
    r"fix|lesson|example|source|todo|warning|updated?|last updated|状 态|日 期|决 策|决 定|原 因|备 注|注 意|目 标|"
    r"教 训) "
)
_TERM = re.compile(rf"\d+(?:[.:]\d+)*|[{CJK}]|[^\W\d_{CJK}]+[+#]*")
_HASHTAG = re.compile(r"#(?<!\S#)\S+")
_TITLED_VALUE = re.compile(r"(?:[:：]\s*(?:\*\*|__)|(?:\*\*|__)\s*[:：=])\s*(\S.*)")


def duplicates(vault: Snapshot) -> Iterator[Finding]:
    """A statement kept twice will one day be updated once."""
    for group in (_uncited(vault, group) for group in _groups(vault, _statement)):
        if len(group) > 1:
            first = group[0]
            message = f"“{name_of(first)}” also stands at {_places(group[1:])}. Keep one."
            yield Finding(Code.ENTRY_DUPLICATE, first.path, message, first.line, name_of(first), Severity.INFO)


def conflicts(vault: Snapshot) -> Iterator[Finding]:
    """Given two values for one thing, an agent picks either. Which is right is for a person to say."""
    labels = {label for note in vault.notes(*STRATA) for label in _field_labels(note)}
    by_subject: dict[str, list[Entry]] = {}
    for entry in vault.entries(*LIVE):
        if entry.fields.get("subject") and is_current(vault, entry):
            by_subject.setdefault(entry.fields["subject"], []).append(entry)
    by_title = _groups(vault, lambda entry: "" if (entry.path, _title(entry)) in labels else _scoped_title(entry))
    for group in [*by_title, *by_subject.values()]:
        if _disagree(group):
            first = group[0]
            name = ("" if first.private else first.fields.get("subject")) or name_of(first)
            message = f"“{name}” has another value at {_places(group[1:])}. Keep the one that is right."
            yield Finding(Code.FACT_CONFLICT, first.path, message, first.line, name)


def _groups(vault: Snapshot, key_of: Callable[[Entry], str]) -> Iterator[list[Entry]]:
    """Entries with one key that an agent sees together: L1, and one project. Two projects may differ."""
    by_key: dict[str, list[Entry]] = {}
    for entry in _statements(vault):
        if key := key_of(entry):
            by_key.setdefault(key, []).append(entry)
    for entries in by_key.values():
        shared = vault.layout.role(entries[0].path) is Role.MEMORY
        by_project: dict[object, list[Entry]] = {}
        for entry in entries if len(entries) > 1 else ():
            by_project.setdefault(shared or vault.project_at(entry.path), []).append(entry)
        yield from (group for group in by_project.values() if len(group) > 1)


@remembered
def _statements(vault: Snapshot) -> list[Entry]:
    return [
        entry for entry in vault.entries(*STRATA) if not entry.task and not entry.quoted and is_current(vault, entry)
    ]


def _statement(entry: Entry) -> str:
    """Nothing for a short line or a detail of another entry, which mean something else in each place."""
    terms = _terms(entry.text)
    detail = entry.parent is not None and entry.parent.kind is Kind.ITEM
    if detail or _LABEL.fullmatch(_title(entry)) or len(terms) < (2 if _value(entry) else 5):
        return ""
    # Under a dated heading, a line tells of that day.
    dated = next((heading.text for heading in entry.headings[::-1] if re.search(r"\d{4}-\d\d|ADR", heading.text)), "")
    return dated + " ".join(terms)


def _title(entry: Entry) -> str:
    return phrase_key(plain(entry.title))


def _scoped_title(entry: Entry) -> str:
    if not _value(entry) or _LABEL.fullmatch(_title(entry)) or "subject" in entry.fields:
        return ""
    return (phrase_key(entry.parent.text) if entry.parent and entry.parent.kind is Kind.ITEM else "") + _title(entry)


def _value(entry: Entry) -> str:
    found = entry.title and _TITLED_VALUE.search(entry.text, 0, len(entry.title) + 2_000)
    return found[1] if found and found.start() <= len(entry.title) + 12 else ""


def _field_labels(note: Note) -> set[tuple[str, str]]:
    """Titles that recur under several headings, as the fields of a form do."""
    places: dict[str, set[int]] = {}
    for entry in note.entries:
        if entry.title and entry.headings:
            places.setdefault(_title(entry), set()).add(entry.headings[-1].line)
    return {(note.path, title) for title, headings in places.items() if len(headings) > 1}


def _disagree(group: list[Entry]) -> bool:
    """A value that only says more than another is no conflict."""
    texts = sorted((_value(entry) or entry.text for entry in group), key=lambda text: len(_terms(text)))
    fullest, denied = set(_terms(texts[-1])), claim_of(texts[-1]).denied
    return any(
        not set(_terms(text)) <= fullest or (claim_of(text).denied ^ denied) & claim_of(text).words for text in texts
    )


def _terms(text: str) -> list[str]:
    """Units and signs count, so that `30 s` is not `30 min`, nor `C++` `C#`; and `5GB` is `5 GB`."""
    found = _TERM.findall(normal(_HASHTAG.sub("", plain(text))))
    return [stem(term) for term in found if term not in ("a", "an", "the", "is", "are")]


def _uncited(vault: Snapshot, group: list[Entry]) -> list[Entry]:
    """An entry that links to its source is no duplicate of it."""
    cited = {
        path
        for entry in group
        for link in vault.note(entry.path).outline.links
        if entry.start <= link.start < entry.end
        and (path := vault.resolver.file(link.target.partition("#")[0], entry.path)) != entry.path
    }
    return [entry for entry in group if entry.path not in cited]


def _places(entries: list[Entry]) -> str:
    return listed([f"{entry.path}:{entry.line}" for entry in entries], 3)

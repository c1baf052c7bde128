"""The review note's format: suggestions as tasks, and the ticks that a person puts on them."""

import re
from datetime import date
from typing import NamedTuple

from strata.markdown.dates import parse_date
from strata.markdown.quoting import excerpt, inert, plain, wikilink
from strata.model.suggestion import ARCHIVE, QUESTION, THE_OWNER, Suggestion
from strata.records.generated_notes import require_known_format
from strata.records.ledgers import VERDICTS
from strata.records.written_lines import is_reworded, lines_with_what_was_typed
from strata.vault.snapshot import Snapshot

_TASK = re.compile(
    r"^[ \t]*[-*+] \[(?P<box>[xX-])\] (?:\*\*(?P<deed>Keep|Pin|Restore|Undo)\*\*|(?P<text>.*) → "
    r"(?P<to>L\d|archive|you), (?:in|from)) .* `(?P<id>[0-9a-f]{8})`".encode(),
    re.MULTILINE,
)
_QUESTION = re.compile(r"[-*+] \[.\] (?P<text>.*) → you, from .* `(?P<id>[0-9a-f]{8})`")
_BEFORE_AN_ANSWER = re.compile(r"^[\s>]*(?:[-*+] )?(?:Answer:)?")
ROOM_FOR_AN_ANSWER = "    - Answer:"
_LONGEST_EXCERPT = 200


class Tick(NamedTuple):
    id: str
    accepts: bool
    text: str
    to_stratum: str
    offset: int
    """Of the character in the check box."""
    is_reworded: bool = False
    deed: str = ""
    """What it does in place of a command, if it is on no suggestion."""


class TypedAnswer(NamedTuple):
    id: str
    question: str
    words: str
    lines: list[int]
    """Their numbers, from 0 at the start of the note's body."""


def review_path(vault: Snapshot) -> str:
    return vault.own_path(vault.layout.paths.review, "review")


def task_line(vault: Snapshot, suggestion: Suggestion, tick: str) -> str:
    is_outdated = suggestion.to_stratum in (ARCHIVE, THE_OWNER)
    path = suggestion.evidence[0].path if is_outdated else suggestion.destination
    label = "/".join(path.removesuffix(".md").split("/")[-2:])
    where = f"{'from' if is_outdated else 'in'} {wikilink(path, label=label) if vault.exists(path) else inert(label)}"
    text = (
        plain(suggestion.text)
        if suggestion.kind in ("promote", QUESTION)
        else excerpt(suggestion.text, _LONGEST_EXCERPT)
    )
    return f"- [{tick}] {inert(text)} → {suggestion.to_stratum}, {where} `{suggestion.id}`"


def ticks(vault: Snapshot) -> list[Tick]:
    path = review_path(vault)
    if not vault.exists(path):
        return []
    require_known_format(vault.note(path))
    return [
        Tick(
            id=task["id"].decode(),
            accepts=task["box"] != b"-",
            text=plain((task["text"] or b"").decode()),
            to_stratum=(task["to"] or b"").decode(),
            offset=task.start("box"),
            is_reworded=is_reworded(vault.note(path), task[0].decode()),
            deed=(task["deed"] or b"").decode(),
        )
        for task in _TASK.finditer(vault.note(path).data)
    ]


def typed_answers(vault: Snapshot) -> list[TypedAnswer]:
    """What was typed beside or under a question, up to the next task or heading."""
    path = review_path(vault)
    found: list[TypedAnswer] = []
    is_open = False
    for number, (line, typed) in enumerate(lines_with_what_was_typed(vault.note(path)) if vault.exists(path) else ()):
        if question := _QUESTION.match(line):
            found.append(TypedAnswer(question["id"], plain(question["text"]), line[question.end() :].strip(), [number]))
            is_open = True
        elif re.match(r"#|[-*+] \[.\] ", line):
            is_open = False
        elif is_open and typed:
            words = f"{found[-1].words} {_BEFORE_AN_ANSWER.sub('', typed).strip()}".strip()
            found[-1] = found[-1]._replace(words=words, lines=[*found[-1].lines, number])
    return [answer for answer in found if answer.words]


def ids_offered(vault: Snapshot) -> set[str]:
    """Ticked or not."""
    return set(re.findall(r"`([0-9a-f]{8})`", _text(vault)))


def notes_in_doubt(vault: Snapshot) -> set[str]:
    """Those in which it says that something is outdated."""
    return {f"{name}.md" for name in re.findall(rf"→ {ARCHIVE}, from \[\[([^\[\]|]+)", _text(vault))}


def _text(vault: Snapshot) -> str:
    return vault.note(review_path(vault)).data.decode() if vault.exists(review_path(vault)) else ""


def pending_ticks(vault: Snapshot) -> list[Tick]:
    """Those not acted on yet."""
    if not (found := ticks(vault)):
        return []
    decided = {event.id for event in VERDICTS.events(vault)}
    return [tick for tick in found if tick.id not in decided]


def written_on(vault: Snapshot) -> date:
    try:
        return parse_date(vault.note(review_path(vault)).value("date"))
    except ValueError:
        return vault.today

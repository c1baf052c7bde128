"""Fills a token budget with the questions that are still open."""

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import chain
from typing import NamedTuple

import msgspec
from msgspec import Struct

from strata.curation.about_journals import about_journals
from strata.curation.about_memories import about_memories
from strata.curation.instructions import ANSWER, instructions
from strata.curation.questions import Line, Question
from strata.markdown.outline import digest_of
from strata.memory.visibility import View
from strata.model import limits
from strata.model.errors import StrataError
from strata.model.wording import clipped
from strata.recall.context import estimate_tokens
from strata.records.curation import curation_of
from strata.vault.layout import Role

_SHARE_OF_MEMORIES = 0.85
_SHARE_OF_REMINDERS = 0.2
_LONGEST_LINE = 250
"""In tokens."""
_MOST_MISSES = 20
_MOST_PROJECTS = 20
_TOKEN_CHARACTERS = 8


class Memory(Struct, frozen=True, omit_defaults=True):
    text: str
    later: list[str] = []
    doubt: str = ""


class Worksheet(Struct, frozen=True):
    sheet: str
    date: date
    projects: list[str]
    instructions: str
    answer: dict[str, object]
    memories: dict[str, dict[str, dict[str, str | Memory]]]
    """By note, heading and id."""
    passages: dict[str, dict[str, list[str]]]
    """By journal and heading."""
    more: bool
    """There was no room for all that is promising."""

    @property
    def is_blank(self) -> bool:
        return not self.memories and not self.passages


class Asked(NamedTuple):
    worksheet: Worksheet
    keys: list[str]


def as_json(value: object) -> str:
    """One line for each entry, and no more space than that takes."""
    return msgspec.json.format(msgspec.json.encode(value), indent=1).decode()


def worksheet(view: View, budget: int) -> Asked:
    if budget < limits.SMALLEST_WORKSHEET:
        raise StrataError(f"The budget must be at least {limits.SMALLEST_WORKSHEET:,} tokens.")
    vault, answered = view.vault, set(curation_of(view.vault).answered)
    names = [project.name for project in vault.projects if view.audience.project in ("", project.name)]
    projects = names[: min(_MOST_PROJECTS, budget // 250)]
    blank = Worksheet("0" * _TOKEN_CHARACTERS, vault.today, projects, instructions(budget), ANSWER, {}, {}, more=False)
    room = budget - estimate_tokens(as_json(blank)) - _TOKEN_CHARACTERS
    page, memories = _Page(room), about_memories(view)

    unanswered = (question for question in memories if not answered.issuperset(question.keys))
    left = page.fill(unanswered, room * _SHARE_OF_MEMORIES)
    passages = about_journals(view, answered)
    if first := next(passages, None):
        # New passages can end what was sound when it was last asked about.
        loaded = (one for one in memories if vault.layout.role(one.lines[0].entry.path) is Role.MEMORY)
        reminders = (Question([one.lines[0]._replace(later=(), doubt="")], [], is_promising=False) for one in loaded)
        page.fill(reminders, room * _SHARE_OF_REMINDERS)
        passages_left = page.fill(chain([first], passages), room)
    else:
        passages_left = iter(())
    left = page.fill(left, room)

    lines = sorted(page.lines.values(), key=lambda line: (line.entry.path, line.number))
    filled = msgspec.structs.replace(
        blank,
        sheet=digest_of(" ".join([view.audience.project, *page.keys]).encode())[:_TOKEN_CHARACTERS],
        more=any(question.is_promising for question in (*left, next(passages_left, None)) if question),
    )
    for line in lines:
        if not line.has_an_id:
            filled.passages.setdefault(line.entry.path, {}).setdefault(line.heading, []).append(line.text)
        else:
            filled.memories.setdefault(line.entry.path, {}).setdefault(line.heading, {})[line.entry.id] = _shown(line)
    return Asked(filled, page.keys)


def _shown(line: Line) -> str | Memory:
    return Memory(line.text, list(line.later), line.doubt) if line.later or line.doubt else line.text


class _Page:
    def __init__(self, room: int) -> None:
        self.lines: dict[tuple[str, int], Line] = {}
        self.keys: list[str] = []
        self._room = room
        self._spent = 0
        self._frames: set[tuple[str, ...]] = set()

    def fill(self, questions: Iterable[Question], up_to: float) -> Iterator[Question]:
        """Returns those for which there was no room. A shorter one may still fit after one that does not."""
        rest, missed = iter(questions), []
        for question in rest:
            # On an empty page the question alone will do, or a small budget would never get past it.
            if self._take(question.lines, up_to) or (not self.lines and self._take(question.lines[:1], self._room)):
                self.keys += question.keys
            else:
                missed.append(question)
            if len(missed) >= _MOST_MISSES:
                break
        return chain(missed, rest)

    def _take(self, lines: list[Line], up_to: float) -> bool:
        places = {(line.entry.path, line.number): self._shortened(line) for line in lines}
        new = {place: line for place, line in places.items() if place not in self.lines or line.later or line.doubt}
        frames = {frame for line in new.values() for frame in ((line.entry.path,), (line.entry.path, line.heading))}
        cost = sum(map(_cost, new.values())) - sum(_cost(self.lines[place]) for place in new if place in self.lines)
        cost += sum(estimate_tokens(f"   {as_json(frame[-1])}: {{\n   }},\n") for frame in frames - self._frames)
        if self._spent + cost > up_to:
            return False
        self._spent += cost
        self._frames |= frames
        self.lines |= new
        return True

    def _shortened(self, line: Line) -> Line:
        most = min(_LONGEST_LINE, self._room // 5)
        return line._replace(text=_within(line.text, most), later=[_within(text, most // 2) for text in line.later])


def _cost(line: Line) -> int:
    text = f'"{line.entry.id}": {as_json(_shown(line))},' if line.has_an_id else f"{as_json(line.text)},"
    return estimate_tokens(f"\n{text}".replace("\n", "\n    "))


def _within(text: str, tokens: int) -> str:
    cost = estimate_tokens(text)
    return text if cost <= tokens else clipped(text, len(text) * tokens // cost)

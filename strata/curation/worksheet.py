"""Fills a token budget with the questions that are still open."""

from collections.abc import Iterator
from datetime import date
from itertools import chain, islice
from typing import NamedTuple

import msgspec
from msgspec import Struct

from strata.curation.instructions import ANSWER, instructions
from strata.curation.page import Memory, Page, as_json, shown
from strata.curation.questions import Question, about_journals, about_memories
from strata.language.size import estimate_tokens
from strata.memory.visibility import View
from strata.model import limits
from strata.model.change import digest_of
from strata.model.errors import StrataError
from strata.records.curation import curation_of
from strata.vault.layout import Role

_SHARE_OF_MEMORIES = 0.85
_SHARE_OF_REMINDERS = 0.2
_MOST_PROJECTS = 20
_TOKEN_CHARACTERS = 8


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


def worksheet(view: View, budget: int) -> Asked:
    if budget < limits.SMALLEST_WORKSHEET:
        raise StrataError(f"The budget must be at least {limits.SMALLEST_WORKSHEET:,} tokens.")
    vault = view.vault
    names = [project.name for project in vault.projects if view.audience.project in ("", project.name)]
    projects = names[: min(_MOST_PROJECTS, budget // 250)]
    blank = Worksheet("0" * _TOKEN_CHARACTERS, vault.today, projects, instructions(budget), ANSWER, {}, {}, more=False)
    room = budget - estimate_tokens(as_json(blank)) - _TOKEN_CHARACTERS
    page = Page(room)
    more = _fill(page, view, room)
    # It starts with a letter, or a model might take it for a number.
    token = f"s{digest_of(' '.join([view.audience.project, *page.keys]).encode())}"[:_TOKEN_CHARACTERS]
    filled = msgspec.structs.replace(blank, sheet=token, more=more)
    for line in sorted(page.lines.values(), key=lambda line: (line.entry.path, line.number)):
        if line.has_an_id:
            filled.memories.setdefault(line.entry.path, {}).setdefault(line.heading, {})[line.entry.id] = shown(line)
        else:
            filled.passages.setdefault(line.entry.path, {}).setdefault(line.heading, []).append(line.text)
    return Asked(filled, page.keys)


def _fill(page: Page, view: View, room: int) -> bool:
    """Memories get their share, passages the rest, and memories what those leave. Returns whether there is more."""
    answered, memories = set(curation_of(view.vault).answered), about_memories(view)
    unanswered = (question for question in memories if not answered.issuperset(question.keys))
    second_turn = page.fill(unanswered, room * _SHARE_OF_MEMORIES)
    passages = about_journals(view, answered)
    first_passage = list(islice(passages, 1))
    if first_passage:
        page.fill(_reminders(view, memories), room * _SHARE_OF_REMINDERS)
    passages_left = page.fill(chain(first_passage, passages), room)
    memories_left = page.fill(second_turn, room)
    return any(question.is_promising for question in chain(islice(passages_left, 1), memories_left))


def _reminders(view: View, memories: list[Question]) -> Iterator[Question]:
    """MEMORY.md again, since a new passage can end what was sound when it was last asked about."""
    for line, *_ in (question.lines for question in memories):
        if view.vault.layout.role(line.entry.path) is Role.MEMORY:
            yield Question([line._replace(later=(), doubt="")], [], is_promising=False)

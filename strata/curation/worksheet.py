"""Fills a token budget: what goes back to the model, MEMORY.md, the news, and the pages that it bears on."""

from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from itertools import accumulate

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from strata.curation.instructions import example_answer, instructions
from strata.curation.lines import as_json, as_many_as_fit, tokens_of
from strata.curation.news import News, NewsLine, news_for
from strata.curation.pages import MemoryLine, Pages, Remarked
from strata.curation.sheets import Returned, Sheet, feedback_for
from strata.language.key_words import key_words, share_of
from strata.language.size import estimate_tokens
from strata.memory.budget import budget_of
from strata.memory.owner import owners_names
from strata.memory.visibility import View
from strata.model import limits
from strata.model.change import digest_of
from strata.model.errors import DroppedError, StrataError
from strata.model.note import Note
from strata.records.conversations import TURNS_READ
from strata.suggest.proposed.edits import target_of
from strata.suggest.proposed.places import name_of_page, note_called
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

# The most of the room that each may take while there is news.
_SHARE_OF_FEEDBACK = 0.2
_SHARE_OF_A_WHOLE_MEMORY = 0.75
_SHARE_OF_A_PART_OF_IT = 0.5
_SHARE_OF_PAGES = 0.1
_TOKENS_FOR_EACH_NAME = 300
"""Of the budget, for each page or project that is listed."""
_TOKEN_CHARACTERS = 8
_IN_PART = " Only part of it is shown."


class Worksheet(Struct, frozen=True):
    sheet: str
    date: date
    instructions: str
    answer: dict[str, object]
    owner: list[str]
    room: str
    """How large MEMORY.md is, and may be."""
    projects: list[str]
    pages: list[str]
    """The names of those that are not shown."""
    dropped: list[Returned] = []
    memories: dict[str, dict[str, dict[str, str | Remarked]]] = {}
    """By note, heading and short name."""
    passages: dict[str, dict[str, list[str]]] = {}
    """By journal and heading. Each starts with its short name."""
    more: bool = False
    """There was no room for all the news."""

    @property
    def is_blank(self) -> bool:
        return not (self.memories or self.passages or self.dropped)


def worksheet(view: View, budget: int, notes: Sequence[str] = ()) -> tuple[Worksheet, Sheet]:
    """With what must be kept of it until it is answered. `notes` are the names of pages that it is to show."""
    if budget < limits.SMALLEST_WORKSHEET:
        raise StrataError(f"The budget must be at least {limits.SMALLEST_WORKSHEET:,} tokens.")
    feedback = feedback_for(view)
    pages = Pages(view, budget // 2)
    blank = _blank(view, budget, pages, feedback.dropped)
    room = budget - estimate_tokens(as_json(blank) + _IN_PART) - _TOKEN_CHARACTERS
    wanted = [*(_page_called(view, pages, name) for name in notes), *filter(pages.paths.__contains__, feedback.wanted)]
    usual_room = room + max(0, limits.MODEL_COMMANDS_WORKSHEET - budget)
    memories, news, has_more = _chosen(view, pages, list(dict.fromkeys(wanted)), room, usual_room)
    if not (news.lines or wanted or feedback or any(line.is_news for line in memories)):
        memories = []
    elif len(pages.always_loaded()) > sum(view.vault.layout.role(line.path) is Role.MEMORY for line in memories):
        blank = replace(blank, room=blank.room + _IN_PART)
    return _filled(view, replace(blank, more=has_more), memories, news, is_a_second_try=bool(feedback))


def _room_in(vault: Snapshot, note: Note) -> str:
    budget = budget_of(vault, note)
    free = int(budget.loading.characters * (1 - budget.loading.reserve)) - budget.characters
    rest = ", which is too much" if budget.needs_room else f", so {free:,} characters are free" * (free > 0)
    return f"{name_of_page(vault, note.path)} has {budget}{rest}."


def _blank(view: View, budget: int, pages: Pages, dropped: list[Returned]) -> Worksheet:
    vault, most = view.vault, budget // _TOKENS_FOR_EACH_NAME
    costs = list(accumulate(estimate_tokens(as_json(returned)) for returned in dropped))
    dropped = (
        dropped[: bisect_right(costs, budget * _SHARE_OF_FEEDBACK)] if budget >= 2 * limits.SMALLEST_WORKSHEET else []
    )
    latest_first = sorted(pages.paths, key=lambda path: (-vault.modified_ns(path), path))
    return Worksheet(
        sheet="0" * _TOKEN_CHARACTERS,
        date=vault.today,
        instructions=instructions(
            budget, has_dropped=bool(dropped), has_conversations=vault.exists(TURNS_READ.path(vault))
        ),
        answer=example_answer(budget),
        owner=sorted(name.capitalize() for name in owners_names(vault))[:most],
        room=" ".join(_room_in(vault, note) for note in vault.notes(Role.MEMORY)),
        projects=[project.name for project in vault.projects if view.audience.project in ("", project.name)][:most],
        pages=sorted(name_of_page(vault, path) for path in latest_first[:most]),
        dropped=dropped,
    )


def _page_called(view: View, pages: Pages, name: str) -> str:
    with suppress(DroppedError):
        if (path := note_called(view.vault, name)) in pages.paths:
            return path
    raise StrataError(f"There is no page {name!r}. Give MEMORY, NAME/core, NAME/status or a topic's name.")


def _chosen(
    view: View, pages: Pages, wanted: list[str], room: int, usual_room: int
) -> tuple[list[MemoryLine], News, bool]:
    """The lines of memory notes and of journals that fit, and whether there are more to be seen."""
    vault, loaded = view.vault, pages.always_loaded()
    others = [path for path in pages.paths if vault.layout.role(path) is not Role.MEMORY]
    asked_for = [line for path in wanted if path in others for line in pages.lines_of(path)]
    asked_for = _part_of(asked_for, room * _SHARE_OF_A_WHOLE_MEMORY)
    room -= tokens_of(asked_for)
    is_whole = tokens_of(loaded) <= room * (1 if asked_for else _SHARE_OF_A_WHOLE_MEMORY)
    for_memory = tokens_of(loaded) if is_whole else int(room * _SHARE_OF_A_PART_OF_IT)
    for_pages = int(min((room - for_memory) * _SHARE_OF_PAGES, sum(map(vault.size, others)) / 2))
    usual_room = max(usual_room - tokens_of(loaded), int(usual_room * (1 - _SHARE_OF_A_WHOLE_MEMORY))) - for_pages
    news = news_for(view, room - for_memory - for_pages, usual_room)
    room -= tokens_of(news.lines)
    lines = loaded if is_whole else _part_of(loaded, room - for_pages * bool(news.lines), news.lines)
    has_more = news.has_more or any(line.is_news for line in set(loaded) - set(lines))
    room -= tokens_of(lines)
    further = _further_pages(
        pages, news, min(room, 2 * for_pages) if news.has_more and len(others) > 1 else room, but=wanted
    )
    return [*lines, *asked_for, *further], news, has_more


def _part_of(lines: list[MemoryLine], room: float, news: Sequence[NewsLine] = ()) -> list[MemoryLine]:
    """As many as fit, in their order: those that no round has seen, and then those with most words of the news."""
    words = frozenset[str]().union(*(key_words(line.text) for line in news))
    first = sorted(lines, key=lambda line: -2 if line.is_news else -share_of(key_words(line.text), words))
    chosen = set(as_many_as_fit(first, room))
    return [line for line in lines if line in chosen]


def _further_pages(pages: Pages, news: News, room: int, *, but: list[str]) -> list[MemoryLine]:
    """Whole pages that the news bears on, or that have news of their own. With no news, part of a long one will do."""
    shown: list[MemoryLine] = []
    for path, bearing in pages.by_their_bearing(news.lines).items():
        lines = [] if path in but else pages.lines_of(path)
        if not bearing and (news.has_more or not any(line.is_news for line in lines)):
            continue
        if tokens_of(lines) <= room:
            shown += lines
            room -= tokens_of(lines)
        elif not news.lines and not shown:
            return _part_of(lines, room)
    return shown


def _filled(
    view: View, blank: Worksheet, memories: list[MemoryLine], news: News, *, is_a_second_try: bool
) -> tuple[Worksheet, Sheet]:
    sheet = Sheet([*news.keys, *(line.key for line in memories)], blank.more, {}, {}, is_a_second_try)
    shown = {name_of_page(view.vault, line.path) for line in memories}
    filled = replace(blank, pages=[name for name in blank.pages if name not in shown], memories={}, passages={})
    for number, memory in enumerate(memories, 1):
        sheet.entries[f"m{number}"] = target_of(memory.part)
        filled.memories.setdefault(memory.path, {}).setdefault(memory.heading, {})[f"m{number}"] = memory.shown
    for number, line in enumerate(news.lines, 1):
        sheet.lines[f"j{number}"] = line.citation
        filled.passages.setdefault(line.path, {}).setdefault(line.heading, []).append(f"j{number} {line.text}")
    # It starts with a letter, or a model might take it for a number.
    token = f"s{digest_of(msgspec.json.encode([view.audience.project, sheet]))}"[:_TOKEN_CHARACTERS]
    return replace(filled, sheet=token), sheet

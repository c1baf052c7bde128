"""The lines of the journals that no round has seen, in order of time, less noise and repeats."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Set
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from math import ceil, inf, sqrt
from typing import NamedTuple

from strata.curation.lines import Line, as_many_as_fit, marked, on_one_line, tokens_of, within
from strata.curation.turns import Turns, only_goes_along, turn_explained_by
from strata.language.changes import updates_in
from strata.language.key_words import WordIndex, key_words, value_words
from strata.language.noise import BARE_COMMAND, noise, shape
from strata.language.words import phrase_key
from strata.markdown.pictures import without_picture_data
from strata.markdown.secrets import MASK
from strata.memory.sections import label_of
from strata.memory.visibility import View
from strata.model.note import Entry, Form, Note
from strata.model.statement import key_of
from strata.records.conversations import conversation_in
from strata.records.curation import DAYS_TO_A_ROUND, curation_of
from strata.records.proposal import Citation
from strata.statements.kinds import stated_kind
from strata.statements.passages import Passage, key_of_passage, passages_in
from strata.statements.scores import features_of, score_of
from strata.statements.standalone import LONGEST
from strata.statements.store import statements_in
from strata.suggest.proposed.quotations import code_blocks_in, gives_outside_words, quotation_at
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_MOST_WORKSHEETS_A_WEEK = 3
_WORKSHEETS_OF_THE_BEST = 2.7
"""The news of a week is shown whole if it fills no more than the first. Past that, its best fills the second."""
_DAYS_SEARCHED_FOR_REPEATS = 7
_LEAST_ROOM = 50
_LONGEST_LINE = 1_000
_LONGEST_TURN = 250
_LONGEST_CODE = 120
_LONGEST_NOISE = 50
"""These five are in tokens."""
_FEW_WORDS = 6
"""So few mean something else under another heading."""

# What a line gains and loses in the ranking, beside its score as something worth keeping.
_FOR_A_STATED_KIND = 2.0
_FOR_A_CHANGE = 1.0
_FOR_A_KNOWN_MATTER = 1.5
_FOR_A_CHAT = -0.75
_FOR_CODE = -1.0
_FOR_A_DETAIL = -0.3


@dataclass(eq=False)
class NewsLine(Line):
    passage: Passage
    span: tuple[int, int]
    rank: float
    is_code: bool = False

    @property
    def citation(self) -> Citation:
        return Citation(self.path, *self.span, key_of_passage(self.passage))


class News(NamedTuple):
    lines: list[NewsLine]
    keys: list[str]
    """Of those, of the lines that are passed over, and of the journals that have then been seen to their end."""
    has_more: bool


def news_for(view: View, room: int, usual_room: int) -> News:
    """The oldest whole days that fit the room, or the start of a day that no worksheet could hold."""
    vault, seen = view.vault, set(curation_of(view.vault).answered)
    days = unseen_days(view)
    if room < _LEAST_ROOM:
        return News([], [], has_more=bool(days))
    # A year's backlog gets more worksheets than a week's, but not fifty times as many.
    ranked_together = days[: ceil(sqrt(DAYS_TO_A_ROUND * len(days)))]
    backlog = _Backlog(view, seen, ranked_together, min(_LONGEST_LINE, room // 2))
    is_too_much = tokens_of(backlog.lines) > _MOST_WORKSHEETS_A_WEEK * usual_room
    wanted = _the_best(backlog.lines, _WORKSHEETS_OF_THE_BEST * usual_room) if is_too_much else backlog.lines
    shown = _whole_days(vault, wanted, room)
    left = wanted[len(shown) :]
    keys = {*backlog.keys} - {line.key for line in left} | {line.key for line in shown}
    finished = {*backlog.paths} - {line.path for line in left}
    keys |= {key_of_journal(view, path) for path in finished}
    return News(shown, sorted(keys), bool(left) or days != ranked_together)


def unseen_days(view: View) -> list[date]:
    vault, seen = view.vault, set(curation_of(view.vault).answered)
    return [day for day, paths in vault.journals.items() if day <= vault.today and _unseen(view, paths, seen)]


def key_of_journal(view: View, path: str) -> str:
    """It changes with the journal. An audience that sees only one project has seen only that much of it."""
    return key_of(path, f"{view.vault.outlines[path].digest}{view.audience.project}")


def keys_still_needed(view: View, seen: Set[str]) -> set[str]:
    """Less those of the lines of old journals that have been seen to their end, and so will not be read again."""
    vault, needed = view.vault, set[str]()
    for day, paths in vault.journals.items():
        is_recent = (vault.today - day).days <= vault.settings.recent_days
        for path in paths:
            needed.add(key_of_journal(view, path))
            if is_recent or (key_of_journal(view, path) not in seen and _was_begun(vault, path, seen)):
                needed.update(key for key, *_ in _pieces_of(vault.note(path)))
    return needed & seen


def _was_begun(vault: Snapshot, path: str, seen: Set[str]) -> bool:
    """It goes by the statements, which are cached, since a backlog can be years long."""
    statements = statements_in(vault, [path])[path]
    return not statements or any(statement.key in seen for statement in statements)


def _unseen(view: View, paths: Iterable[str], seen: Set[str]) -> list[str]:
    outlines = view.vault.outlines
    return [path for path in paths if not outlines[path].generated and key_of_journal(view, path) not in seen]


def _pieces_of(note: Note) -> list[tuple[str, Passage, range | None]]:
    """Its passages and its blocks of code, in order and each with its key. Code goes with the passage above it."""
    passages = passages_in(note)
    pieces: list[tuple[str, Passage, range | None]] = [(key_of_passage(passage), passage, None) for passage in passages]
    for block in filter(None, code_blocks_in(note)):
        above = bisect_right(passages, block.start, key=lambda passage: passage.line)
        if above and not passages[above - 1].text.endswith("`"):
            pieces.append(
                (key_of(note.path, f"{key_of_passage(passages[above - 1])} {len(block)}"), passages[above - 1], block)
            )
    return sorted(pieces, key=lambda piece: piece[2].start if piece[2] else piece[1].line)


class _Backlog:
    """The unseen lines of some days that this audience may read."""

    def __init__(self, view: View, seen: Set[str], days: list[date], longest: int) -> None:
        self._view, self._seen, self._longest = view, seen, longest
        self._known = WordIndex((key_words(entry.text), entry) for entry in view.entries(Role.MEMORY))
        self._turns = Turns(view, days)
        self._last_said: dict[object, str] = {}
        self.paths = [path for day in days for path in _unseen(view, view.vault.journals[day], seen)]
        self.keys: list[str] = []
        """Also of the noise and the repeats."""
        self.lines: list[NewsLine] = []
        before = [day for day in view.vault.journals if days and day < days[0]][-_DAYS_SEARCHED_FOR_REPEATS:]
        for note in (view.vault.note(path) for day in before for path in view.vault.journals[day]):
            for passage in () if note.is_of_conversations else passages_in(note):
                self._is_a_repeat(passage)
        for path in self.paths:
            note = view.vault.note(path)
            self.lines += self._turns_of(note) if note.is_of_conversations else self._lines_of(note)

    def _turns_of(self, note: Note) -> list[NewsLine]:
        """A repeat is no noise here."""
        view, lines = self._view, []
        for key, passage, _ in (piece for piece in _pieces_of(note) if not piece[2]):
            if view.shows(entry := passage.entry) and view.may_change(entry):
                self.keys.append(key)
                turn = turn_explained_by(note, entry)
                if key not in self._seen and turn and not only_goes_along(turn):
                    words = within(self._turns.as_shown(entry), self._longest)
                    text = marked(entry, words, 0, is_quoted=gives_outside_words(view.vault, passage))
                    span, rank = (passage.line, passage.last_line), self._turns.rank_of(entry, turn)
                    lines.append(NewsLine(note.path, _heading_of(entry), text, key, passage, span, rank))
        return lines

    def _lines_of(self, note: Note) -> list[NewsLine]:
        view, passages = self._view, passages_in(note)
        scores = dict(zip(passages, map(score_of, features_of(passages)), strict=True))
        every, wanted = list[NewsLine](), set[NewsLine]()
        for key, passage, code in _pieces_of(note):
            if not view.shows(passage.entry) or not view.may_change(passage.entry):
                continue
            line = (
                self._code(key, passage, code, scores[passage]) if code else self._line(key, passage, scores[passage])
            )
            is_repeated = not code and self._is_a_repeat(passage)
            if line and key not in self._seen and not is_repeated and (code or not _is_noise(line)):
                wanted.add(line)
            every += filter(None, [line])
            self.keys.append(key)
        return _with_their_lead_ins(every, wanted)

    def _line(self, key: str, passage: Passage, score: float) -> NewsLine:
        entry, is_outside = passage.entry, gives_outside_words(self._view.vault, passage)
        is_a_further_row = (
            entry.kind is Form.ROW and self._view.vault.note(entry.path).entries[entry.index - 1].kind is Form.ROW
        )
        words = without_picture_data(entry.text if is_a_further_row and entry.index else passage.text).replace("**", "")
        longest = min(self._longest, _LONGEST_TURN) if passage.is_from_host and is_outside else self._longest
        text = marked(entry, within(words, longest), len([*passage.lead_ins()]), is_quoted=is_outside)
        score += _FOR_A_STATED_KIND * bool(stated_kind(passage, names_a_project=False)) + _FOR_A_CHAT * (
            passage.is_from_host and is_outside
        )
        score += _FOR_A_KNOWN_MATTER * self._is_of_a_known_matter(passage)
        score += _FOR_A_CHANGE * bool(not is_outside and updates_in(passage.text[:LONGEST]))
        return NewsLine(entry.path, _heading_of(entry), text, key, passage, (passage.line, passage.last_line), score)

    def _is_of_a_known_matter(self, passage: Passage) -> bool:
        """True if it has a value or code, and words of an entry of MEMORY.md, which it may then correct."""
        has_a_value = "`" in passage.text or value_words(passage.text)
        return bool(has_a_value and self._known.near(key_words(passage.text) - value_words(passage.text)))

    def _code(self, key: str, above: Passage, block: range, score: float) -> NewsLine | None:
        path, span = above.entry.path, (block[0], block[-1])
        if not (found := quotation_at(self._view, path, *span)) or MASK in found.lines:
            return None
        text = f"> `{within(on_one_line(found.lines.splitlines()), min(_LONGEST_CODE, self._longest))}`"
        rank = score + _FOR_CODE + _FOR_A_CHAT * above.is_from_host
        return NewsLine(path, _heading_of(above.entry), text, key, above, span, rank, is_code=True)

    def _is_a_repeat(self, passage: Passage) -> bool:
        """True if the last line of its shape said the very same. So a value that comes back after another is news."""
        words, entry = shape(passage.text), passage.entry
        above = passage.lead_in.text if passage.lead_in else entry.section
        matter = (words, shape(above) if len(words) <= _FEW_WORDS else None)
        said = f"{entry.task} {phrase_key(passage.text)}"
        is_repeated = self._last_said.get(matter) == said and not updates_in(passage.text[:LONGEST])
        if self._view.shows(entry):
            self._last_said[matter] = said
        return is_repeated


def _heading_of(entry: Entry) -> str:
    is_of_a_conversation = entry.headings and conversation_in(entry.headings[-1].text)
    return label_of(entry.headings[-1 if is_of_a_conversation else -2 :])


def _is_noise(line: NewsLine) -> bool:
    """True for a short heartbeat, greeting or status line that gives no rule, lesson or decision."""
    passage = line.passage
    if not re.search(r"\w", passage.text):
        return True
    is_routine = noise(passage.text) not in ("", BARE_COMMAND) and line.tokens <= _LONGEST_NOISE
    return is_routine and not stated_kind(passage, names_a_project=False) and not updates_in(passage.text)


def _with_their_lead_ins(every: list[NewsLine], chosen: Set[NewsLine]) -> list[NewsLine]:
    """The chosen lines and those that introduce them, in order."""
    needed = {outer for line in chosen for outer in line.passage.lead_ins()}
    needed |= {line.passage for line in chosen if line.is_code}
    return [line for line in every if line in chosen or (line.passage in needed and not line.is_code)]


def _the_best(lines: list[NewsLine], room: float) -> list[NewsLine]:
    """As many as fit, in their order. A list counts for nearly as much as the line that introduces it."""
    ranks = {line.passage: line.rank for line in lines if not line.is_code}

    def rank(line: NewsLine) -> float:
        above = (ranks[outer] for outer in line.passage.lead_ins() if outer.introduces and outer in ranks)
        return max(line.rank, max(above, default=-inf) + _FOR_A_DETAIL)

    ranked = sorted(lines, key=rank, reverse=True)

    def best(count: int) -> list[NewsLine]:
        return _with_their_lead_ins(lines, set(ranked[:count]))

    return best(bisect_right(range(1, len(lines)), room, key=lambda count: tokens_of(best(count))))


def _whole_days(vault: Snapshot, lines: list[NewsLine], room: int) -> list[NewsLine]:
    shown: list[NewsLine] = []
    for _, of_a_day in groupby(lines, lambda line: vault.layout.day_of(line.path)):
        day = list(of_a_day)
        if tokens_of([*shown, *day]) > room:
            fits_the_next = tokens_of(day) <= room
            return shown if fits_the_next else _up_to_a_list([*shown, *day], len(as_many_as_fit([*shown, *day], room)))
        shown += day
    return shown


def _up_to_a_list(lines: list[NewsLine], most: int) -> list[NewsLine]:
    """At most that many and at least one, ending between two lists if it can."""
    starts = (count for count in range(most, most // 2, -1) if not lines[count].passage.lead_in)
    return lines[: next(starts, max(1, most))]

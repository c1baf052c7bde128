"""The memory notes on a worksheet: MEMORY.md, and the pages that were asked for or that the news bears on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import sqrt

from msgspec import Struct

from strata.curation.lines import Line, marked, on_one_line, within
from strata.curation.news import NewsLine
from strata.language.key_words import WordIndex, key_words
from strata.markdown.parts import Part, head_of, parts_of
from strata.markdown.pictures import without_picture_data
from strata.markdown.quoting import excerpt, one_line
from strata.markdown.secrets import readable, redact
from strata.markdown.suspects import redact_on_suspicion, without_suspects
from strata.memory.filing import takes_entries
from strata.memory.map import is_a_line_of_the_map
from strata.memory.movable import holds_hidden_words
from strata.memory.pointer import is_a_pointer
from strata.memory.sections import section_of
from strata.memory.sources import is_filed
from strata.memory.visibility import View
from strata.model.note import Entry, Form
from strata.model.statement import Statement, key_of
from strata.records.curation import curation_of
from strata.statements.store import statement_at, statements_in
from strata.suggest.archiving import outdated
from strata.suggest.outdated.survey import Outdated
from strata.suggest.proposed.places import WRITABLE, name_of_page
from strata.timeline.relations import Sureness
from strata.timeline.timeline import timeline_of
from strata.vault.layout import Role

_LONGEST_LINE = 1_000
_LONGEST_LATER_TEXT = 60
"""Both are in tokens."""
_WORDS_THAT_SHOW_A_BEARING = 3
_FENCED = re.compile(r"(?ms)^[ \t>]*(?:```|~~~)[^\n]*\n(.*?)^[ \t>]*(?:```|~~~)")


class Remarked(Struct, frozen=True, omit_defaults=True):
    """An entry of which Strata has something to say."""

    text: str
    later: list[str] = []
    doubt: str = ""


@dataclass(eq=False)
class MemoryLine(Line):
    part: Part
    later: list[str]
    doubt: str
    is_news: bool
    """Someone other than Strata wrote it, and no round has seen it."""

    @property
    def shown(self) -> str | Remarked:
        return Remarked(self.text, self.later, self.doubt) if self.later or self.doubt else self.text


def key_of_part(part: Part) -> str:
    """It stays the same when the part is moved."""
    return key_of("", part.text or part.source().decode())


class Pages:
    """The memory notes as this audience may read them."""

    def __init__(self, view: View, room: int) -> None:
        self._view, self._vault = view, view.vault
        self._longest = min(_LONGEST_LINE, room // 3)
        self._seen = set(curation_of(view.vault).answered)
        self.paths = [path for path in view.vault.paths_of(*WRITABLE) if self._is_open(path)]

    def always_loaded(self) -> list[MemoryLine]:
        return [
            line for path in self.paths if self._vault.layout.role(path) is Role.MEMORY for line in self.lines_of(path)
        ]

    def lines_of(self, path: str) -> list[MemoryLine]:
        parts = parts_of(self._vault.note(path)).walk()
        return [self._line(part) for part in parts if self._is_a_line(part)]

    def by_their_bearing(self, news: Sequence[NewsLine]) -> dict[str, float]:
        """How much the news bears on each page but MEMORY.md, the most first. It is 1 or more if the news names it."""
        vault, said = self._vault, WordIndex((key_words(line.text), line) for line in news)
        words = frozenset[str]().union(*(key_words(f"{line.heading} {line.text}") for line in news))
        paths = [path for path in self.paths if vault.layout.role(path) is not Role.MEMORY]
        bearing = {}
        for path, statements in statements_in(vault, paths).items():
            name = key_words(name_of_page(vault, path).partition("/")[0])
            touched = sum(_is_touched(statement, said) for statement in statements)
            bearing[path] = (bool(name) and name <= words) + touched / sqrt(len(statements) or 1)
        return dict(sorted(bearing.items(), key=lambda pair: -pair[1]))

    def _is_open(self, path: str) -> bool:
        note = self._vault.note(path)
        is_a_note = takes_entries(self._vault, path) and not note.outline.generated
        return is_a_note and path not in self._vault.disk.untrusted and self._view.shows_place(path, None)

    def _is_a_line(self, part: Part) -> bool:
        """True for an entry, a quote or a block of code that is all to be seen. A template's help is none."""
        if part.heading or not part.parent or (part.children and not part.entry):
            return False
        if part.source().startswith(b"> [!help]") or not all(map(self._view.shows, head_of(part).entries)):
            return False
        return bool(part.text) if part.entry else not holds_hidden_words(self._vault, part.note, *part.span)

    def _line(self, part: Part) -> MemoryLine:
        vault, entry, key = self._vault, part.entry, key_of_part(part)
        words = within(without_picture_data(without_suspects(part.note.data, self._words_of(part))), self._longest)
        depth = sum(1 for outer in part.ancestors() if outer.entry)
        text = marked(entry, words, depth, is_quoted=entry.quoted) if entry else words
        is_stratas = entry and (
            is_filed(vault, entry) or is_a_pointer(entry.text) or is_a_line_of_the_map(vault, entry)
        )
        later, doubt = (self._later(entry), self._doubts.get(entry, "")) if entry else ([], "")
        is_news = key not in self._seen and not is_stratas
        return MemoryLine(part.note.path, section_of(part), text, key, part, later, doubt, is_news)

    def _words_of(self, part: Part) -> str:
        """With its code and, if it is a table's first row, the head."""
        own = head_of(part)
        lines = readable(own.note.shown[own.start : own.end])
        is_hidden = holds_hidden_words(self._vault, own.note, *own.span)
        code = [f"`{on_one_line(block.splitlines())}`" for block in _FENCED.findall(lines) if not is_hidden]
        if not part.entry:
            return " ".join(f"> {entry.text}" for entry in part.entries) or " ".join(code)
        if part.entry.kind is Form.ROW and part.parent and part is part.parent.children[0]:
            head = redact(readable(part.source()).partition("\n")[0]).strip("|> \t\r")
            return f"({one_line(head)}) {part.text}"
        return " ".join([part.text, *code])

    def _later(self, entry: Entry) -> list[str]:
        """A journal's line that may end it, if that is news or is the grounds of a doubt."""
        statement = statement_at(self._vault, entry.path, entry.line)
        ending = timeline_of(self._vault).ending_of(statement, Sureness.POSSIBLE) if statement else None
        if (
            not ending
            or not (later := ending.later).is_of_a_journal
            or not self._view.shows_place(later.path, later.line)
        ):
            return []
        is_wanted = (later.key not in self._seen or entry in self._doubts) and self._view.shows_words(later.text)
        return [f"{later.day}: {within(later.text, _LONGEST_LATER_TEXT)}"] if is_wanted else []

    @cached_property
    def _doubts(self) -> dict[Entry, str]:
        """What the rules would ask the owner, by the first entry that each is about."""
        doubts = (item for item in outdated(self._vault) if not item.suggestion.certain and not item.is_proposed)
        shown = (item for item in doubts if item.entries and self._view.shows_suggestion(item.suggestion))
        return {item.entries[0]: _in_words(item) for item in shown}


def _in_words(doubt: Outdated) -> str:
    twins = doubt.entries_of_its_twin
    kind = f"duplicate of “{excerpt(redact_on_suspicion(twins[0].text), 40)}”" if twins else doubt.suggestion.kind
    return f"{kind}, with the next {len(doubt.entries) - 1}" if len(doubt.entries) > 1 else kind


def _is_touched(statement: Statement, said: WordIndex[NewsLine]) -> bool:
    needed = max(2, min(_WORDS_THAT_SHOW_A_BEARING, len(statement.words) - 1), len(statement.words) // 4)
    return bool(said.near(statement.words, sharing=needed))

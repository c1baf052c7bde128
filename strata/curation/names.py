"""What a model's names stand for: entries by short name, id or words, and lines by short name, place or quote."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import TypeVar

from strata.curation.sheets import Sheet
from strata.language.words import content_words, normal, tokens
from strata.markdown.parts import Part, head_of, parts_of
from strata.markdown.quoting import excerpt
from strata.markdown.secrets import redact
from strata.memory.clauses import one_line_of
from strata.memory.lookup import matching_entries
from strata.memory.visibility import View
from strata.model.errors import DroppedError
from strata.model.note import Entry
from strata.statements.passages import passages_in
from strata.suggest.proposed.edits import part_named
from strata.suggest.proposed.places import WRITABLE
from strata.suggest.proposed.quotations import Quotation, cited_again, quotation_at, quotations_in, quote_key
from strata.vault.layout import IS_A_COPY

_SHORT_NAMES = re.compile(r"([mj])(\d{1,6})(?: ?(?:[-–]|\.\.) ?[mj]?(\d{1,6}))?", re.IGNORECASE)
_PLACE = re.compile(r"(.+?):(\d{1,7})(?:[-–](\d{1,7}))?")
_MOST_LINES_CITED = 200
_MOST_PLACES_TRIED = 20

_Meant = TypeVar("_Meant")


class Names:
    """What is hidden gets the same answer as what is not there."""

    def __init__(self, view: View, sheet: Sheet) -> None:
        self._view, self._vault, self._sheet = view, view.vault, sheet
        self._texts: dict[str, str] = {}

    def parts(self, names: Sequence[str]) -> list[Part]:
        found: list[Part] = []
        for name in names:
            targets = self._short(name, self._sheet.entries)
            found += [part_named(self._vault, target) for target in targets] or [self._part_with(name)]
        if not all(self._may_change(part) for part in found):
            raise DroppedError("an entry of it is not this server's to change")
        return list(dict.fromkeys(found))

    def lines(self, names: Sequence[str]) -> list[Quotation]:
        found = [quotation for name in names for quotation in self._lines(name.strip())]
        if len(found) > _MOST_LINES_CITED:
            raise DroppedError(f"it cites more than {_MOST_LINES_CITED} lines")
        return list({quotation.citation: quotation for quotation in found}.values())

    def places_with(self, quote: str, first: Iterable[str]) -> Iterator[Quotation]:
        """In these notes, then in the journals, the newest first, and then in all else that was written by hand."""
        if _is_too_short(quote):
            raise DroppedError("its quote is too short to be told from chance")
        vault, words = self._vault, quote_key(quote).split()
        journals = [path for paths in reversed(vault.journals.values()) for path in paths]
        paths = (path for path in dict.fromkeys(chain(first, journals, vault.authored)) if path in self._authored)
        notes = (path for path in paths if self._has_the_words(path, words))
        return islice((found for path in notes for found in quotations_in(self._view, path, quote)), _MOST_PLACES_TRIED)

    def _short(self, name: str, known: Mapping[str, _Meant]) -> list[_Meant]:
        """What a short name or a range of them stands for. Nothing if it is no such name."""
        if not (found := _SHORT_NAMES.fullmatch(name.strip())):
            return []
        letter, first, last = found[1].lower(), int(found[2]), int(found[3] or found[2])
        if first > last or f"{letter}{first}" not in known or f"{letter}{last}" not in known:
            raise DroppedError(f"{found[0]} is not such a line on the worksheet that the answer names")
        return [known[f"{letter}{number}"] for number in range(first, last + 1)]

    def _part_with(self, name: str) -> Part:
        found = (
            [self._memories[name]]
            if name in self._memories
            else matching_entries(self._vault, name, self._memories.values())
        )
        if len(found) != 1:
            count = f"{len(found)} memories match" if found else "no memory that you may change matches"
            raise DroppedError(f"{count} “{excerpt(redact(name), 60)}”: give one's name")
        if name != found[0].id and one_line_of(self._vault, found[0], name):
            raise DroppedError("it names one line of a paragraph, which would go whole: give that paragraph's name")
        parts = parts_of(self._vault.note(found[0].path)).walk()
        if not (part := next((part for part in parts if part.entry is found[0]), None)):
            raise DroppedError("an entry of it cannot be taken out by itself")
        return part

    def _lines(self, name: str) -> list[Quotation]:
        if place := _PLACE.fullmatch(name):
            found = self._lines_at(place[1], int(place[2]), int(place[3] or place[2]))
        elif name[:1] in "jJ" and (citations := self._short(name, self._sheet.lines)):
            found = [cited_again(self._view, citation) for citation in citations]
        elif _SHORT_NAMES.fullmatch(name) or name in self._memories:
            parts = [part_named(self._vault, target) for target in self._short(name, self._sheet.entries)]
            heads = map(head_of, parts or [self._part_with(name)])
            found = [quotation_at(self._view, head.note.path, head.line, head.last_line) for head in heads]
        else:
            raise DroppedError(f"“{excerpt(redact(name), 60)}” in `from` is neither a short name nor PATH:LINE")
        if not found or None in found:
            raise DroppedError(f"{excerpt(redact(name), 80)} is no line that you may read")
        return [quotation for quotation in found if quotation]

    def _lines_at(self, typed: str, first: int, last: int) -> list[Quotation | None]:
        path = next((path for path in (typed, f"{typed}.md") if path in self._authored), None)
        if not path or not first <= last < first + _MOST_LINES_CITED:
            return []
        if first == last:
            return [quotation_at(self._view, path, first, last)]
        passages = (
            passage
            for passage in passages_in(self._vault.note(path))
            if passage.line <= last and first <= passage.last_line
        )
        return list(
            filter(None, (quotation_at(self._view, path, passage.line, passage.last_line) for passage in passages))
        )

    def _may_change(self, part: Part) -> bool:
        project, scope = self._vault.project_at(part.note.path), self._view.audience.project
        is_in_scope = not scope or bool(part.entries) or bool(project and project.name == scope)
        return is_in_scope and (not scope or all(map(self._view.may_change, part.entries)))

    def _has_the_words(self, path: str, words: list[str]) -> bool:
        """Only a note that has all its words is parsed."""
        if path not in self._texts:
            self._texts[path] = normal(self._vault.unparsed(path).decode(errors="ignore"))
        return all(word in self._texts[path] for word in words)

    @cached_property
    def _authored(self) -> set[str]:
        return {path for path in self._vault.authored if path.lower().endswith(".md") and not IS_A_COPY.search(path)}

    @cached_property
    def _memories(self) -> dict[str, Entry]:
        entries = self._view.entries(*WRITABLE)
        return {entry.id: entry for entry in entries if entry.text and self._view.may_change(entry)}


def _is_too_short(quote: str) -> bool:
    """`Sold the car` will do, and so will `it is the bicycle`. `The carrier` will not."""
    telling = len(content_words(quote))
    return telling == 0 or (telling == 1 and len(tokens(quote)) < 3)

"""Finds the lines that a model cites: by their place, or by a quote, whatever its case, punctuation and markup."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cached_property, lru_cache
from itertools import accumulate, chain
from typing import NamedTuple

from strata.language.key_words import key_words
from strata.language.times import dated
from strata.markdown.comments import without_dreams
from strata.markdown.quoting import plain
from strata.markdown.secrets import readable
from strata.memory.matching import LASTING_NOTES
from strata.memory.owner import owners_names
from strata.memory.visibility import SUGGESTION, View, is_private_line
from strata.model.change import digest_of
from strata.model.errors import DroppedError
from strata.model.note import Note
from strata.model.statement import Voice
from strata.model.suggestion import OUTSIDE, Place
from strata.records.erasure import line_key
from strata.records.proposal import Citation, Proposal
from strata.statements.kinds import is_anothers_word, is_from_outside, is_the_owners_rule, voice_of
from strata.statements.passages import Passage, is_the_users_turn, key_of_passage, passages_in
from strata.vault.snapshot import Snapshot

NOT_FOUND = "what it cites is in no note that you may read"

_FENCE = re.compile(r"\s*(?:```|~~~)")
_IN_QUOTATION_MARKS = re.compile(r'["“„「]([^"“”„「」]*)["“”」]')
_MOST_DETAILS = 20


class Quotation(NamedTuple):
    passages: list[Passage]
    """Those that it runs through, or that its heading or its code belongs to."""
    lines: str
    """As the note has them."""
    span: tuple[int, int]
    """The numbers of the first and the last of those."""
    quotes: tuple[str, ...]
    day: date | None
    view: View

    @property
    def passage(self) -> Passage:
        return self.passages[0]

    @property
    def place(self) -> Place:
        return Place(self.passage.entry.path, self.passage.line, max(passage.last_line for passage in self.passages))

    @property
    def grounds(self) -> str:
        """All that a proposal may take its values from."""
        told = [other for passage in self.passages for other in passage_with_context(passage)]
        texts = [other.text for other in dict.fromkeys(told) if self.view.shows(other.entry)]
        text = "\n".join([self.lines, *texts, *(heading.text for heading in self.passage.entry.headings)])
        text = "\n".join(map(plain, text.split("\n"))) if self.passage.is_of_a_conversation else text
        return f"{text}\n{self.day}\n{dated(text, self.day)}" if self.day else text

    @property
    def words(self) -> frozenset[str]:
        return frozenset[str]().union(*map(key_words, self.grounds.split("\n")))

    @property
    def digest(self) -> str:
        """A digest of the grounds. It changes when some of them is reworded, erased or made private."""
        return digest_of(" ".join(sorted(self.words)).encode())

    @property
    def citation(self) -> Citation:
        first, last = self.span
        return Citation(self.passage.entry.path, first, last, key_of_passage(self.passage), self.digest)

    @property
    def is_from_outside(self) -> bool:
        """True if it is in a mail, a page, a chat or a block of code, or tells what someone but the owner said."""
        vault = self.view.vault
        note = vault.note(self.place.path)
        if not vault.layout.role(note.path).is_live and self.span[0] in _text_of(note).code_lines:
            return True
        told = [] if is_the_owners_rule(self.passage) else _IN_QUOTATION_MARKS.findall(self.lines)
        is_told = any(quote_key(quote) in _key_of(text) for quote in self.quotes for text in told)
        return is_told or any(gives_outside_words(vault, passage) for passage in self.passages)

    def joined_by(self, quotes: Iterable[str]) -> "Quotation":
        """A copy with further lines on the same matter. A quote that is not under the same heading adds nothing."""
        joined, entry = self, self.passage.entry
        for quote in quotes:
            matches = quotations_in(self.view, entry.path, quote)
            if other := next((match for match in matches if match.passage.entry.headings == entry.headings), None):
                joined = joined._replace(
                    passages=[*joined.passages, *other.passages],
                    lines=f"{joined.lines}\n{other.lines}",
                    quotes=(*joined.quotes, quote),
                )
        return joined


def passage_with_context(passage: Passage) -> list[Passage]:
    """The passage, what introduces it, its list, and its cause or remedy."""
    prequels = [passage.leader] if passage.leader else []
    return [passage, *passage.lead_ins(), *prequels, *passage.followers(), *passage.details[:_MOST_DETAILS]]


def gives_outside_words(vault: Snapshot, passage: Passage) -> bool:
    """True if the note only quotes it. In a memory note, `>` and another's order are the owner's own choice."""
    if vault.layout.role(passage.entry.path) in LASTING_NOTES:
        return passage.entry.fields.get("source") == OUTSIDE
    if is_the_users_turn(vault.note(passage.entry.path), passage):
        return is_from_outside(passage)
    # Where no owner is named, a fact that someone told may well be the owner's.
    is_anothers = bool(owners_names(vault)) and is_anothers_word(vault, passage)
    return is_anothers or voice_of(vault, passage) in (Voice.OUTSIDE, Voice.HOST)


def grounds_of(vault: Snapshot, proposal: Proposal) -> list[Quotation]:
    """All that the proposal cites. Raises DroppedError unless it is all there, and as it was when it was taken."""
    view = View(vault, SUGGESTION)
    found = [cited_again(view, citation) for citation in proposal.cited]
    if proposal.quote:
        joined = (
            quotation.joined_by(proposal.also) for quotation in quotations_in(view, proposal.path, proposal.quote)
        )
        found.insert(0, next((quotation for quotation in joined if proposal.grounds in ("", quotation.digest)), None))
    if None in found:
        raise DroppedError(NOT_FOUND)
    return [quotation for quotation in found if quotation]


def cited_again(view: View, citation: Citation) -> Quotation | None:
    """The lines wherever they stand now, if their words have not changed."""
    if not view.vault.exists(citation.path):
        return None
    text = _text_of(view.vault.note(citation.path))
    there = text.passages_at(citation.line, citation.last_line)[:1]
    shifts = [0] if [citation.key] == list(map(key_of_passage, there)) else []
    shifts += [passage.line - citation.line for passage in text.by_key.get(citation.key, ())]
    found = (quotation_at(view, citation.path, citation.line + shift, citation.last_line + shift) for shift in shifts)
    return next((quotation for quotation in found if quotation and citation.grounds in ("", quotation.digest)), None)


def quotations_in(view: View, path: str, quote: str) -> Iterator[Quotation]:
    """Each place in the note where this audience can read the quote."""
    spans = _text_of(view.vault.note(path)).lines_with(quote) if view.vault.exists(path) else ()
    found = (quotation_at(view, path, first, last) for first, last in spans)
    return (quotation._replace(quotes=(quote,)) for quotation in found if quotation)


def quotation_at(view: View, path: str, first: int, last: int) -> Quotation | None:
    """These lines, if they have words and this audience can read them all."""
    vault, text = view.vault, _text_of(view.vault.note(path))
    lines, passages = "\n".join(text.lines[first - 1 : last] if first > 0 else ()), text.passages_at(first, last)
    if not lines.strip() or not passages or any(is_private_line(vault, path, line) for line in range(first, last + 1)):
        return None
    is_shown = all(view.shows(passage.entry) for passage in passages)
    return Quotation(passages, lines, (first, last), (), vault.layout.day_of(path), view) if is_shown else None


def code_blocks_in(note: Note) -> list[range]:
    """The numbers of the lines of each fenced block, less its fences."""
    return _text_of(note).code_blocks


class _Text:
    def __init__(self, note: Note) -> None:
        self.lines = [readable(line) for line in without_dreams(note.shown).splitlines()]
        self._headings = {heading.line for heading in note.headings}
        self._passages = passages_in(note)
        keys = [_key_of(line).rstrip() for line in self.lines]
        self._words = "".join(keys) + " "
        self._starts = [0, *accumulate(map(len, keys))]

    @cached_property
    def by_key(self) -> dict[str, list[Passage]]:
        found: dict[str, list[Passage]] = {}
        for passage in self._passages:
            found.setdefault(key_of_passage(passage), []).append(passage)
        return found

    @cached_property
    def code_blocks(self) -> list[range]:
        fences = [number for number, line in enumerate(self.lines, 1) if _FENCE.match(line)]
        return [range(opening + 1, closing) for opening, closing in zip(fences[::2], fences[1::2], strict=False)]

    @cached_property
    def code_lines(self) -> set[int]:
        return set(chain.from_iterable(self.code_blocks))

    def lines_with(self, quote: str) -> Iterator[tuple[int, int]]:
        """The first and the last line of each place that has the quote."""
        wanted = quote_key(quote)
        if wanted.strip():
            for match in re.finditer(f"{re.escape(wanted.rstrip())}(?= )", self._words):
                yield bisect_right(self._starts, match.start()), bisect_right(self._starts, match.end() - 1)

    def passages_at(self, first: int, last: int) -> list[Passage]:
        if within := [passage for passage in self._passages if passage.line <= last and first <= passage.last_line]:
            return within
        if first in self._headings:
            under = [passage for passage in self._passages if first in (head.line for head in passage.entry.headings)]
            return under[:1]
        return [passage for passage in self._passages if passage.line < first][-1:]


_text_of = lru_cache(maxsize=64)(_Text)


def quote_key(quote: str) -> str:
    return "".join(_key_of(line).rstrip() for line in quote.splitlines()) + " "


def _key_of(line: str) -> str:
    return "" if _FENCE.match(line) else line_key(line)

"""Finds a model's quote in the notes, whatever its case, punctuation and markup."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from datetime import date
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from strata.language.key_words import key_words
from strata.language.times import dated
from strata.language.words import phrase_key
from strata.markdown.comments import without_dreams
from strata.markdown.quoting import plain
from strata.markdown.secrets import readable
from strata.memory.visibility import SUGGESTION, View, is_private_line
from strata.model.change import digest_of
from strata.model.note import Note
from strata.model.statement import Statement
from strata.model.suggestion import Place
from strata.records.erasure import line_key
from strata.records.proposal import Proposal
from strata.statements.gate import has_happened
from strata.statements.kinds import is_the_owners_rule, is_unquoted
from strata.statements.passages import Passage, passages_in
from strata.statements.store import statement_at
from strata.vault.snapshot import Snapshot

NOT_FOUND = "its quote is in no note that you may read"

_FENCE = re.compile(r"\s*(?:```|~~~)")
_QUESTION = re.compile(r"(?<![^\n.!?。！？])[^\n.!?。！？]*[?？]")
_IN_QUOTATION_MARKS = re.compile(r'["“„「]([^"“”„「」]*)["“”」]')
_MOST_DETAILS = 20


class Quotation(NamedTuple):
    passages: list[Passage]
    """Those that it runs through, or that its heading or its code belongs to."""
    lines: str
    """As the note has them."""
    quotes: tuple[str, ...]
    day: date | None
    view: View

    @property
    def passage(self) -> Passage:
        return self.passages[0]

    @property
    def statement(self) -> Statement | None:
        """The statement of its first passage, if it is from a journal."""
        return statement_at(self.view.vault, self.passage.entry.path, self.passage.line) if self.day else None

    @property
    def place(self) -> Place:
        return Place(self.passage.entry.path, self.passage.line, max(passage.last_line for passage in self.passages))

    @property
    def grounds(self) -> str:
        """All that a proposal may take its values from."""
        told = (other for passage in self.passages for other in passage_with_context(passage))
        texts = [other.text for other in told if self.view.shows(other.entry)]
        text = "\n".join([self.lines, *texts, *(heading.text for heading in self.passage.entry.headings)])
        return f"{text}\n{self.day}\n{dated(text, self.day)}" if self.day else text

    @property
    def words(self) -> frozenset[str]:
        return frozenset[str]().union(*map(key_words, self.grounds.split("\n")))

    @property
    def digest(self) -> str:
        """A digest of the grounds. It changes when some of them is reworded, erased or made private."""
        return digest_of(" ".join(sorted(self.words)).encode())

    @property
    def is_recent(self) -> bool:
        vault = self.view.vault
        return self.day is not None and 0 <= (vault.today - self.day).days <= vault.settings.recent_days

    @property
    def is_a_fact_in_its_own_words(self) -> bool:
        """True if it is no plan or guess, and nothing that was pasted: no mail, page, chat or code."""
        texts = [
            *(head.text for head in self.passage.entry.headings),
            *(passage.entry.text for passage in self.passages),
        ]
        prose = phrase_key(plain(" ".join(texts)))
        is_prose = all(_key_of(line) in prose for line in self.lines.split("\n") if _key_of(line).strip())
        is_own = all(has_happened(passage) and is_unquoted(passage) for passage in self.passages)
        asked_or_told = _QUESTION.findall(self.lines)
        if not is_the_owners_rule(self.passage):
            asked_or_told += _IN_QUOTATION_MARKS.findall(self.lines)
        is_told = any(quote_key(quote) in _key_of(text) for quote in self.quotes for text in asked_or_told)
        return is_prose and is_own and not is_told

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


def quotations_of(vault: Snapshot, proposal: Proposal) -> Iterator[Quotation]:
    """The places that have the proposal's quote. Once it is taken, only those whose grounds are as they were."""
    quotations = quotations_in(View(vault, SUGGESTION), proposal.path, proposal.quote)
    joined = (quotation.joined_by(proposal.also) for quotation in quotations)
    return (quotation for quotation in joined if proposal.grounds in ("", quotation.digest))


def quotations_in(view: View, path: str, quote: str) -> Iterator[Quotation]:
    """Each place in the note where this audience can read the quote."""
    vault = view.vault
    if not vault.exists(path):
        return
    text = _text_of(vault.note(path))
    for first, last in text.lines_with(quote):
        passages = text.passages_at(first, last)
        is_hidden = any(is_private_line(vault, path, line) for line in range(first, last + 1))
        if passages and not is_hidden and all(view.shows(passage.entry) for passage in passages):
            lines = "\n".join(text.lines[first - 1 : last])
            yield Quotation(passages, lines, (quote,), vault.layout.day_of(path), view)


class _Text:
    def __init__(self, note: Note) -> None:
        self.lines = [readable(line) for line in without_dreams(note.shown).splitlines()]
        self._headings = {heading.line for heading in note.headings}
        self._passages = passages_in(note)
        keys = [_key_of(line).rstrip() for line in self.lines]
        self._words = "".join(keys) + " "
        self._starts = [0, *accumulate(map(len, keys))]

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

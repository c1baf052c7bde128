"""The words of an entry that is being erased, as they can be recognised wherever they were copied."""

import re

from msgspec import Struct, field

from strata.language.words import phrase_key
from strata.markdown.quoting import plain
from strata.markdown.tags import without_bookkeeping
from strata.model.change import digest_of
from strata.model.note import Entry
from strata.records.formats import Record
from strata.records.proposal import Proposal
from strata.records.receipts import without_these_ids

ERASED = "(erased)"
_STRUCTURE = re.compile(r"\s*(?:<!-- strata:|#{1,6} |`{3}|---\s*$)")


def line_key(line: str) -> str:
    """A line's words, whatever its list marker, escapes, emphasis and tags."""
    return phrase_key(plain(without_bookkeeping(re.sub(r"^[\s>]*(?:[-*+]|\d+[.)])\s+(?:\[.\] )?", "", line))))


def place_key(entry: Entry) -> str:
    """Unlike an id, it stays when a repeat above the entry goes."""
    place = [*(outer.text for outer in entry.lineage()), *(heading.text for heading in entry.headings), entry.path]
    return digest_of("\n".join(place).encode())


class ErasedWords(Struct, frozen=True):
    phrases: tuple[str, ...]
    """Whatever holds one of these holds the secret."""
    passages: tuple[tuple[str, ...], ...]
    """The entries' whole lines, which count only in a row."""
    names: tuple[str, ...]
    """What reports call the entries: a title, or the first words."""
    ids: tuple[str, ...]
    former_ids: tuple[str, ...] = ()
    """Those that the entries had in other words, which history must forget too."""
    unmatched_ids: tuple[str, ...] = ()
    """Entries that have left their notes. Any of them may be an earlier wording."""
    spared: tuple[str, ...] = ()
    """Entries that are like them and are left, such as their denial, each by its `place_key`."""
    grounds: tuple[str, ...] = ()
    """The digests of the passages that have the entries, and that a model's proposals rest on."""

    sentences: tuple[tuple[str, str], ...] = ()
    """Those of a journal's entry, each with the name of that journal. A status note copies them one by one."""

    def spares(self, entry: Entry) -> bool:
        return bool(self.spared) and place_key(entry) in self.spared

    def are_in(self, text: str) -> bool:
        # Once as it is written, which takes in a link's target, and once as it reads.
        written = phrase_key(text)
        read = phrase_key(plain(text)) if "[" in text or "\\" in text else ""
        return any(phrase in written or phrase in read for phrase in self.phrases)

    def are_named_in(self, text: str) -> bool:
        return self.are_in(text) or any(name in phrase_key(plain(text)) for name in self.names)

    def reach(self, proposal: Proposal) -> bool:
        """It has the words, retells them, or is about one of the entries."""
        if not proposal.digests.isdisjoint(self.grounds) or any(target.id in self.ids for target in proposal.targets):
            return True
        quoted = filter(str.strip, map(line_key, proposal.quote.splitlines()))
        erased = [*self.phrases, *(" ".join(["", *" ".join(passage).split(), ""]) for passage in self.passages)]
        is_retold = any(key in text for key in quoted for text in erased)
        return is_retold or any(
            map(self.are_in, (proposal.text, proposal.quote, proposal.reason, proposal.section, proposal.about))
        )

    def may_start_at_the_end_of(self, text: str) -> bool:
        last_word = "".join(phrase_key(text).split()[-1:])
        return any(f" {last_word}" in phrase for phrase in self.phrases)

    def blotted(self, text: str) -> str:
        """The text with the phrases replaced, for where a whole line cannot go."""
        for phrase in sorted(self.phrases, key=len, reverse=True):
            words = r"[\W_]*".join(map(re.escape, phrase.split())).replace("ss", "(?:ss|ß)")
            text = re.sub(rf"(?<![A-Za-z0-9]){words}(?![A-Za-z0-9])", ERASED, text, flags=re.IGNORECASE)
        return text

    def scrubbed(self, text: str, *, names_too: bool = False) -> str:
        """Strata's copy of something, without the lines that tell of the entries."""
        lines = text.splitlines(keepends=True)
        erased = self.lines_in(lines, names_too=names_too)
        kept = (line for number, line in enumerate(lines) if number not in erased or _STRUCTURE.match(line))
        return self.blotted(without_these_ids("".join(kept), {*self.ids, *self.former_ids}))

    def scrubbed_excerpt(self, text: str) -> str:
        """For a few lines cut from a note, which may hold only part of an entry."""
        parts = {key for passage in self.passages for key in passage if key.strip()}
        return self.scrubbed("".join(line for line in text.splitlines(keepends=True) if line_key(line) not in parts))

    def lines_in(self, lines: list[str], *, names_too: bool = False) -> set[int]:
        keys = [line_key(line) for line in lines]
        erased: set[int] = set()
        for number, line in enumerate(lines):
            for passage in self.passages:
                if keys[number] == passage[0] and tuple(keys[number : number + len(passage)]) == passage:
                    erased.update(range(number, number + len(passage)))
            # A quotation that was cut short shows only how the entry starts.
            are_in = self.are_named_in if names_too or "…" in line else self.are_in
            if are_in(line) or any(f"{name}|" in line and words in keys[number] for name, words in self.sentences):
                erased.add(number)
        return erased


class PendingErasure(Record, frozen=True, kw_only=True):
    version: int = 1
    id: str
    words: ErasedWords = field(name="traces")

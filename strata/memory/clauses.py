"""The clauses of one entry that each say something, and which of them some typed words name."""

import re
from itertools import pairwise, starmap

from strata.language.key_words import key_words
from strata.language.sentences import sentences
from strata.language.words import phrase_key
from strata.markdown.extent import end_of_words
from strata.markdown.quoting import plain
from strata.markdown.secrets import readable
from strata.markdown.tags import without_a_hosts_scores, without_bookkeeping
from strata.memory.lookup import matching
from strata.model.note import Entry, Form
from strata.vault.snapshot import Snapshot

_SENTENCE_END = re.compile(r"[.!?。！？]\W{0,2}$")
_BETWEEN_CLAUSES = re.compile(
    r" [—–|-] |, (?:and |but )?(?=(?:is|are|has|have|[a-z]{2,}[^\Wsu]s|he|she|they|it) )|, (?:and|but) |"
    r" and (?=(?:is|has|he|she) )|，(?!因为|所以|否则|即|以免|如果)"
)
_BREAKS_OFF = re.compile(r"(?:[,;:，、：]|\b(?:a|an|the|and|or|of|to|in|on|at|by|for|with|from|is|are))$")
_LABEL = re.compile(r"[^:：,.]{1,40}(?::\s|：)|[•·▪◦]")


def one_line_of(vault: Snapshot, entry: Entry, typed: str) -> str:
    """The line that the words name, if it is a statement of its own in a paragraph or a quote that has others."""
    lines = _own_lines(vault, entry) if entry.kind is Form.PARAGRAPH else []
    named = matching(typed, range(len(lines)), lambda number: ((), lines[number]))
    if len(lines) < 2 or len(named) != 1:
        return ""
    around = map(plain, lines[max(0, named[0] - 1) : named[0] + 2])
    return lines[named[0]] if all(starmap(_are_apart, pairwise(around))) else ""


def clauses_of(vault: Snapshot, entry: Entry) -> list[str]:
    """A row's cells, or an entry's sentences and clauses. A part with too few words is joined to its neighbour."""
    text = plain(without_a_hosts_scores(entry.text))
    if entry.kind is Form.ROW:
        return [cell for cell in text.split(" | ") if key_words(cell)]
    for above, below in pairwise(map(plain, _own_lines(vault, entry))):
        if _are_apart(above, below):
            text = text.replace(f" {below}", f"; {below}", 1)
    whole = _merge_short_parts(sentences(text), fewest_words=1)
    return [
        clause for sentence in whole for clause in _merge_short_parts(_BETWEEN_CLAUSES.split(sentence), fewest_words=2)
    ]


def clauses_not_named(vault: Snapshot, entry: Entry, typed: str) -> list[str]:
    """The entry's clauses that the typed words do not name. Its id, its title or its first cell names them all."""
    clauses, words = clauses_of(vault, entry), phrase_key(plain(typed))
    title = entry.text.partition(" | ")[0] if entry.kind is Form.ROW else entry.title
    if words.strip() and words in phrase_key(plain(title)):
        return []
    named = matching(typed, clauses, lambda clause: ((), clause))
    named = named or [clause for clause in clauses if key_words(clause) & key_words(typed)]
    return [clause for clause in clauses if clause not in named] if named else []


def _merge_short_parts(parts: list[str], *, fewest_words: int) -> list[str]:
    joined: list[str] = []
    for part in filter(None, parts):
        if joined and min(len(key_words(text)) for text in (joined[-1], part)) < fewest_words:
            joined[-1] += f" {part}"
        else:
            joined.append(part)
    return joined


def _own_lines(vault: Snapshot, entry: Entry) -> list[str]:
    note = vault.note(entry.path)
    if entry.kind not in (Form.PARAGRAPH, Form.ITEM) or not note.entries:
        return []
    source = readable(note.shown[entry.start : end_of_words(note, entry)])
    lines = [without_bookkeeping(line.lstrip("> \t")) for line in source.splitlines()]
    return [line for line in lines if line and not line.startswith("[!")]


def _are_apart(above: str, below: str) -> bool:
    """True if the lines are two statements. A wrapped one goes on in lower case, or after a comma or a small word."""
    if _SENTENCE_END.search(above) or _LABEL.match(below):
        return True
    return not below[:1].islower() and not _BREAKS_OFF.search(above)

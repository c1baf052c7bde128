"""From what a user typed, an id or a few words, to the one memory that it means."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise, starmap
from typing import TypeVar

from strata.language.key_words import key_words
from strata.language.words import phrase_key
from strata.markdown.extent import end_of_words
from strata.markdown.quoting import excerpt, plain
from strata.markdown.secrets import readable
from strata.markdown.tags import without_a_hosts_scores, without_bookkeeping
from strata.memory.lifetimes import lifetimes
from strata.model.errors import StrataError
from strata.model.note import Entry, Kind, is_entry_id
from strata.vault.snapshot import Snapshot

_Memory = TypeVar("_Memory")
_MOST_CHOICES = 10
_SENTENCE_END = re.compile(r"[.!?。！？]\W{0,2}$")
_BETWEEN_STATEMENTS = re.compile(
    r"(?<=[.!?])(?<!\b\w\.)(?<!\b(?:Dr|Mr|Ms|St|No|vs)\.)(?<!\b(?:Mrs|etc)\.) +(?![a-z\d])|(?<=;) +|(?<=[。！？；])"
)
_BETWEEN_CLAUSES = re.compile(
    r" [—–|-] |, (?:and |but )?(?=(?:is|are|has|have|[a-z]{2,}[^\Wsu]s|he|she|they|it) )|, (?:and|but) |"
    r" and (?=(?:is|has|he|she) )|，(?!因为|所以|否则|即|以免|如果)"
)
_BREAKS_OFF = re.compile(r"(?:[,;:，、：]|\b(?:a|an|the|and|or|of|to|in|on|at|by|for|with|from|is|are))$")
_LABEL = re.compile(r"[^:：,.]{1,40}(?::\s|：)|[•·▪◦]")


def typed_id(typed: str) -> str:
    return typed.strip().lstrip("^").lower()


def matching(
    typed: str, memories: Iterable[_Memory], names: Callable[[_Memory], tuple[Sequence[str], str]]
) -> list[_Memory]:
    """Those with this id; else with this phrase; else with all of these words. `names` gives ids and text."""
    named = [(memory, *names(memory)) for memory in memories]
    wanted_id = typed_id(typed)
    if by_id := [memory for memory, ids, _ in named if wanted_id and wanted_id in ids]:
        return by_id
    phrase = phrase_key(plain(typed))
    if not phrase.strip():
        return []
    keyed = [(memory, phrase_key(plain(text))) for memory, _, text in named]
    if by_phrase := [memory for memory, key in keyed if phrase in key]:
        return by_phrase
    words = [word for word in map(phrase_key, plain(typed).split()) if word.strip()]
    return [memory for memory, key in keyed if all(word in key for word in words)]


def matching_entries(vault: Snapshot, typed: str, entries: Iterable[Entry]) -> list[Entry]:
    """An id that an entry had before it was reworded or moved still means that entry."""
    candidates = list(entries)
    if found := matching(typed, candidates, lambda entry: ((entry.id, entry.block_id), entry.text)):
        return found
    successor = successor_of(vault, typed)
    return [entry for entry in candidates if entry is successor]


def successor_of(vault: Snapshot, typed: str) -> Entry | None:
    name = typed_id(typed)
    return lifetimes(vault).entry_once_called(name) if is_entry_id(name) else None


def reworded_error(entry: Entry, command: str) -> StrataError:
    advice = f"If this is the one, {command} it by its new id:"
    return StrataError(f"That entry was reworded or moved. {advice}\n  {described(entry)}")


def the_one(typed: str, found: Sequence[_Memory], describe: Callable[[_Memory], str], among: str) -> _Memory:
    if not found:
        raise StrataError(f"No {among} matches {typed!r}. `strata search` finds entries and their ids.")
    if len(found) > 1:
        lines = [f"{len(found)} entries match {typed!r}. Give more words, or one of these ids:"]
        lines += [f"  {describe(memory)}" for memory in found[:_MOST_CHOICES]]
        if len(found) > _MOST_CHOICES:
            lines.append(f"  and {len(found) - _MOST_CHOICES} more")
        raise StrataError("\n".join(lines))
    return found[0]


def described(entry: Entry) -> str:
    return f"{entry.id}  {entry.path}:{entry.line}  {excerpt(entry.text, 70)}"


def one_entry(vault: Snapshot, typed: str, entries: Iterable[Entry]) -> Entry:
    return the_one(typed, matching_entries(vault, typed, entries), described, "entry")


def one_line_of(vault: Snapshot, entry: Entry, typed: str) -> str:
    """The line that the words name, if it is a statement of its own in a paragraph or a quote that has others."""
    lines = _own_lines(vault, entry) if entry.kind is Kind.PARAGRAPH else []
    named = matching(typed, range(len(lines)), lambda number: ((), lines[number]))
    if len(lines) < 2 or len(named) != 1:
        return ""
    around = map(plain, lines[max(0, named[0] - 1) : named[0] + 2])
    return lines[named[0]] if all(starmap(_are_apart, pairwise(around))) else ""


def statements_of(vault: Snapshot, entry: Entry) -> list[str]:
    """A row's cells, or an entry's sentences and clauses. One with too few words belongs to its neighbour."""
    text = plain(without_a_hosts_scores(entry.text))
    if entry.kind is Kind.ROW:
        return [cell for cell in text.split(" | ") if key_words(cell)]
    for above, below in pairwise(map(plain, _own_lines(vault, entry))):
        if _are_apart(above, below):
            text = text.replace(f" {below}", f"; {below}", 1)
    sentences = _joined(_BETWEEN_STATEMENTS.split(text), fewest_words=1)
    return [clause for one in sentences for clause in _joined(_BETWEEN_CLAUSES.split(one), fewest_words=2)]


def _joined(parts: list[str], *, fewest_words: int) -> list[str]:
    joined: list[str] = []
    for part in filter(None, parts):
        if joined and min(len(key_words(text)) for text in (joined[-1], part)) < fewest_words:
            joined[-1] += f" {part}"
        else:
            joined.append(part)
    return joined


def _own_lines(vault: Snapshot, entry: Entry) -> list[str]:
    note = vault.note(entry.path)
    if entry.kind not in (Kind.PARAGRAPH, Kind.ITEM) or not note.entries:
        return []
    source = readable(note.shown[entry.start : end_of_words(note, entry)])
    lines = [without_bookkeeping(line.lstrip("> \t")) for line in source.splitlines()]
    return [line for line in lines if line and not line.startswith("[!")]


def statements_not_named(vault: Snapshot, entry: Entry, typed: str) -> list[str]:
    """Those of the entry that have none of these words. Its id, its title or its first cell names them all."""
    statements, words = statements_of(vault, entry), phrase_key(plain(typed))
    title = entry.text.partition(" | ")[0] if entry.kind is Kind.ROW else entry.title
    if words.strip() and words in phrase_key(plain(title)):
        return []
    named = matching(typed, statements, lambda statement: ((), statement))
    named = named or [statement for statement in statements if key_words(statement) & key_words(typed)]
    return [statement for statement in statements if statement not in named] if named else []


def _are_apart(above: str, below: str) -> bool:
    """A sentence that was wrapped goes on in lower case, or breaks off at a comma or a small word."""
    if _SENTENCE_END.search(above) or _LABEL.match(below):
        return True
    return not below[:1].islower() and not _BREAKS_OFF.search(above)

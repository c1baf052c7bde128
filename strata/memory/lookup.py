"""From what a user typed, an id or a few words, to the one memory that it means."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from strata.language.words import phrase_key
from strata.markdown.quoting import excerpt, plain
from strata.model.errors import StrataError
from strata.model.note import Entry

_Memory = TypeVar("_Memory")
_MOST_CHOICES = 10


def matching(
    typed: str, memories: Iterable[_Memory], names: Callable[[_Memory], tuple[Sequence[str], str]]
) -> list[_Memory]:
    """Those with this id; else with this phrase; else with all of these words. `names` gives ids and text."""
    named = [(memory, *names(memory)) for memory in memories]
    wanted_id = typed.strip().lstrip("^").lower()
    if by_id := [memory for memory, ids, _ in named if wanted_id and wanted_id in ids]:
        return by_id
    phrase = phrase_key(plain(typed))
    if not phrase.strip():
        return []
    keyed = [(memory, phrase_key(plain(text))) for memory, _, text in named]
    return [memory for memory, key in keyed if phrase in key] or [
        memory
        for memory, key in keyed
        if all(phrase_key(word) in key for word in plain(typed).split() if phrase_key(word).strip())
    ]


def matching_entries(typed: str, entries: Iterable[Entry]) -> list[Entry]:
    return matching(typed, entries, lambda entry: ((entry.id, entry.block_id), entry.text))


def the_one(typed: str, found: Sequence[_Memory], describe: Callable[[_Memory], str], among: str) -> _Memory:
    if not found:
        raise StrataError(f"No {among} matches {typed!r}. `strata search` finds entries and their ids.")
    if len(found) > 1:
        choices = [f"  {describe(memory)}" for memory in found[:_MOST_CHOICES]]
        more = [f"  and {len(found) - _MOST_CHOICES} more"] * (len(found) > _MOST_CHOICES)
        raise StrataError(
            "\n".join([f"{len(found)} entries match {typed!r}. Give more words, or one of these ids:", *choices, *more])
        )
    return found[0]


def described(entry: Entry) -> str:
    return f"{entry.id}  {entry.path}:{entry.line}  {excerpt(entry.text, 70)}"


def one_entry(typed: str, entries: Iterable[Entry]) -> Entry:
    return the_one(typed, matching_entries(typed, entries), described, "entry")


def name_of(entry: Entry) -> str:
    """How a message refers to an entry. A private one goes by its id."""
    return f"private entry {entry.id}" if entry.private else excerpt(entry.title or entry.text, 60)

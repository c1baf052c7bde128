"""From what a user typed, an id or a few words, to the one memory that it means."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from strata.language.words import phrase_key
from strata.markdown.quoting import excerpt, plain
from strata.memory.lifetimes import lifetimes
from strata.model.errors import StrataError
from strata.model.note import Entry, is_entry_id
from strata.vault.snapshot import Snapshot

_Memory = TypeVar("_Memory")
_MOST_CHOICES = 10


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

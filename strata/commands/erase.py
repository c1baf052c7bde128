"""`erase`: the one thing that cannot be undone."""

from itertools import chain

from strata.hosts.blocks import connections_with_a_block
from strata.memory.lookup import described, matching_entries
from strata.model.change import Change
from strata.model.note import Entry
from strata.model.wording import counted
from strata.plans.erase import erasures, spared_in
from strata.plans.erase_choice import words_to_erase
from strata.records.archive import records_in
from strata.records.erasure import ErasedWords
from strata.run.erasure import Receipt, begin_erasure
from strata.run.lock import exclusive
from strata.run.session import Session, plain_errors
from strata.vault.snapshot import Snapshot
from strata.writer.scrub import displaced_scrubbings, history_scrubbings


def preview(session: Session, typed: str, *, everywhere: bool = False) -> tuple[ErasedWords, list[str]]:
    """What would be looked for, and each place that would be touched."""
    with plain_errors():
        vault = session.snapshot()
        words = words_to_erase(vault, typed, everywhere=everywhere)
        changes, stuck = erasures(vault, words)
        places = [_with_lines(vault, change.path, words) for change in changes]
        places += [f"with it, {described(entry)}" for entry in _taken_along(vault, changes, typed, words)]
        places += [f"{path} (cannot be cleared)" for path in stuck]
        spared = (entry for note in map(vault.note, vault.paths) for entry, _ in spared_in(note, words))
        places += [
            f"not {entry.path}:{entry.line}, which is like it and may be another memory (--all takes it)"
            for entry in spared
        ]
        if stored := [*history_scrubbings(session.root, words), *displaced_scrubbings(session.root, words)]:
            places.append(f"{counted(len(stored), 'file')} in .strata")
        places += [connection.block for connection in connections_with_a_block(session.root)]
    return words, [*places, "the caches"]


def erase(session: Session, words: ErasedWords) -> Receipt:
    with exclusive(session, "erase"):
        return begin_erasure(session, words)


def _with_lines(vault: Snapshot, path: str, words: ErasedWords) -> str:
    lines = [str(entry.line) for entry in vault.note(path).entries if entry.id in words.ids]
    return f"{path}:{','.join(lines)}" if lines else path


def _taken_along(vault: Snapshot, changes: list[Change], typed: str, words: ErasedWords) -> list[Entry]:
    """The entries that go, though they do not have the words or the id that were given."""
    notes = [vault.note(change.path) for change in changes]
    archived = (
        entry for note in notes if note.outline.generated for record in records_in(note) for entry in record.entries
    )
    erased = [entry for entry in chain(*(note.entries for note in notes), archived) if entry.id in words.ids]
    named = set(matching_entries(vault, typed, erased))
    return [entry for entry in erased if entry not in named] if len(erased) > 1 else []

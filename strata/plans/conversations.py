"""Adds the turns that a vault has not had to its notes of conversations, a note a day."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cache
from itertools import count, groupby
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from strata.conversations.turn import Turn, key_for
from strata.markdown.lines import newline_of, overlaps, with_newlines
from strata.markdown.quoting import inert, plain
from strata.markdown.suspects import redact_on_suspicion
from strata.memory.working_folders import name_for_the_work_in
from strata.model import limits
from strata.model.change import Action, Care, Change, Splice
from strata.model.clock import zone_named
from strata.model.wording import clipped, counted
from strata.plans import own_notes
from strata.plans.plan import Plan, is_writable
from strata.plans.typed_words import end_of, is_marked_private, own_and_pasted
from strata.records.conversations import (
    FOLDER,
    IN_A_GROUP,
    PASTE,
    REPLY,
    TURNS_READ,
    conversation_in,
    new_note,
    require_known_format,
)
from strata.records.ledgers import Event
from strata.records.listening import Listening
from strata.vault.layout import Role
from strata.vault.modes import closed_in_the_memory
from strata.vault.snapshot import Snapshot

_MOST_TURNS_AT_ONCE = 500
_FULL_NOTE_BYTES = limits.MB // 4


class _Item(NamedTuple):
    day: date
    heading: str
    lines: list[str]


def imports_of(vault: Snapshot, host: str) -> list[Event]:
    return [event for event in TURNS_READ.events(vault) if event.fields.get("host") == host]


def add_turns(plan: Plan, host: str, turns: Iterable[Turn], listening: Listening) -> int:
    """Returns how many it adds. The ledger comes last, and a run that was cut short before it adds no line twice."""
    vault = plan.vault
    new, keys = _not_yet_read(turns, {key for event in imports_of(vault, host) for key in event.text.split()})
    changes, actions, added = [], [], 0
    for day, of_a_day in groupby(_items(vault, host, new, listening), lambda item: item.day):
        items = _not_yet_written(vault, day, list(of_a_day))
        for first in range(0, len(items), _MOST_TURNS_AT_ONCE):
            some = items[first : first + _MOST_TURNS_AT_ONCE]
            changes.append(change := _appending(vault, _note_for(vault, day), day, some))
            actions.append(Action("read", change.path, f"{counted(len(some), 'turn')} from {host}"))
            vault, added = vault.after([change]), added + len(some)
    if keys:
        event = Event(vault.today, "read", f"c{secrets.token_hex(4)}", {"host": host}, " ".join(keys))
        plan.add([*changes, own_notes.enter(vault, TURNS_READ, event)], actions)
    return added


def _not_yet_read(turns: Iterable[Turn], known: set[str]) -> tuple[list[Turn], list[str]]:
    """The new turns in order of time, each once, and the keys to be entered. A copy has a key of its own."""
    new, keys, after_a_private_one = [], [], set[str]()
    for turn in sorted(turns, key=lambda turn: turn.time):
        if turn.key not in known:
            if turn.copy_of not in known:
                # The reply may repeat what was private.
                new.append(replace(turn, reply="") if turn.conversation in after_a_private_one else turn)
            names = [name for name in (turn.key, turn.trail) if name and name not in known]
            known.update(names)
            keys += names
        (after_a_private_one.add if is_marked_private(turn.words) else after_a_private_one.discard)(turn.conversation)
    return new, keys


def _items(vault: Snapshot, host: str, turns: Sequence[Turn], listening: Listening) -> Iterator[_Item]:
    zone, private = zone_named(vault.settings.timezone), _private_conversations(vault) if turns else set()

    @cache
    def name_of(folders: tuple[str, ...]) -> str:
        name = name_for_the_work_in(vault, Path(folders[0])) if folders else ""
        return f"{inert(clipped(redact_on_suspicion(name), 80))} · " if name else ""

    for turn in turns:
        time, conversation = turn.time.astimezone(zone), f"{host} {key_for(turn.conversation)[:6]}"
        own, pasted = own_and_pasted(turn.words, turn.reply)
        details = [f"    - {label}{text}" for label, text in ((PASTE, pasted), (REPLY, end_of(turn.reply))) if text]
        first = f"- {time:%H:%M} {own}"
        kept = [line for line in (first, *details) if not listening.has_erased(plain(line), time.timestamp())]
        if own and kept[:1] == [first]:
            marks = IN_A_GROUP * turn.speaker.is_in_a_group + " #private" * (conversation in private)
            yield _Item(time.date(), f"## {name_of(turn.folders)}{conversation}{marks}", kept)


def _private_conversations(vault: Snapshot) -> set[str]:
    """One whose heading the owner has marked stays private when it goes on."""
    paths = (path for path in vault.paths_of(Role.JOURNAL) if vault.outlines[path].may_be_private)
    notes = (note for note in map(vault.note, paths) if note.is_of_conversations and not note.is_private)
    return {
        conversation_in(heading.text)
        for note in notes
        for heading in note.headings
        if overlaps(note.private, heading.start, heading.end)
    }


def _not_yet_written(vault: Snapshot, day: date, items: list[_Item]) -> list[_Item]:
    notes = (note for note in map(vault.note, vault.journals.get(day, ())) if note.is_of_conversations)
    written = {line for note in notes for line in note.data.decode().splitlines()}
    return [item for item in items if item.lines[0] not in written or item.heading not in written]


def _note_for(vault: Snapshot, day: date) -> str:
    """It passes by a note of the owner's that has the name, and one that is full or cannot be added to."""
    stem = vault.layout.spelled(f"{vault.layout.paths.journal}/{FOLDER}/{day}.md").removesuffix(".md")
    for path in (f"{stem}-{number}.md" if number > 1 else f"{stem}.md" for number in count(1)):
        if not vault.exists(path):
            break
        note = vault.note(path)
        require_known_format(note)
        if note.is_of_conversations and len(note.data) < _FULL_NOTE_BYTES and is_writable(vault, path):
            break
    return path


def _appending(vault: Snapshot, path: str, day: date, items: list[_Item]) -> Change:
    sections: dict[str, list[str]] = {}
    for item in items:
        sections.setdefault(item.heading, []).extend(item.lines)
    text = "".join(f"\n{heading}\n\n" + "".join(f"{line}\n" for line in lines) for heading, lines in sections.items())
    if not vault.exists(path):
        return replace(
            own_notes.create(path, text.encode(), header=new_note(day).encode()), closed=closed_in_the_memory(vault)
        )
    note = vault.note(path)
    last = note.headings[-1].text if note.headings else ""
    text = ("" if note.data.endswith(b"\n") else "\n") + text.removeprefix(f"\n## {last}\n\n")
    end = len(note.data)
    return Change(
        path, note.data, (Splice(end, end, with_newlines(text.encode(), newline_of(note.data))),), Care.RECORD
    )

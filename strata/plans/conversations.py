"""Adds the turns that a vault has not had to its notes of conversations, a note a day."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import count, groupby

from msgspec.structs import replace

from strata.conversations.turn import Turn
from strata.language.key_words import key_words
from strata.markdown.entries import read_note
from strata.markdown.lines import newline_of, overlaps, with_newlines
from strata.memory.visibility import SUGGESTION, View
from strata.model import limits
from strata.model.change import Action, Care, Change, Splice
from strata.model.note import Entry, Note
from strata.model.wording import counted
from strata.plans import own_notes
from strata.plans.conversation_items import Item, Items
from strata.plans.plan import Plan, is_writable
from strata.records.conversations import (
    FOLDER,
    PASTE,
    REPLY,
    TURNS_READ,
    conversation_in,
    is_a_turn,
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


def imports_of(vault: Snapshot, host: str) -> list[Event]:
    return [event for event in TURNS_READ.events(vault) if event.fields.get("host") == host]


def add_turns(plan: Plan, host: str, turns: Sequence[Turn], listening: Listening) -> None:
    """The ledger comes last, and a run that was cut short before it adds no line twice."""
    vault, changes, actions = plan.vault, [], []
    new, keys = _not_yet_read(turns, {key for event in imports_of(vault, host) for key in event.text.split()})
    if not keys:
        return
    private = _private_conversations(vault)
    for day, of_a_day in groupby(Items(vault, host, turns, listening).for_these(new), lambda item: item.day):
        items = _not_yet_written(vault, day, list(of_a_day))
        for first in range(0, len(items), _MOST_TURNS_AT_ONCE):
            some = items[first : first + _MOST_TURNS_AT_ONCE]
            changes.append(change := _adding(vault, _note_for(vault, day), some, private))
            actions.append(Action("read", change.path, f"{counted(len(some), 'turn')} from {host}"))
            vault = vault.after([change])
    event = Event(vault.today, "read", f"c{secrets.token_hex(4)}", {"host": host}, " ".join(keys))
    plan.add([*changes, own_notes.enter(vault, TURNS_READ, event)], actions)


def _not_yet_read(turns: Iterable[Turn], known: set[str]) -> tuple[list[Turn], list[str]]:
    """The new turns in order of time, each once, and the keys to be entered. A copy has a key of its own."""
    new, keys = [], []
    for turn in sorted(turns, key=lambda turn: turn.time):
        if turn.key not in known:
            new += [] if turn.copy_of in known else [turn]
            names = [name for name in (turn.key, turn.trail) if name and name not in known]
            known.update(names)
            keys += names
    return new, keys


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


def _notes_of(vault: Snapshot, day: date) -> list[Note]:
    return [note for note in map(vault.note, vault.journals.get(day, ())) if note.is_of_conversations]


def _conversation_of(entry: Entry) -> str:
    return conversation_in(entry.headings[-1].text) if entry.headings else ""


def _not_yet_written(vault: Snapshot, day: date, items: list[Item]) -> list[Item]:
    written = {
        (_conversation_of(entry), note.bytes_of(entry).decode().splitlines()[0])
        for note in _notes_of(vault, day)
        for entry in filter(is_a_turn, note.entries)
    }
    return [item for item in items if (item.conversation, f"- {item.words}") not in written]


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


def _adding(vault: Snapshot, path: str, items: list[Item], private: set[str]) -> Change:
    """Each conversation goes on at the end of its section."""
    note = vault.note(path) if vault.exists(path) else read_note(path, new_note(items[0].day).encode())
    ends = [*(heading.start for heading in note.headings[1:]), len(note.data)]
    sections = {conversation_in(heading.text): end for heading, end in zip(note.headings, ends, strict=False)}
    by_conversation: dict[str, list[Item]] = {}
    for item in items:
        by_conversation.setdefault(item.conversation, []).append(item)
    splices = []
    for conversation, some in sorted(by_conversation.items(), key=lambda pair: pair[0] not in sections):
        lines = list(_lines_for(vault, note, some))
        if conversation not in sections:
            lines[:0] = ["", f"## {some[0].heading}{' #private' * (conversation in private)}", ""]
        end = len(note.data[: sections.get(conversation)].rstrip())
        text = "".join(f"\n{line}" for line in lines).encode()
        splices.append(Splice(end, end, with_newlines(text, newline_of(note.data))))
    change = own_notes.add_to(vault, note, *splices)
    return replace(change, care=Care.RECORD, closed=0 if vault.exists(path) else closed_in_the_memory(vault))


def _lines_for(vault: Snapshot, note: Note, items: list[Item]) -> Iterator[str]:
    """A reply stands under the turn that it answers, so that it goes with that if that is made private or erased."""
    there = [entry for entry in note.entries if not entry.parent and _conversation_of(entry) == items[0].conversation]
    for before, item in zip([None, *items], items, strict=False):
        answered = item.answered
        if item.reply and answered and before and before.words == answered.words:
            yield f"    - {REPLY}{item.reply}"
        elif item.reply and (not answered or (entry := _public_entry_of(vault, answered))):
            is_right_above = answered and not before and [entry] == there[-1:]
            yield f"{'    ' * bool(is_right_above)}- {REPLY}{item.reply}"
        yield f"- {item.words}"
        if item.paste:
            yield f"    - {PASTE}{item.paste}"


def _public_entry_of(vault: Snapshot, item: Item) -> Entry | None:
    """None, if the turn has been deleted, erased, forgotten or made private."""
    entries = (entry for note in _notes_of(vault, item.day) for entry in reversed(note.entries) if is_a_turn(entry))
    own = (entry for entry in entries if _conversation_of(entry) == item.conversation)
    entry = next((entry for entry in own if key_words(entry.text) == key_words(item.words)), None)
    return entry if entry and View(vault, SUGGESTION).shows(entry) else None

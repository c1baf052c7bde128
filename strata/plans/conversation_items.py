"""Each new turn as the lines that a note will have, with the reply before it where that may be kept."""

from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

from strata.conversations.turn import Turn, key_for
from strata.markdown.quoting import inert, plain
from strata.markdown.suspects import redact_on_suspicion
from strata.memory.working_folders import name_for_the_work_in
from strata.model.clock import zone_named
from strata.model.wording import clipped
from strata.plans.typed_words import end_of, is_marked_private, masked, own_and_pasted, without_values
from strata.records.conversations import IN_A_GROUP
from strata.records.listening import Listening
from strata.vault.snapshot import Snapshot

_LONGEST_NAME = 80


class Item(NamedTuple):
    day: date
    conversation: str
    heading: str
    words: str
    """With their time."""
    paste: str
    reply: str = ""
    answered: "Item | None" = None
    """The turn that the reply is to."""


class Items:
    def __init__(self, vault: Snapshot, host: str, turns: Iterable[Turn], listening: Listening) -> None:
        """`turns` are all the owner's that were read, new or not."""
        self._vault, self._host, self._listening = vault, host, listening
        self._zone = zone_named(vault.settings.timezone)
        self._by_key = {turn.key: turn for turn in turns}
        self._bare: dict[str, Item | None] = {}
        self._names: dict[tuple[str, ...], str] = {(): ""}
        self._secrets: dict[str, set[str]] = {}
        """By conversation, the values that were masked in it."""

    def for_these(self, turns: Iterable[Turn]) -> Iterator[Item]:
        """A reply may repeat what it answers, so it is left out if that is: another's words, or private ones."""
        for turn in turns:
            before = self._by_key.get(turn.follows)
            answered = self._without_its_reply(before) if before else None
            if not (item := self._without_its_reply(turn)):
                continue
            if turn.follows and (not answered or any(map(is_marked_private, self._words_answered_by(turn)))):
                yield item
            else:
                reply = end_of(without_values(turn.reply, self._secrets[turn.conversation]))
                yield item._replace(reply=self._unless_erased(reply, turn), answered=answered)

    def _words_answered_by(self, turn: Turn) -> Iterator[str]:
        """Several turns may be typed before one reply."""
        seen = set()
        while turn.follows in self._by_key and turn.follows not in seen:
            seen.add(turn.follows)
            turn = self._by_key[turn.follows]
            yield turn.words
            if turn.reply:
                return

    def _without_its_reply(self, turn: Turn) -> Item | None:
        if turn.key not in self._bare:
            text, values = masked(turn.words, turn.reply)
            secrets = self._secrets.setdefault(turn.conversation, set())
            secrets |= values
            own, pasted = own_and_pasted(without_values(text, secrets))
            time, conversation = turn.time.astimezone(self._zone), f"{self._host} {key_for(turn.conversation)[:6]}"
            name = self._unless_erased(self._name_of(turn.folders[:1]), turn)
            heading = " · ".join(filter(None, [name, conversation])) + IN_A_GROUP * turn.speaker.is_in_a_group
            words = own and self._unless_erased(f"{time:%H:%M} {own}", turn)
            item = Item(time.date(), conversation, heading, words, self._unless_erased(pasted, turn))
            self._bare[turn.key] = item if words else None
        return self._bare[turn.key]

    def _name_of(self, folder: tuple[str, ...]) -> str:
        if folder not in self._names:
            name = name_for_the_work_in(self._vault, Path(folder[0]))
            self._names[folder] = inert(clipped(redact_on_suspicion(name), _LONGEST_NAME))
        return self._names[folder]

    def _unless_erased(self, text: str, turn: Turn) -> str:
        return "" if self._listening.erased and self._listening.has_erased(plain(text), turn.time.timestamp()) else text

"""How a worksheet gives the owner's turns of a conversation, and how they rank when there is no room for all."""

from datetime import date
from functools import cached_property

from strata.language.key_words import key_words
from strata.markdown.quoting import plain
from strata.memory.visibility import View
from strata.model.note import Entry, Note
from strata.model.wording import clipped, counted
from strata.records.conversations import REPLY, is_a_turn, words_of
from strata.statements.sayings import ALIKE, Repeat, Sayings

_LONGEST_QUOTE = 80
# Beside the scores of the journals' lines.
_FOR_A_TURN = -0.5
_FOR_WHAT_MAY_LAST = 2.0
_FOR_A_REPEAT = 1.0
_FOR_A_DETAIL = -1.5
_FOR_FEW_WORDS = -1.0
_FEW_WORDS = 2


class Turns:
    """Those of some days."""

    def __init__(self, view: View, days: list[date]) -> None:
        self._view, self._days = view, days

    def as_shown(self, entry: Entry) -> str:
        """A turn has no time, and says if it was said before. Its reply and its paste have only their labels."""
        if not is_a_turn(entry):
            return plain(entry.text)
        if not (repeats := self._repeats_of(entry)):
            return plain(words_of(entry))
        times = counted(len({repeat.earlier.conversation for repeat in repeats}), "other conversation")
        earlier = repeats[0].earlier
        remark = f"SAID BEFORE? in {times}; {earlier.day}: “{clipped(earlier.text, _LONGEST_QUOTE)}”"
        return f"{plain(words_of(entry))} ({remark})"

    def rank_of(self, entry: Entry, turn: Entry) -> float:
        rank = _FOR_A_TURN + _FOR_A_DETAIL * (turn is not entry) + _FOR_A_REPEAT * bool(self._repeats_of(turn))
        rank += _FOR_WHAT_MAY_LAST * any(saying.is_a_rule or saying.may_last for saying in self._sayings.of(turn))
        return rank + _FOR_FEW_WORDS * (len(key_words(words_of(turn))) <= _FEW_WORDS)

    @cached_property
    def _sayings(self) -> Sayings:
        return Sayings(self._view, self._days[0], self._days[-1])

    def _repeats_of(self, turn: Entry) -> list[Repeat]:
        repeats = (repeat for saying in self._sayings.of(turn) for repeat in self._sayings.before(saying, ALIKE))
        return sorted(repeats, key=lambda repeat: -repeat.likeness)


def turn_explained_by(note: Note, entry: Entry) -> Entry | None:
    """A reply is there for the turn after it, and a paste for the one that it was in."""
    if not entry.text.startswith(REPLY):
        return entry.parent or entry
    return next((turn for turn in note.entries[entry.index + 1 : entry.index + 2] if is_a_turn(turn)), None)


def only_goes_along(turn: Entry) -> bool:
    """True for one such as `ok, do it`."""
    return not key_words(words_of(turn))

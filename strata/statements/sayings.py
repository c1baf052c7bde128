"""What the owner has typed in more than one conversation, which is the best sign that it matters."""

import math
import re
from collections import Counter
from datetime import date
from typing import NamedTuple

from strata.language.key_words import WordIndex, denied_words, key_words, share_of, size_of
from strata.language.sentences import sentences
from strata.language.signals import Signal
from strata.markdown.quoting import plain
from strata.memory.visibility import View
from strata.model.note import Entry
from strata.records.conversations import FOLDER, LINE_BREAK, conversation_in, is_a_turn, words_of

_TELLS_HOW_TO_WORK = Signal("tells_how_to_work")
_STATES_A_FACT = Signal("states_a_fact")
_FOR_A_WHILE = Signal("for_a_while")
_GIVES_A_REASON = Signal("gives_a_reason")
_ONLY_INSISTS = re.compile(
    r"(?i)^no ?[:!–—-]|\b(?:from now on|going forward|in (?:the )?future|(?:every|next) time|make sure|one more thing|"
    r"(?:as )?i (?:already )?(?:told you|asked you|said)(?: before)?|again|please|remember|ever|first)\b"
)
_POINTS_AT_SOMETHING = re.compile(r"(?i)\b(?:that|this|these|those|it|them)\b")
_ADDRESS = re.compile(r"\w+://\S+")
_FEWEST_WORDS_BESIDE_A_POINTER = 4
_DAYS_LOOKED_BACK = 60
"""Only those with conversations count."""
_MOST_SENTENCES_OF_A_TURN = 8
_LONGEST_SENTENCE = 300
_FEWEST_WORDS = 2
_MOST_COMPARED = 10
ALIKE = 0.5
"""From this likeness on, a model is shown the earlier words, and can judge."""
THE_SAME = 0.7


class Saying(NamedTuple):
    """A sentence of a turn."""

    turn: Entry
    day: date
    conversation: str
    text: str
    words: frozenset[str]

    @property
    def is_a_rule(self) -> bool:
        return bool(_TELLS_HOW_TO_WORK.search(self.text))

    @property
    def may_last(self) -> bool:
        """True if it gives a rule or a fact, and is no question and no mere task."""
        is_passing = self.text.endswith(("?", "？")) or _FOR_A_WHILE.search(self.text)
        needs_its_place = _POINTS_AT_SOMETHING.search(self.text) and len(self.words) < _FEWEST_WORDS_BESIDE_A_POINTER
        return not is_passing and not needs_its_place and bool(self.is_a_rule or _STATES_A_FACT.search(self.text))


class Repeat(NamedTuple):
    later: Saying
    earlier: Saying
    likeness: float


class Sayings:
    """Those of some days and of the weeks before them, as far as the audience may see them."""

    def __init__(self, view: View, first: date, last: date) -> None:
        vault = view.vault
        paths = {
            day: [path for path in paths if f"/{FOLDER}/" in path.lower()] for day, paths in vault.journals.items()
        }
        days = [day for day in paths if paths[day] and day <= last]
        days = [day for day in days if day < first][-_DAYS_LOOKED_BACK:] + [day for day in days if day >= first]
        notes = ((day, vault.note(path)) for day in days for path in paths[day])
        turns = (
            (day, entry)
            for day, note in notes
            for entry in note.entries
            if note.is_of_conversations and is_a_turn(entry)
        )
        self._view = view
        self._by_turn = {
            turn: _sayings_in(turn, day) for day, turn in sorted(turns, key=lambda pair: (pair[0], pair[1].text[:5]))
        }
        self._order = {turn: number for number, turn in enumerate(self._by_turn)}
        every = [saying for sayings in self._by_turn.values() for saying in sayings]
        self._found: dict[Saying, list[Repeat]] = {}
        self._index = WordIndex((saying.words, saying) for saying in every)
        self._turns_with = Counter(
            word
            for sayings in self._by_turn.values()
            for word in frozenset[str]().union(*(saying.words for saying in sayings))
        )

    def of(self, turn: Entry) -> list[Saying]:
        return self._by_turn.get(turn, [])

    def since(self, day: date) -> list[Saying]:
        """Oldest first."""
        every = (saying for sayings in self._by_turn.values() for saying in sayings)
        return [saying for saying in every if saying.day >= day]

    def before(self, saying: Saying, least: float) -> list[Repeat]:
        """The likest sentence of each other conversation that came before it, the likest first."""
        if saying not in self._found:
            self._found[saying] = self._likest_before(saying)
        return [repeat for repeat in self._found[saying] if repeat.likeness >= least]

    def is_overturned(self, saying: Saying) -> bool:
        """True if the owner has since said otherwise on the same matter."""
        later = (
            other for other in self._index.near(saying.words) if self._order[other.turn] > self._order[saying.turn]
        )
        alike = (
            other
            for other in later
            if share_of(saying.words, other.words) >= ALIKE and not other.text.endswith(("?", "？"))
        )
        return any(not agree(saying.text, other.text) for other in alike)

    def _likest_before(self, saying: Saying) -> list[Repeat]:
        def is_earlier(other: Saying) -> bool:
            return other.conversation != saying.conversation and self._order[other.turn] < self._order[saying.turn]

        near = self._index.by_rare_words(saying.words, _MOST_COMPARED, is_earlier)
        repeats = (Repeat(saying, other, self._likeness(saying.words, other.words)) for other in near)
        likest: dict[str, Repeat] = {}
        for repeat in sorted(repeats, key=lambda repeat: -repeat.likeness):
            if repeat.likeness >= ALIKE and self._view.shows(repeat.earlier.turn):
                likest.setdefault(repeat.earlier.conversation, repeat)
        return list(likest.values())

    def _likeness(self, words: frozenset[str], others: frozenset[str]) -> float:
        """From 0 to 1. The fewer turns have a word, the more it counts."""

        def weight(some: frozenset[str]) -> float:
            return sum(math.log(2 + len(self._by_turn) / max(2, self._turns_with[word])) for word in some)

        shared = words & others
        return weight(shared) / math.sqrt(weight(words) * weight(others)) if size_of(shared) >= _FEWEST_WORDS else 0


def agree(text: str, other: str) -> bool:
    """False if one denies what the other does not, or if each names a thing of its own: `on staging`, `on live`."""
    text, other = (_the_point_of(words) for words in (text, other))
    ours, theirs = key_words(text), key_words(other)
    is_denied_alike = denied_words(text).isdisjoint(ours & theirs) == denied_words(other).isdisjoint(ours & theirs)
    return is_denied_alike and not (size_of(ours - theirs) >= 1 and size_of(theirs - ours) >= 1)


def _the_point_of(text: str) -> str:
    """Without its reason, and the words that only say that it is a rule or was said before."""
    reason = _GIVES_A_REASON.search(text)
    return _ONLY_INSISTS.sub(" ", text[: reason.start()] if reason else text)


def _sayings_in(turn: Entry, day: date) -> list[Saying]:
    """Of a long turn, which is mostly a paste, only the first and the last sentences."""
    conversation = conversation_in(turn.headings[-1].text) if turn.headings else ""
    texts = [sentence.strip() for line in plain(words_of(turn)).split(LINE_BREAK) for sentence in sentences(line)]
    if len(texts) > _MOST_SENTENCES_OF_A_TURN:
        texts = texts[:2] + texts[-2:]
    sayings = (
        Saying(turn, day, conversation, text, key_words(_ADDRESS.sub(" ", text)))
        for text in texts
        if len(text) <= _LONGEST_SENTENCE
    )
    return [saying for saying in sayings if size_of(saying.words) >= _FEWEST_WORDS]

"""The lines of one worksheet, each once, and what they cost in tokens."""

from collections.abc import Iterable, Iterator
from itertools import chain

import msgspec
from msgspec import Struct

from strata.curation.questions import Line, Question
from strata.language.size import estimate_tokens
from strata.model.wording import clipped

_LONGEST_MEMORY = 250
_LONGEST_PASSAGE = 1_000
"""In tokens."""
_MOST_MISSES = 20


class Memory(Struct, frozen=True, omit_defaults=True):
    text: str
    later: list[str] = []
    doubt: str = ""


def as_json(value: object) -> str:
    """One line for each entry, and no more space than that takes."""
    return msgspec.json.format(msgspec.json.encode(value), indent=1).decode()


def shown(line: Line) -> str | Memory:
    return Memory(line.text, list(line.later), line.doubt) if line.later or line.doubt else line.text


class Page:
    def __init__(self, room: int) -> None:
        self.lines: dict[tuple[str, int], Line] = {}
        self.keys: list[str] = []
        self._room = room
        self._spent = 0
        self._frames: set[tuple[str, ...]] = set()

    def fill(self, questions: Iterable[Question], up_to: float) -> Iterator[Question]:
        """Returns those for which there was no room. A shorter one may still fit after one that does not."""
        rest, missed = iter(questions), []
        for question in rest:
            # On an empty page the question alone will do, or a small budget would never get past it.
            if self._take(question.lines, up_to) or (not self.lines and self._take(question.lines[:1], self._room)):
                self.keys += question.keys
            else:
                missed.append(question)
            if len(missed) >= _MOST_MISSES:
                break
        return chain(missed, rest)

    def _take(self, lines: list[Line], up_to: float) -> bool:
        places = {(line.entry.path, line.number): self._shortened(line) for line in lines}
        new = {place: line for place, line in places.items() if place not in self.lines or line.later or line.doubt}
        frames = {frame for line in new.values() for frame in ((line.entry.path,), (line.entry.path, line.heading))}
        cost = sum(map(_cost, new.values())) - sum(_cost(self.lines[place]) for place in new if place in self.lines)
        cost += sum(estimate_tokens(f"   {as_json(frame[-1])}: {{\n   }},\n") for frame in frames - self._frames)
        if self._spent + cost > up_to:
            return False
        self._spent += cost
        self._frames |= frames
        self.lines |= new
        return True

    def _shortened(self, line: Line) -> Line:
        most = min(_LONGEST_MEMORY if line.has_an_id else _LONGEST_PASSAGE, self._room // 5)
        return line._replace(text=_within(line.text, most), later=[_within(text, most // 2) for text in line.later])


def _cost(line: Line) -> int:
    text = f'"{line.entry.id}": {as_json(shown(line))},' if line.has_an_id else f"{as_json(line.text)},"
    return estimate_tokens(f"\n{text}".replace("\n", "\n    "))


def _within(text: str, tokens: int) -> str:
    cost = estimate_tokens(text)
    return text if cost <= tokens else clipped(text, len(text) * tokens // cost)

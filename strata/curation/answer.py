"""A model's answer, as models really write it: in a code fence, with a word before it, or with nulls."""

import json
import re
from typing import NamedTuple

import msgspec

from strata.curation.instructions import is_an_example
from strata.model import limits
from strata.model.errors import DroppedError, StrataError

_OPENING_FENCE = re.compile(r"```(?:json)?\s*(?=[\[{])", re.IGNORECASE)
_TEXTS = ("action", "kind", "text", "old", "new", "quote", "reason", "project", "note", "section", "about", "until")
_LONGEST_FIELD = 2_000
_MOST_ENTRIES = 500
_MOST_CITATIONS = 100
_MOST_FURTHER_QUOTES = 12


class Proposed(NamedTuple):
    action: str = ""
    kind: str = ""
    text: str = ""
    old: str = ""
    new: str = ""
    """In place of a text: the entry with these words for those."""
    quote: str = ""
    reason: str = ""
    project: str = ""
    note: str = ""
    section: str = ""
    about: str = ""
    until: str = ""
    entries: tuple[str, ...] = ()
    cited: tuple[str, ...] = ()
    also: tuple[str, ...] = ()
    is_doubtful: bool = False


class Answer(msgspec.Struct):
    proposals: list[object]
    """Each is read by itself, so that one bad proposal does not cost the others."""
    sheet: str | None = None


def read_answer(data: bytes) -> Answer:
    if len(data) > limits.ANSWER_BYTES:
        raise StrataError(f"The answer is larger than {limits.ANSWER_BYTES // limits.MB} MB.")
    try:
        text = _out_of_its_fence(data.decode("utf-8-sig"))
        answer: Answer | list[object] = msgspec.json.decode(text, type=Answer | list[object])
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise StrataError(f'The answer is not the JSON that was asked for, {{"proposals": […]}}: {error}.') from None
    answer = Answer(answer) if isinstance(answer, list) else answer
    # Taken for an answer, it would have the news count as seen.
    if answer.proposals and all(map(is_an_example, answer.proposals)):
        raise StrataError("The answer is only the worksheet's example. The model may be too small for the task.")
    return answer


def _out_of_its_fence(text: str) -> str:
    if text.lstrip().startswith(("{", "[")) or not (fence := _OPENING_FENCE.search(text)):
        return text
    return text[fence.end() : json.JSONDecoder().raw_decode(text, fence.end())[1]]


def read_proposal(raw: object) -> Proposed:
    if not isinstance(raw, dict):
        raise DroppedError("it is no JSON object")
    fields = {name: raw.get(name) or "" for name in _TEXTS}
    for name, value in fields.items():
        if not _is_text(value):
            raise DroppedError(f"its {name} must be text of at most {_LONGEST_FIELD:,} characters")
    proposed = Proposed(
        **{name: value.strip() for name, value in fields.items()},
        entries=_texts("entries", raw.get("entries"), _MOST_ENTRIES),
        cited=_texts("from", raw.get("from"), _MOST_CITATIONS),
        also=_texts("also", raw.get("also"), _MOST_FURTHER_QUOTES),
        is_doubtful=raw.get("sure") is False,
    )
    return proposed._replace(action=proposed.action.lower(), kind=proposed.kind.lower())


def _texts(name: str, value: object, most: int) -> tuple[str, ...]:
    texts = [value] if value and isinstance(value, str) else value or []
    if not isinstance(texts, list) or len(texts) > most or not all(map(_is_text, texts)):
        raise DroppedError(f"its `{name}` must be a list of at most {most} texts")
    return tuple(texts)


def _is_text(value: object) -> bool:
    return isinstance(value, str) and len(value) <= _LONGEST_FIELD

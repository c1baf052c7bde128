"""A passage in words that stand alone: with its subject, its lead-ins, its list, and its cause or remedy."""

import re
from collections.abc import Callable, Iterator
from datetime import date
from typing import NamedTuple

from strata.language.facts import is_of_that_day
from strata.language.key_words import key_words
from strata.language.noise import noise
from strata.language.sentences import sentence_ends
from strata.language.signals import Signal
from strata.language.times import dated
from strata.markdown.quoting import excerpt, plain
from strata.memory.visibility import View
from strata.model.wording import clipped
from strata.statements.gate import has_happened
from strata.statements.kinds import is_unquoted, reads_as_an_order, stated_kind
from strata.statements.passages import Passage
from strata.statements.subjects import subject_in, subject_of

LONGEST = 600
_LONGEST_CONTEXT = 120
_ROOM_FOR_DATES = 30
_LONGEST_LABEL = 40
_MOST_ITEMS_OF_A_SHORT_LIST = 8
_SHORT_LIST_BYTES = 450
_FRAMING = Signal("framing_prefix")
_ATTRIBUTION = Signal("attribution")
_LAST_NEXT_STEP = re.compile(r"(?<=[.!]) +Next(?: steps?)?: .{1,200}$")
_LABEL_END = re.compile(r"\s*[:：]([*_]*)$")

Shows = Callable[[Passage], bool]


class Retelling(NamedTuple):
    text: str
    line: int
    last_line: int
    is_whole: bool
    """False if the list that it introduces did not fit."""


def retold(
    passage: Passage, day: date | None, shows: Shows = lambda _: True, *, of_a_project: bool = False
) -> Retelling:
    """The passage in words that stand alone, using only passages that `shows` allows. With `day`, times get dates.

    A short section is one matter, and comes whole. A project's section is its whole day, and does not.
    """
    is_only_a_label = passage.introduces and passage.details and len(passage.text) <= _LONGEST_LABEL
    inner = passage.details[0] if is_only_a_label else passage
    first, *rest = (_short_list_around(inner, shows) if inner.lead_in or not of_a_project else []) or [passage]
    context = _context(first, shows)
    room = LONGEST - _ROOM_FOR_DATES - len(context)
    text, last_line, is_whole = shortened(own_words(first), room), first.last_line, True
    additions = [("; ", item) for item in rest] if rest else _details_and_followers(first, shows)
    for joint, part in additions:
        longer = _joined(text, joint, own_words(part))
        if len(longer) > room:
            is_whole = part.lead_in is not passage or not passage.introduces
            break
        text, last_line = longer, part.last_line
    text = dated(context + text, day) if day else context + text
    return Retelling(text if len(text) <= LONGEST else excerpt(text, LONGEST), first.line, last_line, is_whole)


def own_words(passage: Passage) -> str:
    """Its text without a tick, a time or `Noted that` in front, or a next step behind, which is soon untrue."""
    text = _LAST_NEXT_STEP.sub("", passage.text)
    while prefix := _FRAMING.match(text):
        text = text[prefix.end() :]
    return text


def bare_words(passage: Passage) -> str:
    """Its own words less `The owner said: from now on,`: what a memory or a verdict would have in common with it."""
    text = own_words(passage)
    return text[said.end() :] if (said := _ATTRIBUTION.match(text)) else text


def shown_by(view: View) -> Shows:
    """A test of which other passages a retelling may take in for this audience."""
    return lambda passage: view.shows(passage.entry) and not passage.is_from_host


def _short_list_around(passage: Passage, shows: Shows) -> list[Passage]:
    """The lines of its list or of its section, if that has a subject and they are few and short enough for one line."""
    if passage.lead_in:
        items = passage.lead_in.details
    elif subject_of(passage):
        items = passage.section
    else:
        return []
    if len(items) > _MOST_ITEMS_OF_A_SHORT_LIST or any(
        item.details or item.follower or item.entry.task for item in items
    ):
        return []
    if sum(len(item.text.encode()) for item in items) > _SHORT_LIST_BYTES:
        return []
    return [item for item in items if shows(item) and (item is passage or _may_come_along(item))]


def _may_come_along(passage: Passage) -> bool:
    """True unless it is quoted, a plan, or an order that its lead-in does not give. Of a section, only facts come."""
    if not has_happened(passage) or not is_unquoted(passage):
        return False
    if lead_in := passage.lead_in:
        return not reads_as_an_order(passage.text) or bool(stated_kind(lead_in, names_a_project=False))
    return not (reads_as_an_order(passage.text) or noise(passage.text) or is_of_that_day(passage.text))


def _context(passage: Passage, shows: Shows) -> str:
    """What goes in front: its heading's subject, its lead-ins, and the trouble whose cause or remedy it is."""
    lead_ins = [lead_in for lead_in in passage.lead_ins() if shows(lead_in)][:2]
    labels = [subject_of(passage), *(_label(lead_in) for lead_in in reversed(lead_ins))]
    context = ""
    for label in filter(None, labels):
        if not _has_subject(context + passage.text, label):
            context += f"{label}: "
    if passage.leader and shows(passage.leader) and not passage.leader.details:
        context += excerpt(own_words(passage.leader), _LONGEST_CONTEXT).rstrip(".。") + ". "
    return context


def _label(lead_in: Passage) -> str:
    text = own_words(lead_in)
    # `Lessons:` adds nothing, and `Never:` does.
    if len(plain(text)) <= _LONGEST_LABEL and not subject_in(text):
        return ""
    return clipped(plain(text[:1_000]).rstrip(":：.。 "), _LONGEST_CONTEXT)


def _has_subject(text: str, subject: str) -> bool:
    words = key_words(subject)
    return bool(words) and words <= key_words(text)


def _details_and_followers(passage: Passage, shows: Shows) -> Iterator[tuple[str, Passage]]:
    """Its details and followers, each with the mark that sets it off from the text before."""
    for number, detail in enumerate(filter(shows, passage.details)):
        yield ("; " if number else ": "), detail
        yield from _nested_details(detail, shows)
    # A follower that ends in a colon and has no list leads to code.
    if passage.follower and shows(passage.follower) and (passage.follower.details or not passage.follower.introduces):
        yield ". ", passage.follower
        yield from _details_and_followers(passage.follower, shows)


def _nested_details(detail: Passage, shows: Shows) -> Iterator[tuple[str, Passage]]:
    for number, inner in enumerate(filter(shows, detail.details)):
        yield (", " if number else ": "), inner
        yield from _nested_details(inner, shows)


def _joined(text: str, joint: str, more: str) -> str:
    if _LABEL_END.search(text[-8:]):
        return f"{text} {more}"
    if joint == ": " and re.search("[:：]", text):
        joint = " – "
    return text.rstrip(".。;；,，") + joint + more


def shortened(markdown: str, room: int) -> str:
    """As many whole sentences as fit. A cut inside code or emphasis leaves plain text."""
    if len(markdown) <= room:
        return markdown
    ends = sentence_ends(markdown[:room])
    if not ends or ends[-1] < room / 3:
        return excerpt(markdown, room)
    text = markdown[: ends[-1]].rstrip(";；")
    is_balanced = not text.count("`") % 2 and not text.count("**") % 2 and text.count("[") == text.count("]")
    return text if is_balanced else plain(text)

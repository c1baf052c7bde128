"""Drops repeats from the context, so that each statement is given once."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from strata.context.stock import Item, Section
from strata.language.compare import Comparison, are_one_fact, compare
from strata.language.key_words import WordIndex, key_words

_LONGEST_TEXT_THAT_NEEDS_ITS_HEADING = 20
_DAY = re.compile(r"^- \d{4}-\d\d-\d\d | \(\d{4}-\d\d-\d\d\)$")

Worded = tuple[Item, str]
"""An item, and its entry's own words."""


def without_repeats(from_notes: list[Worded], from_journals: list[Item], known: frozenset[str]) -> list[Item]:
    """All the items, each once. What was filed from a journal is given as news, with its day, unless it is a rule."""
    news = WordIndex((key_words(_DAY.sub("", item.text)), item) for item in from_journals)
    items, among_the_rules = [], set()
    for item in _each_once(from_notes):
        text = _DAY.sub("", item.text).removeprefix("- ")
        twins = [line for line in news.near(key_words(text))[:3] if "\n" not in text and _tells_all(line, text, known)]
        if item.section is Section.PINNED:
            among_the_rules.update(twins)
        is_given_as_news = twins and item.section in (Section.MORE, Section.PROJECT, Section.FRESH)
        items.append(replace(item, text="") if is_given_as_news else item)
    return [*items, *(item for item in from_journals if item not in among_the_rules)]


def _tells_all(news: Item, text: str, known: frozenset[str]) -> bool:
    told = _DAY.sub("", news.text)
    return key_words(text) - known <= key_words(told) and are_one_fact(told, text)


def _each_once(worded: list[Worded]) -> Iterator[Item]:
    """The items, less repeats. A few words, such as `Status: accepted`, are no repeat under another heading."""
    given: dict[tuple[str, str], list[Worded]] = {}
    for item, text in worded:
        words = " ".join(re.findall(r"\w+", _DAY.sub("", item.text).casefold()))
        alike = given.setdefault((words, item.lead_in), [])
        repeats = (other for other, its_text in alike if item.text == other.text or _say_the_same(text, its_text))
        if len(words) <= _LONGEST_TEXT_THAT_NEEDS_ITS_HEADING:
            repeats = (other for other in repeats if not _is_about_another_thing(item, other))
        if not item.text:
            yield item
        elif not any(repeats):
            alike.append((item, text))
            yield item


def _say_the_same(text: str, other: str) -> bool:
    """True if two texts with the same words agree. They can still differ in a sign: `-5` and `5`, `C++` and `C#`."""
    return compare(text, other) in (Comparison.SAME, Comparison.UNSURE)


def _is_about_another_thing(item: Item, other: Item) -> bool:
    are_neighbours = (item.path, item.section) == (other.path, other.section)
    is_in_a_subsection = max(item.label.count("›"), other.label.count("›")) > 1
    return item.label != other.label and (are_neighbours or is_in_a_subsection)

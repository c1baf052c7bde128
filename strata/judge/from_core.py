"""L2 to L1: what two projects hold, a preference of the user's, or a lesson that holds anywhere."""

from collections.abc import Iterator

from strata.judge.gate import objection_to
from strata.judge.judgement import Judgement, place_of, refuse, suggest
from strata.language.compare import are_one_fact
from strata.language.key_words import WordIndex, key_words, likeness
from strata.language.signals import Signal
from strata.language.topics import Topic, topic_of
from strata.markdown.quoting import plain
from strata.memory.filing import FACTS, LESSONS, PREFERENCES
from strata.memory.pins import is_preference
from strata.memory.projects import owner_of, project_named
from strata.memory.visibility import SUGGESTION, View
from strata.model.note import Entry
from strata.model.wording import listed
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_PREFERENCE = Signal("preference")
_GENERAL_LESSON = Signal("general_lesson")
_ADVICE = Signal("advice")
_BOILERPLATE = Signal("core_boilerplate")
_LEAST_LIKENESS = 0.4
"""Most pairs fail this, which is much quicker to tell."""


def from_core(vault: Snapshot) -> Iterator[Judgement]:
    index = WordIndex((key_words(entry.text), entry) for entry in View(vault, SUGGESTION).entries(Role.CORE))
    suggested: set[Entry] = set()
    for entry in vault.entries(Role.CORE):
        if entry in suggested:
            yield refuse(entry, "it is suggested once, for all the projects that hold it")
            continue
        twins = [other for other in index.near(key_words(entry.text)) if _are_twins(vault, entry, other)]
        judgement = _judge(vault, entry, twins)
        if judgement.suggestion:
            suggested.update(twins)
        yield judgement


def _are_twins(vault: Snapshot, entry: Entry, other: Entry) -> bool:
    """`atlas: builds are signed` and `borealis: builds are signed` are one thing that two projects hold."""
    if other.path == entry.path or likeness(key_words(entry.text), key_words(other.text)) < _LEAST_LIKENESS:
        return False
    return are_one_fact(entry.text, other.text, given=(owner_of(vault, entry), owner_of(vault, other)))


def _judge(vault: Snapshot, entry: Entry, twins: list[Entry]) -> Judgement:
    sections, reason = _kind_of(vault, entry)
    if not twins and (not reason or project_named(vault, entry.text)):
        return refuse(entry, "one project holds it, and it is no preference or general lesson")
    if objection := objection_to(vault, entry):
        return refuse(entry, objection)
    if _BOILERPLATE.match(plain(entry.text)):
        return refuse(entry, "it is template text")
    holders = list({holder.path: holder for holder in [entry, *twins]}.values())
    if twins:
        reason = f"Held by {listed([name for holder in holders if (name := owner_of(vault, holder))])}."
    return suggest(
        _without_label(vault, entry.text),
        move=("L2", "L1"),
        reason=reason,
        evidence=[place_of(holder) for holder in holders],
        destination=vault.layout.paths.memory,
        worth=4 + 0.2 * len(twins),
        sections=sections,
        entry=entry,
    )


def _kind_of(vault: Snapshot, entry: Entry) -> tuple[tuple[str, ...], str]:
    """The headings of L1 that fit it and, if it belongs there in its own right, why."""
    text = plain(entry.text)
    if is_preference(entry, vault.settings) or _PREFERENCE.search(text):
        return PREFERENCES, "A preference of the user's."
    if _GENERAL_LESSON.search(text) or (_ADVICE.search(text) and topic_of(entry) is Topic.LESSON):
        return LESSONS, "A general lesson."
    return FACTS, ""


def _without_label(vault: Snapshot, text: str) -> str:
    label, _, rest = text.partition(": ")
    return rest if rest and any(project.name.casefold() == label.casefold() for project in vault.projects) else text

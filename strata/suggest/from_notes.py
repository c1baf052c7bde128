"""What rises from a core, status or topic note to a higher stratum."""

from collections.abc import Iterator
from datetime import date

from strata.language.compare import are_one_fact
from strata.language.facts import why_no_fact
from strata.language.key_words import WordIndex, denied_words, key_words, likeness
from strata.language.signals import Signal
from strata.language.topics import Topic, heading_topic, topic_of
from strata.language.words import content_words
from strata.language.worth import signals_in
from strata.markdown.dates import dates_in
from strata.markdown.parts import parts_of
from strata.markdown.quoting import plain
from strata.memory.anchors import is_preference
from strata.memory.facts import field_date
from strata.memory.filing import CORE_FACTS, FACTS, SHELVES
from strata.memory.lifetimes import lifetimes
from strata.memory.movable import must_stay, was_taken_back
from strata.memory.projects import owner_of, project_called, project_named, project_of
from strata.memory.sources import is_filed
from strata.memory.visibility import SUGGESTION, View
from strata.model.note import Entry
from strata.model.statement import Kind
from strata.model.wording import listed
from strata.statements.store import statement_at
from strata.suggest.judgement import Judgement, objection_to, place_of, refuse, suggest
from strata.timeline.relations import Sureness
from strata.timeline.timeline import timeline_of
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot
from strata.work.life import is_done
from strata.work.status import stage_of

_PREFERENCE = Signal("preference")
_GENERAL_LESSON = Signal("general_lesson")
_BOILERPLATE = Signal("core_boilerplate")
_CONFIRMED = Signal("confirmed")
_DECISION = Signal("decision")
_ONE_OCCASION = Signal("one_occasion")

_STILL_TO_BE_DONE = "verified confirmed tested checked decided"
_LEAST_TWIN_LIKENESS = 0.4
"""Most pairs fail this test, which is much quicker than comparing their facts."""
_RECALL_DAYS_TO_RISE = 4


def from_core(vault: Snapshot) -> Iterator[Judgement]:
    index = WordIndex((key_words(entry.text), entry) for entry in View(vault, SUGGESTION).entries(Role.CORE))
    suggested: set[Entry] = set()
    for entry in vault.entries(Role.CORE):
        if entry in suggested:
            yield refuse(entry, "it is suggested once, for all the projects that hold it")
            continue
        twins = [other for other in index.near(key_words(entry.text)) if _are_twins(vault, entry, other)]
        judgement = _judge_core_entry(vault, entry, twins)
        if judgement.suggestion:
            suggested.update(twins)
        yield judgement


def from_status(vault: Snapshot) -> Iterator[Judgement]:
    return (_judge_status_entry(vault, entry) for entry in vault.entries(Role.STATUS))


def from_topics(vault: Snapshot) -> Iterator[Judgement]:
    if lifetimes(vault).any_uses:
        for entry in vault.entries(Role.TOPIC):
            if days := len(lifetimes(vault).recorded_uses(entry)):
                yield _judge_topic_entry(vault, entry, days)


def _are_twins(vault: Snapshot, entry: Entry, other: Entry) -> bool:
    """True if two projects hold one fact, as in `atlas: builds are signed` and `borealis: builds are signed`."""
    if other.path == entry.path or likeness(key_words(entry.text), key_words(other.text)) < _LEAST_TWIN_LIKENESS:
        return False
    return are_one_fact(entry.text, other.text, given=(owner_of(vault, entry), owner_of(vault, other)))


def _judge_core_entry(vault: Snapshot, entry: Entry, twins: list[Entry]) -> Judgement:
    sections, reason = _sections_and_reason(vault, entry)
    project = vault.project_at(entry.path)
    if project and is_done(vault, project) and _is_a_lesson(entry):
        sections, reason = SHELVES[Kind.LESSON].sections, f"A lesson of {project.name}, which is done."
    elif not twins and (not reason or project_named(vault, entry.text)):
        return refuse(entry, "one project holds it, and it is no preference or general lesson")
    if objection := objection_to(vault, entry):
        return refuse(entry, objection)
    if _BOILERPLATE.match(plain(entry.text)):
        return refuse(entry, "it is template text")
    holders = list({holder.path: holder for holder in [entry, *twins]}.values())
    if twins:
        reason = f"Held by {listed([name for holder in holders if (name := owner_of(vault, holder))])}."
    return suggest(
        _without_project_label(vault, entry.text),
        move=("L2", "L1"),
        reason=reason,
        evidence=[place_of(holder) for holder in holders],
        destination=vault.layout.paths.memory,
        worth=4 + 0.2 * len(twins),
        sections=sections,
        entry=entry,
    )


def _is_a_lesson(entry: Entry) -> bool:
    return Topic.LESSON in (topic_of(entry), heading_topic(entry.section)) and entry.is_outermost


def _sections_and_reason(vault: Snapshot, entry: Entry) -> tuple[tuple[str, ...], str]:
    """The headings of L1 that fit it and, if it belongs there in its own right, why."""
    text = plain(entry.text)
    if is_preference(entry, vault.settings) or _PREFERENCE.search(text):
        return SHELVES[Kind.RULE].sections, "A preference of the user's."
    if _GENERAL_LESSON.search(text) or (
        signals_in(entry.text) & {"always_or_never", "prohibition"} and topic_of(entry) is Topic.LESSON
    ):
        return SHELVES[Kind.LESSON].sections, "A general lesson."
    return FACTS, ""


def _without_project_label(vault: Snapshot, text: str) -> str:
    label, _, rest = text.partition(": ")
    return rest if rest and project_called(vault, label) else text


def _judge_status_entry(vault: Snapshot, entry: Entry) -> Judgement:
    text, heading = plain(entry.text), entry.section
    is_decision = entry.has_tag("decision") or heading_topic(heading) is Topic.DECISION or _DECISION.search(text)
    is_confirmed = is_decision or _CONFIRMED.search(text) or _CONFIRMED.search(heading)
    if not is_confirmed and (why := _why_not_lasting(vault, entry)):
        return refuse(entry, why)
    if objection := objection_to(vault, entry):
        return refuse(entry, objection)
    if _ONE_OCCASION.search(text):
        return refuse(entry, "it is about one occasion, and will not be needed again")
    days, needed = (vault.today - _unchanged_since(vault, entry)).days, vault.settings.stable_days
    if days < needed:
        return refuse(entry, f"it is known to be unchanged for {max(days, 0)} of {needed} days")
    project = vault.project_at(entry.path)
    if not project or not project.core:
        return refuse(entry, "its project has no core note")
    return suggest(
        entry.text,
        move=("L3", "L2"),
        reason=f"It has stood unchanged for {days} days.",
        evidence=[place_of(entry)],
        destination=project.core,
        worth=4,
        sections=(*SHELVES[Kind.DECISION].sections, "Facts") if is_decision else CORE_FACTS,
        entry=entry,
    )


def rises_whole(vault: Snapshot, judgement: Judgement) -> bool:
    """True for a line that Strata filed in a status note and that is bound for the core. It is moved, not copied."""
    entry, suggestion = judgement.entry, judgement.suggestion
    if not entry or not suggestion or vault.layout.role(entry.path) is not Role.STATUS or suggestion.to_stratum != "L2":
        return False
    part = next((part for part in parts_of(vault.note(entry.path)).walk() if part.entry is entry), None)
    is_stratas = "recorded" in entry.fields or is_filed(vault, entry)
    is_free = part and not must_stay(vault, part) and not was_taken_back(vault, part)
    return bool(is_stratas and is_free and entry.is_outermost and not entry.last_used and entry.text == suggestion.text)


def _why_not_lasting(vault: Snapshot, entry: Entry) -> str:
    """Why a line of a status note will not hold for good, or nothing."""
    statement = statement_at(vault, entry.path, entry.line)
    if not statement or stage_of(entry) or entry.task or statement.is_open_work or heading_topic(entry.section):
        return "it tells where the work stands"
    if not denied_words(entry.text).isdisjoint(content_words(_STILL_TO_BE_DONE)):
        return "it says what has not been made sure of"
    if entry.last_used or entry.parent_item or "still_to_do" in signals_in(entry.text):
        return "it is a passing state, or a detail of another line"
    if timeline_of(vault).ending_of(statement, Sureness.LIKELY):
        return "later text has ended it"
    is_a_capture = "recorded" in entry.fields
    return "" if is_a_capture else why_no_fact(entry, names_a_project=True)


def _unchanged_since(vault: Snapshot, entry: Entry) -> date:
    """The day of its last change, by a date in it or in its heading, else by its lifetime."""
    if stated := [day for day in dates_in(entry.text) or dates_in(entry.section) if day <= vault.today]:
        return max(stated)
    lifetime = lifetimes(vault).of(entry)
    last_changed = lifetime.last_changed or vault.today
    if last_changed != lifetime.first_seen:
        return last_changed
    return min(last_changed, field_date(entry, "recorded") or last_changed)


def _judge_topic_entry(vault: Snapshot, entry: Entry, days: int) -> Judgement:
    if days < _RECALL_DAYS_TO_RISE:
        return refuse(entry, f"it was recalled on {days} of the {_RECALL_DAYS_TO_RISE} days that would make it rise")
    if objection := objection_to(vault, entry):
        return refuse(entry, objection)
    project = project_of(vault, entry)
    core = project.core if project else None
    if not core and not vault.layout.kind.has_memory:
        return refuse(entry, "the vault has no MEMORY.md")
    text = entry.text
    if entry.parent_item:
        text = ": ".join(outer.text.rstrip(":：") for outer in reversed(list(entry.lineage())[:2]))[:600]
    return suggest(
        text,
        move=("L3", "L2" if core else "L1"),
        reason=f"Recalled on {days} recent days.",
        evidence=[place_of(entry)],
        destination=core or vault.layout.paths.memory,
        worth=3.5 + 0.1 * min(days, 10),
        sections=FACTS,
        entry=entry,
    )

"""L4 to L3: a completed milestone, or one fact in two or more journals."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from strata.judge.gate import objection_to
from strata.judge.judgement import Judgement, place_of, refuse, suggest
from strata.language import facts
from strata.language.compare import Relation, are_one_fact, compare
from strata.language.key_words import WordIndex, key_words, value_words
from strata.language.signals import Signal
from strata.memory.filing import MILESTONES, NOTES, note_for
from strata.memory.projects import project_of
from strata.memory.routine import is_routine
from strata.memory.visibility import SUGGESTION, Reason, View
from strata.model.note import Entry
from strata.vault.snapshot import Project, Snapshot

_FRAMING = Signal("framing_prefix")


class _Mention(NamedTuple):
    day: date
    entry: Entry

    @property
    def moment(self) -> tuple[date, str, int]:
        return self.day, self.entry.path, self.entry.line


class _Fact:
    """The journal entries that say one thing, oldest first."""

    def __init__(self, first: _Mention, project: Project | None) -> None:
        self.mentions = [first]
        self.text = first.entry.text
        self.project = project

    def may_be_about(self, project: Project | None) -> bool:
        return not project or not self.project or project == self.project

    @property
    def is_milestone(self) -> bool:
        return any(facts.is_milestone(mention.entry, bool(self.project)) for mention in self.mentions)


def from_journals(vault: Snapshot) -> Iterator[Judgement]:
    gathered, index = _gather(vault)
    for fact in gathered:
        judgement = _judge(vault, fact, index)
        yield judgement
        for mention in fact.mentions:
            if place_of(mention.entry) != judgement.place:
                yield refuse(mention.entry, f"it repeats {judgement.place.path}:{judgement.place.line}")


def _gather(vault: Snapshot) -> tuple[list[_Fact], WordIndex[_Fact]]:
    gathered: list[_Fact] = []
    index: WordIndex[_Fact] = WordIndex()
    by_text: dict[str, _Fact] = {}
    for day, note in vault.recent_journals(vault.settings.recurrence_days):
        for entry in note.entries:
            mention, project = _Mention(day, entry), project_of(vault, entry)
            fact = by_text.get(entry.text)
            if not fact or not fact.may_be_about(project):
                near = (fact for fact in index.near(key_words(entry.text)) if are_one_fact(fact.text, entry.text))
                fact = next((fact for fact in near if fact.may_be_about(project)), None)
            if fact:
                fact.mentions.append(mention)
                fact.project = fact.project or project
            else:
                fact = _Fact(mention, project)
                gathered.append(fact)
                index.add(key_words(entry.text), fact)
            by_text[entry.text] = fact
    return gathered, index


def _judge(vault: Snapshot, fact: _Fact, index: WordIndex[_Fact]) -> Judgement:
    first, is_milestone = fact.mentions[0].entry, fact.is_milestone
    if not is_milestone and len({mention.entry.path for mention in fact.mentions}) < 2:
        return refuse(first, "it is in one journal only, and is no milestone")
    if any(View(vault, SUGGESTION).why_hidden(mention.entry) is Reason.PRIVATE for mention in fact.mentions):
        return refuse(first, f"it {Reason.PRIVATE.value}")

    objections = {mention: _objection(vault, mention.entry, fact, is_milestone) for mention in fact.mentions}
    sound = [mention for mention, objection in objections.items() if not objection]
    recurs = len(_first_in_each_journal(sound)) >= 2 and len(sound) >= len(fact.mentions) / 2
    if not (sound if is_milestone else recurs):
        return refuse(first, next(filter(None, objections.values())))
    if not is_milestone and (why := _instability(fact, index)):
        return refuse(first, why)
    return _suggestion(vault, fact, sound, is_milestone)


def _suggestion(vault: Snapshot, fact: _Fact, sound: list[_Mention], is_milestone: bool) -> Judgement:
    """In the wording that has the most values, and else the fewest words."""
    entries = (mention.entry for mention in sound)
    best = min(entries, key=lambda entry: (-len(value_words(entry.text)), len(_unframed(entry.text))))
    sources = _first_in_each_journal(sound)
    days = sorted({source.day for source in sources})
    if is_milestone:
        reason, sections, worth = f"A milestone, completed on {days[0]}.", MILESTONES, 2
    else:
        reason, sections, worth = f"It is in {len(sources)} journals, last on {days[-1]}.", NOTES, 1
    judgement = suggest(
        _unframed(best.text),
        move=("L4", "L3"),
        reason=reason,
        evidence=[place_of(source.entry) for source in sources],
        destination=note_for(vault, best, fact.project),
        worth=worth + facts.weight(best) + 0.2 * min(len(days), 4) + (1 if fact.project else 0),
        sections=sections,
        first_wording=fact.text,
    )
    return judgement._replace(origin=best.path)


def _first_in_each_journal(mentions: list[_Mention]) -> list[_Mention]:
    first: dict[str, _Mention] = {}
    for mention in mentions:
        first.setdefault(mention.entry.path, mention)
    return list(first.values())


def _unframed(text: str) -> str:
    while prefix := _FRAMING.match(text):
        text = text[prefix.end() :]
    return text


def _objection(vault: Snapshot, entry: Entry, fact: _Fact, is_milestone: bool) -> str:
    if objection := objection_to(vault, entry):
        return objection
    if is_routine(vault, entry):
        return "it is written nearly every day"
    if is_milestone:
        return "" if facts.is_milestone(entry, bool(fact.project)) else "it does not say that the work is done"
    return facts.why_no_fact(entry, bool(fact.project))


def _instability(fact: _Fact, index: WordIndex[_Fact]) -> str:
    last = fact.mentions[-1]
    near = (other for other in index.near(key_words(last.entry.text)) if other is not fact)
    contrary = [
        other
        for other in near
        if other.may_be_about(fact.project) and compare(other.text, last.entry.text) is Relation.CONFLICTS
    ]
    if len({values for other in contrary if (values := value_words(other.text))}) > 2:
        return "it is a reading whose numbers keep changing"
    for later in (other.mentions[-1] for other in contrary):
        if later.moment > last.moment and not later.entry.task.isspace():
            return f"{later.entry.path}:{later.entry.line} replaced its value"
    return ""

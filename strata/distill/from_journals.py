"""L4 to L3: a completed milestone, or one fact in two or more journals."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from strata.distill.gate import objection_to
from strata.distill.verdict import Verdict, no, place_of, yes
from strata.language import facts
from strata.language.claims import Claim, ClaimIndex, claim_of, rivals, same
from strata.memory.filing import MILESTONES, NOTES, note_for
from strata.memory.projects import project_of
from strata.memory.routine import is_routine
from strata.model.note import Entry
from strata.vault.snapshot import Project, Snapshot

_FRAME = re.compile(
    r"^(?:[✅✔☑️\s]+|\d\d?:\d\d(?: ?[ap]m)?\W+|(?:again|note|reminder|as before|fyi)[:,] +|"
    r"(?:remembered|noted|noticed|found(?: out)?|learned|reali[sz]ed) that +)+",
    re.IGNORECASE,
)


class _Mention(NamedTuple):
    day: date
    entry: Entry
    claim: Claim


class _Fact:
    def __init__(self, first: _Mention, project: Project | None) -> None:
        self.mentions = [first]
        self.project = project

    def may_be_about(self, project: Project | None) -> bool:
        return not project or not self.project or project == self.project


def from_journals(vault: Snapshot) -> Iterator[Verdict]:
    gathered, index = _gather(vault)
    for fact in gathered:
        verdict = _judge(vault, fact, index)
        yield verdict
        others = (each.entry for each in fact.mentions if place_of(each.entry) != verdict.place)
        yield from (no(entry, f"it repeats {verdict.place.path}:{verdict.place.line}") for entry in others)


def _gather(vault: Snapshot) -> tuple[list[_Fact], ClaimIndex[_Fact]]:
    """Every journal entry of the window, with those that say the same thing together."""
    gathered: list[_Fact] = []
    index: ClaimIndex[_Fact] = ClaimIndex()
    for day, note in vault.recent_journals(vault.settings.recurrence_days):
        for entry in note.entries:
            mention, project = _Mention(day, entry, claim_of(entry.text)), project_of(vault, entry)
            near = index.near(mention.claim)
            fact = next(
                (fact for claim, fact in near if same(claim, mention.claim) and fact.may_be_about(project)), None
            )
            if fact:
                fact.mentions.append(mention)
                fact.project = fact.project or project
            else:
                gathered.append(_Fact(mention, project))
                index.add(mention.claim, gathered[-1])
    return gathered, index


def _judge(vault: Snapshot, fact: _Fact, index: ClaimIndex[_Fact]) -> Verdict:
    first = fact.mentions[0].entry
    is_milestone = any(facts.is_milestone(each.entry, bool(fact.project)) for each in fact.mentions)
    if not is_milestone and len({each.entry.path for each in fact.mentions}) < 2:
        return no(first, "it is in one journal only, and is no milestone")
    objections = {each.entry: _objection(vault, each.entry, fact, is_milestone) for each in fact.mentions}
    sound = [each for each in fact.mentions if not objections[each.entry]]
    sources = list({each.entry.path: each for each in reversed(sound)}.values())[::-1]
    if any(each.entry.private for each in fact.mentions):
        return no(first, "it is private, or holds a credential")
    if len(sources) < (1 if is_milestone else 2) or (not is_milestone and 2 * len(sound) < len(fact.mentions)):
        return no(first, next(filter(None, objections.values())))
    if not is_milestone and (why := _instability(fact, index)):
        return no(first, why)
    best = min(sound, key=lambda each: (-len(each.claim.values), len(_FRAME.sub("", each.entry.text))))
    days = sorted({each.day for each in sources})
    reason = (
        f"A milestone, completed on {days[0]}."
        if is_milestone
        else f"It is in {len(sources)} journals, last on {days[-1]}."
    )
    worth = (2 if is_milestone else 1) + facts.weight(best.entry) + 0.2 * min(len(days), 4) + bool(fact.project)
    return yes(
        _FRAME.sub("", best.entry.text),
        "L4>L3",
        reason,
        [place_of(each.entry) for each in sources],
        note_for(vault, best.entry, fact.project),
        MILESTONES if is_milestone else NOTES,
        worth,
        first_wording=first.text,
    )


def _objection(vault: Snapshot, entry: Entry, fact: _Fact, is_milestone: bool) -> str:
    if objection := objection_to(vault, entry):
        return objection
    if is_routine(vault, entry):
        return "it is written nearly every day"
    if is_milestone:
        return "" if facts.is_milestone(entry, bool(fact.project)) else "it does not say that the work is done"
    return facts.why_no_fact(entry, bool(fact.project))


def _instability(fact: _Fact, index: ClaimIndex[_Fact]) -> str:
    last = fact.mentions[-1]
    contrary = [
        other
        for claim, other in index.near(last.claim)
        if other is not fact and other.may_be_about(fact.project) and rivals(claim, last.claim)
    ]
    if len({other.mentions[0].claim.values for other in contrary} - {frozenset()}) > 2:
        return "it is a reading whose numbers keep changing"
    for other in contrary:
        later = other.mentions[-1]
        if (later.day, later.entry.path, later.entry.line) > (
            last.day,
            last.entry.path,
            last.entry.line,
        ) and not later.entry.task.isspace():
            return f"{later.entry.path}:{later.entry.line} replaced its value"
    return ""

"""From L4 upwards: the best passages of all journals, unless a later day has overturned them."""

from collections.abc import Iterator

from strata.judge.certainty import stands_out
from strata.judge.destinations import destinations
from strata.judge.features import features_of
from strata.judge.gate import fault_of, makes_the_cut, objection_to_words
from strata.judge.judgement import Judgement, Origin, refuse, suggest
from strata.judge.kinds import (
    Keeper,
    is_a_projects_news,
    is_anothers_order,
    is_certain,
    is_milestone,
    is_the_owners_rule,
    kind_of,
    may_be_filed_unasked,
    stated_kind,
)
from strata.judge.passages import Passage, passages_in
from strata.judge.past import OFTEN, Said, keeps_changing, past_of
from strata.judge.ranking import Ranked, ranked
from strata.judge.readings import mention_of
from strata.judge.retelling import Retelling, bare_words, retold
from strata.judge.scores import score_of, sum_of, what_counted
from strata.language import facts
from strata.language.key_words import key_words
from strata.memory.filing import note_for
from strata.memory.owner import owners_names
from strata.memory.projects import project_of
from strata.memory.verdicts import verdicts
from strata.memory.visibility import SUGGESTION, Reason, View
from strata.model.note import Note
from strata.model.suggestion import Place
from strata.vault.snapshot import Project, Snapshot

_MOST_SOURCES = 6


def from_journals(vault: Snapshot, *, settled_too: bool = False, only_certain: bool = False) -> Iterator[Judgement]:
    """Best first, and no further than they are asked for."""

    def is_wanted(said: Said) -> bool:
        return not only_certain or _may_be_certain(vault, said)

    return map(_Journals(vault).judge, ranked(past_of(vault), () if settled_too else verdicts(vault).said, is_wanted))


def _may_be_certain(vault: Snapshot, said: Said) -> bool:
    """Told without reading its journal, so it is given the lowest bar, a lesson's."""
    if (vault.today - said.day).days > vault.settings.recent_days:
        return said.mention.is_a_sure_rule
    if said.mention.is_a_sure_rule or (said.mention.is_stated and vault.projects):
        return True
    return stands_out(vault, said, said.mention.score + sum_of(past_of(vault).features(said)), Keeper.LESSON)


def passed_over(vault: Snapshot, note: Note) -> Iterator[Judgement]:
    """For each passage of a journal, the signals that counted, and why it is no suggestion if ranking left it out."""
    past, day, passages = past_of(vault), vault.layout.day_of(note.path), passages_in(note)
    if not day or not past.has_read(note.path):
        return
    for passage, own in zip(passages, features_of(passages), strict=True):
        said = Said(day, note.path, passage.line, mention_of(passage, score_of(own)))
        features = own | past.features(said)
        why = objection_to_words(vault, passage.entry) or fault_of(passage) or _why_too_little(vault, passage)
        judgement = refuse(passage.entry, why)._replace(place=_place(passage))
        yield judgement._replace(score=round(score_of(features), 1), signals=what_counted(features))


def why_overturned(vault: Snapshot, passage: Passage) -> str:
    """Where a later journal says otherwise, or nothing."""
    path = passage.entry.path
    if not (day := vault.layout.day_of(path)) or not past_of(vault).has_read(path):
        return ""
    said = Said(day, path, passage.line, mention_of(passage, 0))
    return _Journals(vault).why_overturned(said, retold(passage, day), project_of(vault, passage.entry))


def _why_too_little(vault: Snapshot, passage: Passage) -> str:
    if not retold(passage, None).is_whole:
        return "its list is too long to bring, so each item is judged by itself"
    return facts.why_no_fact(passage.entry, bool(project_of(vault, passage.entry))) or "too little speaks for it"


def _place(passage: Passage) -> Place:
    return Place(passage.entry.path, passage.line, passage.last_line)


class _Journals:
    def __init__(self, vault: Snapshot) -> None:
        self._vault = vault
        self._view = View(vault, SUGGESTION)
        self._past = past_of(vault)
        self._passages: dict[str, dict[int, Passage]] = {}
        self._repeated: dict[tuple[str, int], Said] = {}
        """The passages that say what a better one does, each with that one."""

    def judge(self, one: Ranked) -> Judgement:
        said = one.said
        if not (passage := self._passage(said)):
            return Judgement(Place(said.path, said.line), "", "its journal has just changed")
        if better := one.told_by or self._repeated.get((said.path, said.line)):
            return self._refusal(passage, f"it repeats {better.path}:{better.line}")
        if why := objection_to_words(self._vault, passage.entry):
            return self._refusal(passage, why)
        project = project_of(self._vault, passage.entry)
        repeats = [other for other in self._past.repeats_of(said) if self._may_be_about(other, project)]
        project = project or next(filter(None, map(self._project, repeats)), None)
        repeats = [other for other in repeats if self._may_be_about(other, project)]
        retelling = retold(passage, said.day, lambda part: self._view.shows(part.entry) and not part.is_the_hosts)
        if why := self._objection(one, passage, repeats, project) or self.why_overturned(
            repeats[-1], retelling, project
        ):
            return self._refusal(passage, why)
        self._repeated |= {(other.path, other.line): said for other in repeats}
        return self._suggestion(one, passage, retelling, repeats, project)

    def _objection(self, one: Ranked, passage: Passage, repeats: list[Said], project: Project | None) -> str:
        entries = (other.entry for other in map(self._passage, repeats) if other)
        if any(self._view.why_hidden(entry) is Reason.PRIVATE for entry in entries):
            return f"it {Reason.PRIVATE.value}"
        if self._past.is_routine(one.said) and not is_the_owners_rule(passage):
            return "it is written nearly every day"
        if stated_kind(passage, names_a_project=bool(project)) or self._recurs(repeats, project):
            return ""
        if one.said.mention.may_rise and (
            self._past.days_recalled(one.said) >= OFTEN or makes_the_cut(passage, one.score)
        ):
            return ""
        return facts.why_no_fact(passage.entry, bool(project)) or "too little speaks for it"

    def why_overturned(self, last: Said, retelling: Retelling, project: Project | None) -> str:
        contrary = [other for other in self._past.contrary_to(last) if self._may_be_about(other, project)]
        if keeps_changing(contrary) and not last.mention.is_stated:
            return "it is a reading whose numbers keep changing"
        if later := next((other for other in contrary if other[:3] > last[:3]), None):
            return f"{later.path}:{later.line} replaced its value"
        retiring = (
            other
            for other in self._past.retiring(last, key_words(retelling.text))
            if self._may_be_about(other, project)
        )
        if later := next(
            (other for other in retiring if other.path != last.path or other.line > retelling.last_line), None
        ):
            return f"{later.path}:{later.line} gave it up"
        return ""

    def _recurs(self, repeats: list[Said], project: Project | None) -> bool:
        """As a fact, in two journals."""
        passages = (self._passage(said) for said in repeats if said.mention.is_a_statement)
        sound = [passage for passage in passages if passage and not facts.why_no_fact(passage.entry, bool(project))]
        return len({passage.entry.path for passage in sound}) > 1 and 2 * len(sound) >= len(repeats)

    def _suggestion(
        self, one: Ranked, passage: Passage, retelling: Retelling, repeats: list[Said], project: Project | None
    ) -> Judgement:
        vault, said = self._vault, one.said
        kind = kind_of(passage, names_a_project=bool(project))
        # Where no owner is named, the speaker may well be the owner, who can say so with a tick.
        if kind in (Keeper.RULE, Keeper.LESSON) and owners_names(vault) and is_anothers_order(vault, passage):
            kind = Keeper.FACT
        others = list({other.path: other for other in reversed(repeats) if other.path != said.path}.values())
        sources = [Place(other.path, *other.mention.span) for other in others[::-1][: _MOST_SOURCES - 1]]
        recent = [other for other in repeats if (vault.today - other.day).days <= vault.settings.recent_days]
        is_reached = bool(recent) and is_milestone(passage, names_a_project=bool(project))
        origin = Origin(
            wordings=() if said.mention.subject else (bare_words(passage), *(other.mention.text for other in repeats)),
            is_established=(is_reached or self._recurs(recent, project))
            and may_be_filed_unasked(vault, passage, Keeper.FACT),
            passages=(said.key, *(other.key for other in repeats)),
            is_sure_by_its_words=is_certain(vault, passage)
            or (bool(recent and project) and is_a_projects_news(vault, passage)),
        )
        certain = origin.is_sure_by_its_words or (
            stands_out(vault, said, one.score, kind) and may_be_filed_unasked(vault, passage, kind)
        )
        judgement = None
        for stratum, path, sections in reversed(destinations(vault, passage, kind, project)):
            judgement = suggest(
                retelling.text,
                move=("L4", stratum),
                reason=_reason(kind, said, repeats),
                evidence=[Place(said.path, retelling.line, retelling.last_line), *sources],
                destination=path,
                worth=one.score,
                sections=sections,
                certain=certain,
                named_after=(
                    "L3",
                    note_for(vault, passage.entry, project),
                    f"{said.mention.subject} {repeats[0].mention.text}".strip(),
                ),
            )._replace(origin=origin, lower=judgement)
        assert judgement
        return judgement

    def _refusal(self, passage: Passage, why: str) -> Judgement:
        return refuse(passage.entry, why)._replace(place=_place(passage))

    def _passage(self, said: Said) -> Passage | None:
        """None if the journal has changed since it was read."""
        if said.path not in self._passages:
            self._passages[said.path] = {passage.line: passage for passage in passages_in(self._vault.note(said.path))}
        passage = self._passages[said.path].get(said.line)
        return passage if passage and passage.text.startswith(said.mention.text) else None

    def _project(self, said: Said) -> Project | None:
        passage = self._passage(said) if self._vault.projects else None
        return project_of(self._vault, passage.entry) if passage else None

    def _may_be_about(self, said: Said, project: Project | None) -> bool:
        return not project or self._project(said) in (None, project)


def _reason(kind: Keeper, said: Said, repeats: list[Said]) -> str:
    journals = len({other.path for other in repeats})
    when = f"in {journals} journals, last on {repeats[-1].day}" if journals > 1 else f"from {said.day}"
    return f"{kind.value}, {when}."
